//! Every tool on a small input, a large one, and one ten times as large, to show how its cost grows.

use std::path::Path;

use harness::files::write;
use harness::site::{Response, Site};
use serde_json::{Value, json};

use crate::inputs;
use crate::measure::{build_lookout_command, measure_cli_call, measure_first_call};

/// A unit is 10 files, 1,000 log lines, 200 lines to compare, a page to crawl, and 6 KB of one page.
const UNITS: [usize; 3] = [1, 100, 1000];

fn build_calls(units: usize, site: &Site, long_page: &Site) -> [(&'static str, Value); 21] {
    let batch = |item: &dyn Fn(usize) -> String| (0..units.div_ceil(10)).map(item).collect::<Vec<_>>();
    let (log, addresses) =
        (json!({"paths": "access.log"}), json!({"ips": batch(&|index| format!("{}.7.7.7", index + 1))}));
    [
        ("list_dir", json!({"path": "files"})),
        ("tree", json!({})),
        ("find", json!({"name": "7"})),
        ("grep", json!({"pattern": "halnex", "path": "files"})),
        ("search_files", json!({"query": "halnex rujo", "path": "files"})),
        ("read_file", log.clone()),
        ("head", log.clone()),
        ("tail", log.clone()),
        ("stat", json!({"paths": "files"})),
        ("file_info", log),
        ("diff", json!({"path_a": "old.txt", "path_b": "new.txt"})),
        ("query_table", json!({"path": "access.log", "sql": "SELECT status, count(*) FROM data GROUP BY 1"})),
        ("validate_ip", addresses.clone()),
        ("lookup_ip", addresses),
        ("query_hosts", json!({"path": "access.log"})),
        ("get_stats", json!({"path": "access.log"})),
        ("check_url", json!({"urls": batch(&|page| site.url(&format!("/{page}")))})),
        ("get_page_content", json!({"urls": long_page.url("/")})),
        ("crawl_website", json!({"url": site.url("/"), "max_pages": units})),
        ("list_crawls", json!({})),
        ("get_crawl_results", json!({"query": "halnex"})),
    ]
}

pub fn run(work_directory: &Path) {
    let columns = UNITS.map(|units| {
        let root = inputs::prepare_directory(work_directory, &format!("units{units}"), |directory, rng| {
            (0..10 * units)
                .for_each(|file| write(&directory.join(format!("files/{file}.txt")), inputs::generate_prose(rng, 100)));
            inputs::write_access_log(&directory.join("access.log"), rng, 1000 * units);
            inputs::write_two_versions(directory, rng, 200 * units);
        });
        let _ = std::fs::remove_dir_all(root.with_extension("home"));
        let text = inputs::generate_prose(&mut fastrand::Rng::with_seed(7), 100 * units).replace('\n', "<p>");
        let (site, long_page) = (inputs::start_site(units), Site::start(move |_| Response::html(text.as_str())));
        let mut command = build_lookout_command(&root);
        command.args(["--allow-private", &site.host(), "--allow-private", &long_page.host()]);
        build_calls(units, &site, &long_page).map(|(tool, arguments)| {
            let cost = measure_first_call(&mut command, tool, &arguments).cost;
            (tool, format!("{cost} ({:.0} ms)", measure_cli_call(&command, tool, &arguments).as_secs_f64() * 1000.0))
        })
    });
    println!("| Tool | Small | Large | Ten times as large |\n|---|---|---|---|");
    let [small, large, larger] = columns;
    for (((tool, small), (_, large)), (_, larger)) in small.into_iter().zip(large).zip(larger) {
        println!("| `{tool}` | {small} | {large} | {larger} |");
    }
}
