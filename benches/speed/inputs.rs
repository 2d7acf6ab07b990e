//! Generated inputs. Each is made once, from a fixed seed.

use std::fs::File;
use std::io::{BufWriter, Write};
use std::net::Ipv4Addr;
use std::path::{Path, PathBuf};

use fastrand::Rng;
use harness::files::{build_docx, build_pdf, format_access_line, write};

/// The directory `name`, created by `populate` unless an earlier run finished doing so.
pub fn prepare_directory(work_directory: &Path, name: &str, populate: impl FnOnce(&Path, &mut Rng)) -> PathBuf {
    let (directory, marker_file) = (work_directory.join(name), work_directory.join(format!("{name}.made")));
    if !marker_file.exists() {
        std::fs::create_dir_all(&directory).expect("a writable directory");
        populate(&directory, &mut Rng::with_seed(7));
        write(&marker_file, "");
        // Otherwise writeback would slow the first measurements.
        std::process::Command::new("sync").status().expect("sync");
    }
    warm_page_cache(&directory);
    directory
}

/// Loads `directory` into the page cache, so that the first program measured does not pay for it.
pub fn warm_page_cache(directory: &Path) {
    walkdir::WalkDir::new(directory).into_iter().flatten().filter(|entry| entry.file_type().is_file()).for_each(
        |entry| {
            File::open(entry.path())
                .and_then(|mut file| std::io::copy(&mut file, &mut std::io::sink()))
                .expect("a readable input");
        },
    );
}

/// Lines of ten made-up words, a few of them common and most of them rare.
pub fn generate_prose(rng: &mut Rng, lines: usize) -> String {
    const SYLLABLES: [&str; 16] =
        ["ka", "lo", "mi", "ter", "un", "sa", "bro", "den", "fi", "gu", "hal", "jo", "nex", "pa", "ru", "vo"];
    let mut word = || {
        let rank = 60_000f64.powf(rng.f64()) as usize;
        std::iter::successors(Some(rank), |rest| Some(rest / 16).filter(|&rest| rest > 0))
            .map(|rest| SYLLABLES[rest % 16])
            .collect::<String>()
    };
    (0..lines).map(|_| (0..10).map(|_| word()).collect::<Vec<_>>().join(" ") + "\n").collect()
}

/// An access log with one distinct client for every twenty lines, up to 50,000. One line in 10,000 has `/rare-page`.
pub fn write_access_log(path: &Path, rng: &mut Rng, lines: usize) {
    let client = |_| Ipv4Addr::new(rng.u8(11..100), rng.u8(..), rng.u8(..), rng.u8(1..)).to_string();
    let clients: Vec<String> = (0..(lines / 20).clamp(1, 50_000)).map(client).collect();
    let mut log = BufWriter::new(File::create(path).expect("a writable directory"));
    for line in 0..lines {
        let page = if line % 10_000 == 0 { "/rare-page".into() } else { format!("/items/{}", rng.u32(..90_000)) };
        let status = [200, 200, 200, 200, 200, 200, 304, 301, 404, 500][rng.usize(..10)];
        log.write_all(format_access_line(&clients[rng.usize(..clients.len())], &page, status).as_bytes())
            .expect("room on the disk");
    }
}

/// Repositories of 200 source files, each with as many ignored ones.
pub fn write_repositories(directory: &Path, rng: &mut Rng, count: usize) {
    for repository in (0..count).map(|number| directory.join(format!("repository{number}"))) {
        write(&repository.join(".git/HEAD"), "ref: refs/heads/main\n");
        write(&repository.join(".gitignore"), "/build\n*.log\nnode_modules/\n*.o\n!keep.o\n.cache/\n**/tmp/*.bak\n");
        for file in 0..200 {
            write(&repository.join(format!("src/part{}/file{file}.c", file % 10)), generate_prose(rng, 40));
            write(
                &repository.join(if file % 4 == 0 { format!("src/run{file}.log") } else { format!("build/{file}.c") }),
                generate_prose(rng, 5),
            );
        }
    }
}

/// Half of them PDF and half Word, of five pages each. Every tenth is about a lease.
pub fn write_documents(directory: &Path, rng: &mut Rng, count: usize) {
    for number in 0..count {
        let mut pages: Vec<String> = (0..5).map(|_| generate_prose(rng, 40)).collect();
        pages[3] += if number % 10 == 0 { "the lease on the warehouse\n" } else { "" };
        match number % 2 {
            0 => write(&directory.join(format!("{number}.pdf")), build_pdf(&pages)),
            _ => write(&directory.join(format!("{number}.docx")), build_docx(&pages.concat())),
        }
    }
}

/// `old.txt`, and `new.txt` with one line in a hundred changed.
pub fn write_two_versions(directory: &Path, rng: &mut Rng, lines: usize) {
    let old = generate_prose(rng, lines);
    let change = |(index, line): (usize, &str)| if index % 100 == 50 { generate_prose(rng, 1) } else { line.into() };
    write(&directory.join("new.txt"), old.split_inclusive('\n').enumerate().map(change).collect::<String>());
    write(&directory.join("old.txt"), old);
}

/// A site of `pages` pages, each of which links to thirty more.
pub fn start_site(pages: usize) -> harness::site::Site {
    harness::site::Site::start(move |request| {
        let Ok(number) = format!("0{}", &request.path[1..]).parse::<usize>() else {
            return harness::site::Response::from_status(404);
        };
        let links: String =
            (30 * number + 1..pages.min(30 * number + 31)).map(|page| format!("<a href=/{page}>{page}</a>")).collect();
        let text = generate_prose(&mut Rng::with_seed(number as u64), 30).replace('\n', "<p>");
        harness::site::Response::html(format!("<title>Page {number}</title><nav>{links}</nav><main><p>{text}</main>"))
    })
}
