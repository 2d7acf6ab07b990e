//! Start-up, idle memory and the round trip of small calls.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use harness::client::Client;
use harness::files::write;
use serde_json::{Value, json};

use crate::inputs;
use crate::measure::{
    CallMeasurement, Cost, Row, build_lookout_command, measure_median, measure_repeated_call, measure_time,
};

pub const OFFICIAL: &str = "server-filesystem";
pub const RUST_PEER: &str = "rust-mcp-filesystem";

pub fn build_peer_command(name: &str, root: &Path) -> Command {
    let mut command = Command::new(if name == OFFICIAL { "mcp-server-filesystem" } else { name });
    command.arg(root).stderr(Stdio::null());
    command
}

fn prepare_root(work_directory: &Path) -> PathBuf {
    inputs::prepare_directory(work_directory, "small", |directory, rng| {
        write(&directory.join("notes.txt"), inputs::generate_prose(rng, 20));
        inputs::write_access_log(&directory.join("access.log"), rng, 1000);
    })
}

/// From starting the process to having read its list of tools, and its memory then.
fn measure_startup(command: &mut Command) -> Cost {
    let mut peak_kilobytes = 0;
    let time = measure_median(|| {
        let (time, server) = measure_time(|| {
            let mut server = Client::connect(command);
            server.send_request("tools/list", json!({}));
            assert!(server.receive_line().is_some_and(|line| line.contains("inputSchema")));
            server
        });
        peak_kilobytes = server.read_proc_value("status", "VmRSS");
        time
    });
    Cost { time, peak_kilobytes }
}

fn measure_lookout_startup(root: &Path) -> Row {
    Row::new(
        "Start to tool list; idle memory",
        CallMeasurement {
            cost: measure_startup(&mut build_lookout_command(root)),
            fields: Value::Null,
            text: String::new(),
        },
    )
}

pub fn run_core(work_directory: &Path) {
    let root = prepare_root(work_directory);
    Row::print_header();
    measure_lookout_startup(&root).print_memory_target(20).print_time_target(15.0);
    Row::new(
        "`stat`",
        measure_repeated_call(
            &mut Client::connect(&mut build_lookout_command(&root)),
            "stat",
            &json!({"paths": ["notes.txt"]}),
        ),
    )
    .print_time_target(0.2);
}

pub fn run_with_peers(work_directory: &Path) {
    let root = prepare_root(work_directory);
    let (notes, log) = (root.join("notes.txt"), root.join("access.log"));
    Row::print_header();
    measure_lookout_startup(&root)
        .print_comparison(OFFICIAL, measure_startup(&mut build_peer_command(OFFICIAL, &root)), Some(50.0))
        .print_comparison(RUST_PEER, measure_startup(&mut build_peer_command(RUST_PEER, &root)), None);
    let calls = [
        (
            "stat",
            json!({"paths": [notes]}),
            [("get_file_info", json!({"path": notes})), ("get_file_info", json!({"path": notes}))],
        ),
        (
            "read_file",
            json!({"paths": [notes]}),
            [("read_text_file", json!({"path": notes})), ("read_text_file", json!({"path": notes}))],
        ),
        (
            "tail",
            json!({"paths": [log], "lines": 20}),
            [("read_text_file", json!({"path": log, "tail": 20})), ("tail_file", json!({"path": log, "lines": 20}))],
        ),
    ];
    for (tool, arguments, peer_call) in calls {
        let row = Row::new(
            &format!("`{tool}`"),
            measure_repeated_call(&mut Client::connect(&mut build_lookout_command(&root)), tool, &arguments),
        );
        let item = &row.lookout_call.fields["results"][0];
        let expected_text =
            item["content"].as_str().and_then(|text| text.lines().last()).map_or(item["size"].to_string(), Into::into);
        for ((name, target), (tool, arguments)) in [(OFFICIAL, 2.0), (RUST_PEER, 1.0)].into_iter().zip(peer_call) {
            let measurement =
                measure_repeated_call(&mut Client::connect(&mut build_peer_command(name, &root)), tool, &arguments);
            assert!(measurement.text.contains(&expected_text), "{name} lacks {expected_text}: {}", measurement.text);
            row.print_comparison(name, measurement.cost, Some(target));
        }
    }
}
