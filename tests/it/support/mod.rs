//! Test support: a [`TestContext`] of temporary files, a [`Server`] that validates every reply against the result
//! contract, and a [`Snapshot`] of messages.

mod context;
pub mod mmdb;
mod server;
mod snapshot;
pub mod tls;

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

pub use context::{CommandOutput, TestContext};
pub use harness::client::{Client, extract_text};
pub use harness::files::{build_docx, build_pdf, compress_gzip, encode_utf16, format_access_line};
pub use harness::site::{Request, Response, Site};
pub use insta::assert_snapshot;
pub use serde_json::{Value, json};
pub use server::{CallError, Server};
pub use snapshot::Snapshot;

pub fn get_project_path(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

pub fn read_fixture(name: &str) -> Vec<u8> {
    std::fs::read(get_project_path("tests/fixtures").join(name)).unwrap()
}

/// The path of a file under `LOOKOUT_TEST_DATA`, the public data that the ignored tests use.
pub fn get_reference_data_path(path: &str) -> PathBuf {
    Path::new(&std::env::var_os("LOOKOUT_TEST_DATA").expect("LOOKOUT_TEST_DATA names the data directory")).join(path)
}

/// `LOOKOUT_LONG=1` runs the long versions of the seeded tests.
pub fn select_iteration_count(quick_count: u64, long_count: u64) -> u64 {
    if std::env::var_os("LOOKOUT_LONG").is_some() { long_count } else { quick_count }
}

#[track_caller]
pub fn assert_contains(text: &str, expected_part: &str) {
    assert!(text.contains(expected_part), "expected {expected_part:?} in:\n{text}");
}

#[track_caller]
pub fn assert_not_contains(text: &str, expected_part: &str) {
    assert!(!text.contains(expected_part), "did not expect {expected_part:?} in:\n{text}");
}

/// Every field of `expected` has that value in `actual`. Lists must be equally long; null means absent.
#[track_caller]
pub fn assert_json_includes(actual: &Value, expected: Value) {
    fn json_includes(actual: &Value, expected: &Value) -> bool {
        match (actual, expected) {
            (Value::Object(_), Value::Object(fields)) => {
                fields.iter().all(|(key, field)| json_includes(&actual[key], field))
            }
            (Value::Array(items), Value::Array(expected_items)) => {
                items.len() == expected_items.len()
                    && items
                        .iter()
                        .zip(expected_items)
                        .all(|(item, expected_items)| json_includes(item, expected_items))
            }
            _ => actual == expected,
        }
    }
    assert!(json_includes(actual, &expected), "expected {expected}\nwithin {actual}");
}

/// One string field of each item of a list.
pub fn collect_strings(list: &Value, key: &str) -> Vec<String> {
    list.as_array().unwrap().iter().map(|item| item[key].as_str().unwrap().to_owned()).collect()
}

/// Polls `condition`. The 60-second timeout only turns a hang into a failure.
#[track_caller]
pub fn wait_until(mut condition: impl FnMut() -> bool) {
    let start_time = Instant::now();
    while !condition() {
        assert!(start_time.elapsed() < Duration::from_secs(60), "the condition never held");
        std::thread::sleep(Duration::from_millis(10));
    }
}

pub fn generate_numbered_lines(lines: usize) -> String {
    (1..=lines).map(|number| format!("line {number}\n")).collect()
}

/// An HTML page with `title`, one sentence that contains the title, and `links`.
pub fn build_page(title: &str, links: &[impl AsRef<str>]) -> Response {
    let links: String = links.iter().map(|link| format!("<a href=\"{}\">more</a> ", link.as_ref())).collect();
    Response::html(format!("<title>{title}</title><nav>{links}</nav><main><p>This page is about {title}.</p></main>"))
}

/// Pages `/0` to `/N-1`, each of which links to two more. `/` is `/0`.
pub fn start_branching_site(pages: usize, delay: Duration) -> Site {
    Site::start(move |request| match format!("0{}", &request.path[1..]).parse::<usize>() {
        Ok(number) => {
            std::thread::sleep(delay);
            let children = [2 * number + 1, 2 * number + 2].into_iter().filter(|&child| child < pages);
            build_page(&format!("topic{number}"), &children.map(|child| format!("/{child}")).collect::<Vec<_>>())
        }
        Err(_) => Response::from_status(404),
    })
}
