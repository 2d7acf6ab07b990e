//! The entry point of a worker process.

use std::io;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc;

use super::worker::protocol::{Job, Message, write_message};
use super::{document, image, page_images};
use crate::base::os_sandbox::{ConfinementReport, confine_worker};

const WORKER_MEMORY_BYTES: u64 = 3_000_000_000;
const WORKER_CPU_SECONDS: u64 = 120;
/// Parsers recurse as deep as the nesting limits allow, which exceeds the 1 MB stack of a main thread on Windows.
const PARSER_STACK_BYTES: usize = 32 << 20;

/// Confines this process, and then runs the jobs that arrive on stdin.
pub fn run_worker() -> io::Result<()> {
    // Nobody reads stderr, and a panic's message could quote the file.
    std::panic::set_hook(Box::new(|_| ()));
    let confinement = confine_worker(WORKER_MEMORY_BYTES, WORKER_CPU_SECONDS);
    let (sender, requests) = mpsc::channel::<Message>();
    std::thread::Builder::new().stack_size(PARSER_STACK_BYTES).spawn(move || {
        // A parser may catch a panic to skip one page. Any other ends the process.
        let run_jobs = || requests.into_iter().try_for_each(|request| run_job(request, &confinement));
        let _ = catch_unwind(AssertUnwindSafe(run_jobs));
        std::process::exit(1);
    })?;
    // When the server ends, so does this process, even during a job.
    while let Ok(request) = Message::read(io::stdin().lock())
        && sender.send(request).is_ok()
    {}
    Ok(())
}

fn run_job(mut request: Message, confinement: &ConfinementReport) -> io::Result<()> {
    let input = request.payloads.pop().unwrap_or_default();
    let stdout = io::stdout().lock();
    match request.parse_header()? {
        Job::ParseDocument { format, max_pages } => {
            let document = document::parse(format, input, max_pages);
            let attachments = document.attachments.iter().map(|attachment| &attachment.bytes[..]);
            let payloads: Vec<_> = [document.text.as_bytes()].into_iter().chain(attachments).collect();
            write_message(stdout, &document, &payloads)
        }
        Job::RenderPages { first_page, last_page, max_bytes } => {
            let result = page_images::render(input, first_page..=last_page, max_bytes);
            let images = result.iter().flat_map(|pages| &pages.images);
            write_message(stdout, &result, &images.map(|image| &image.bytes[..]).collect::<Vec<_>>())
        }
        Job::FitImage { max_bytes } => {
            let result = image::fit(input, max_bytes);
            write_message(stdout, &result, result.as_ref().ok().map(|image| &image.bytes[..]).as_slice())
        }
        Job::ReportConfinement => write_message(stdout, confinement, &[]),
    }
}
