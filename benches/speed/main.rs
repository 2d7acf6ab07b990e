//! Times Lookout beside its peers, and checks that their answers agree. `benches/speed/run` installs what it needs.
//!
//! The sections are `core`, `calls`, `tree`, `shapes`, `documents`, `logs`, `web` and `sizes`. `core` needs no peer and no input.
#![expect(clippy::disallowed_methods, reason = "a benchmark runs outside the sandbox")]

mod documents;
mod files;
mod inputs;
mod logs;
mod measure;
mod sizes;
mod small_calls;
mod web;

use std::path::Path;

fn main() {
    let args: Vec<String> = std::env::args().skip(1).filter(|arg| !arg.starts_with("--")).collect();
    let (work_directory, selected) = args.split_first().expect("usage: speed WORK_DIR [SECTION]...");
    let sections = [
        ("core", small_calls::run_core as fn(&Path)),
        ("calls", small_calls::run_with_peers),
        ("tree", files::run_kernel_tree),
        ("shapes", files::run_other_shapes),
        ("documents", documents::run),
        ("logs", logs::run),
        ("web", web::run),
        ("sizes", sizes::run),
    ];
    for (name, run) in sections
        .into_iter()
        .filter(|(name, _)| selected.is_empty() || selected.iter().any(|requested| requested == name))
    {
        println!("\n## {name}\n");
        run(Path::new(work_directory));
    }
}
