//! Real PDF and Office files, which `fetch-documents` unpacks.

use std::path::Path;
use std::time::Duration;

use harness::client::Client;
use serde_json::json;

use crate::measure::*;

pub fn run(work_directory: &Path) {
    Row::print_header();
    measure_one_page(&work_directory.join("real-documents/manual"));
    measure_first_search(&work_directory.join("real-documents/collection"));
}

fn measure_one_page(root: &Path) {
    let mut command = build_lookout_command(root);
    let row = Row::measure("Page 12 of R's manual", &mut command, "read_file", json!({"path": "r.pdf", "pages": "12"}));
    let whole = measure_first_call(&mut command, "read_file", &json!({"path": "r.pdf", "pages": "12-"}));
    assert!(row.lookout_call.get_number("/results/0/page_count") > 2000);
    assert_eq!(row.lookout_call.get_number("/results/0/start_line"), whole.get_number("/results/0/start_line"));
    row.print_comparison("the same, parsed whole", whole.cost, Some(10.0));
    let time = measure_median(|| measure_whole_read(&mut Client::connect(&mut command)));
    row.print_comparison("the same, read to its end", Cost { time, ..whole.cost }, Some(10.0));
}

/// Follows `next` through the whole text.
fn measure_whole_read(server: &mut Client) -> Duration {
    let read_all = || {
        let mut arguments = json!({"path": "r.pdf"});
        while !arguments.is_null() {
            let mut result = server.call("read_file", arguments)["result"]["structuredContent"].take();
            assert_eq!(result["partial"], false);
            arguments = result["next"].take();
        }
    };
    measure_time(read_all).0
}

/// Some of the files have scanned pages or embedded objects, so the result is partial.
/// The peer reads only the PDFs.
fn measure_first_search(root: &Path) {
    const WORD: &str = "copyright";
    let mut last = None;
    let time = measure_median(|| {
        let mut server = Client::connect(&mut build_lookout_command(root));
        let (time, reply) = measure_time(|| server.call("grep", json!({"pattern": WORD, "limit": 300})));
        last.insert(CallMeasurement::new(time, &server, reply)).cost.time
    });
    let mut call = last.expect("one run at least");
    call.cost.time = time;
    let (cli_cost, _) = measure_shell(root, &format!("{LOOKOUT} call grep pattern={WORD} || [ $? = 3 ]"));
    let row = Row::new("First `grep`, 200 PDF and 100 Office files", call).with_cli_time(cli_cost.time);

    let search = format!(r#"pdftotext -q "$0" - | rg -ci {WORD} || true"#);
    let (cost, output) = measure_shell(root, &format!(r#"ls *.pdf | xargs -P "$(nproc)" -n 1 sh -c '{search}'"#));
    let (peer_file_count, file_count) = (output.lines().count() as u64, row.lookout_call.get_number("/file_count"));
    assert!(peer_file_count > 0 && file_count >= peer_file_count, "{file_count} and {peer_file_count} files match");
    row.print_comparison("pdftotext on all cores, ripgrep", cost, Some(2.0));
}
