//! The file tools on the Linux source tree, and on inputs of awkward shapes.

use std::path::Path;
use std::time::Duration;

use harness::client::Client;
use harness::files::{encode_utf16, write};
use serde_json::json;

use crate::inputs;
use crate::measure::{
    Row, build_lookout_command, measure_first_call, measure_repeated_call, measure_shell, sum_counts,
};
use crate::small_calls::{OFFICIAL, RUST_PEER, build_peer_command};

/// Waits until a server has stopped using the processor, which is when its cache is filled.
fn wait_until_idle(server: &Client) {
    let ticks = || {
        let stat = std::fs::read_to_string(format!("/proc/{}/stat", server.child.id())).expect("Linux's /proc");
        stat.split(' ').skip(13).take(2).collect::<String>()
    };
    let mut before = String::new();
    while before != ticks() {
        before = ticks();
        std::thread::sleep(Duration::from_millis(300));
    }
}

pub fn run_kernel_tree(work_directory: &Path) {
    let root = &work_directory.join("linux-source-6.1");
    let measure_lookout = |label, tool, arguments| {
        // Some virtual machines drop cached files while a slow peer runs.
        inputs::warm_page_cache(root);
        Row::measure(label, &mut build_lookout_command(root), tool, arguments)
    };
    let measure_peer =
        |name, tool, arguments| measure_first_call(&mut build_peer_command(name, root), tool, &arguments);
    Row::print_header();

    let find = measure_lookout("`find` by name", "find", json!({"name": "*sched*.c"}));
    find.print_count_comparison("fd", root, "fd -u -i -g '*sched*.c' | wc -l", "/total", Some(1.0));
    for (name, pattern) in [(OFFICIAL, "**/*sched*.c"), (RUST_PEER, "*sched*.c")] {
        let found = measure_peer(name, "search_files", json!({"path": root, "pattern": pattern}));
        assert_eq!(found.text.lines().count() as u64, find.lookout_call.get_number("/total"), "{name}");
        find.print_comparison(name, found.cost, Some(10.0));
    }

    let tree = measure_lookout("`tree`", "tree", json!({}));
    let sizes = measure_shell(root, "find . -type f -printf '%s\\n'").1;
    assert_eq!(
        (tree.lookout_call.get_number("/size"), tree.lookout_call.get_number("/counts/files")),
        (sum_counts(&sizes), sizes.lines().count() as u64)
    );
    tree.print_comparison("du", measure_shell(root, "du -sb").0, Some(1.5));
    tree.print_comparison(
        RUST_PEER,
        measure_peer(RUST_PEER, "calculate_directory_size", json!({"root_path": root})).cost,
        Some(10.0),
    );

    let grep = measure_lookout("First `grep`", "grep", json!({"pattern": "PM_RESUME"}));
    grep.print_memory_target(64).print_count_comparison("ripgrep", root, "rg -uu -c PM_RESUME", "/total", Some(1.0));
    grep.print_comparison(
        RUST_PEER,
        measure_peer(RUST_PEER, "search_files_content", json!({"path": root, "pattern": "*", "query": "PM_RESUME"}))
            .cost,
        Some(10.0),
    );
    measure_lookout("First `grep`, a regex in any case", "grep", json!({"pattern": r"\w+_suspend_late\("}))
        .print_count_comparison("ripgrep", root, r"rg -uu -i -c '\w+_suspend_late\('", "/total", Some(1.0));
    measure_lookout("First `grep`, millions of lines", "grep", json!({"pattern": "#define"})).print_count_comparison(
        "ripgrep",
        root,
        "rg -uu -i -c '#define'",
        "/total",
        Some(1.0),
    );
    measure_lookout("First `search_files`", "search_files", json!({"query": "thermal throttling"})).print_comparison(
        "ripgrep",
        measure_shell(root, "rg -uu -i -c -e thermal -e throttl").0,
        Some(0.5),
    );

    let mut server = Client::connect(&mut build_lookout_command(root));
    server.call("grep", json!({"pattern": "PM_RESUME"}));
    wait_until_idle(&server);
    for text in ["kvm_mmu_zap_all", "Hewlett-Packard"] {
        Row::new(
            &format!("Later `grep` for `{text}`"),
            measure_repeated_call(&mut server, "grep", &json!({"pattern": text, "case_sensitive": true})),
        )
        .print_count_comparison("ripgrep", root, &format!("rg -uu -c {text}"), "/total", Some(2.0));
    }
}

pub fn run_other_shapes(work_directory: &Path) {
    Row::print_header();
    let root = &inputs::prepare_directory(work_directory, "wide", |directory, _| {
        (0..200_000).for_each(|file| write(&directory.join(format!("{file}.txt")), ""))
    });
    Row::measure("`list_dir`, 200,000 entries", &mut build_lookout_command(root), "list_dir", json!({}))
        .print_count_comparison("ls", root, "ls -A | wc -l", "/counts/total", None);

    let root = &inputs::prepare_directory(work_directory, "repositories", |directory, rng| {
        inputs::write_repositories(directory, rng, 100)
    });
    Row::measure("`find`, 100 repositories", &mut build_lookout_command(root), "find", json!({"name": "*7.c"}))
        .print_count_comparison("fd", root, "fd -H -E .git -g '*7.c' | wc -l", "/total", Some(1.0));
    Row::measure("`grep`, 100 repositories", &mut build_lookout_command(root), "grep", json!({"pattern": "halnexvo"}))
        .print_count_comparison("ripgrep", root, "rg --hidden -g '!.git' -i -c halnexvo", "/total", Some(1.0));

    let root = &inputs::prepare_directory(work_directory, "texts", |directory, rng| {
        write(&directory.join("wide.txt"), encode_utf16(&inputs::generate_prose(rng, 800_000)));
        inputs::write_two_versions(directory, rng, 100_000);
    });
    Row::measure(
        "`grep`, 90 MB of UTF-16",
        &mut build_lookout_command(root),
        "grep",
        json!({"pattern": "halnexvo", "path": "wide.txt"}),
    )
    .print_count_comparison("ripgrep", root, "rg -i -c halnexvo wide.txt", "/total", Some(1.0));
    Row::measure(
        "`diff`, 100,000 lines",
        &mut build_lookout_command(root),
        "diff",
        json!({"path_a": "old.txt", "path_b": "new.txt"}),
    )
    .print_count_comparison("GNU diff", root, "diff old.txt new.txt | grep -c '^>'", "/added", None);

    let root = &inputs::prepare_directory(work_directory, "documents", |directory, rng| {
        inputs::write_documents(directory, rng, 500)
    });
    let question = json!({"query": "warehouse leases"});
    let row = Row::measure(
        "First `search_files`, 500 documents",
        &mut build_lookout_command(root),
        "search_files",
        question.clone(),
    );
    let later =
        measure_repeated_call(&mut Client::connect(&mut build_lookout_command(root)), "search_files", &question);
    assert_eq!((row.lookout_call.get_number("/total"), later.get_number("/total")), (50, 50));
    row.print_comparison("the same, later", later.cost, None);
}
