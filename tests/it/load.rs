//! Concurrent calls, misbehaving clients, and files that change during a call.

use std::collections::HashSet;
use std::io::Write;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use harness::client::{build_cancellation, build_request};

use crate::contract::{build_sample_arguments, create_sample_context};
use crate::support::*;

#[test]
#[cfg(target_os = "linux")]
fn concurrent_calls_leak_no_resources() {
    let (context, site) = create_sample_context();
    let mut server = context.start_server_for(&site);
    server.call_complete("crawl_website", build_sample_arguments("crawl_website", &site));
    let mut tools = collect_strings(&server.tools.clone().into(), "name");
    tools.retain(|tool| tool != "crawl_website");
    let (mut client, mut rng, mut cancelled) = (server.client, fastrand::Rng::with_seed(1), HashSet::new());
    let mut run = |calls: u64| {
        let (mut open, mut sent) = (HashSet::new(), 0);
        while sent < calls || !open.is_empty() {
            if sent < calls && open.len() < 64 {
                let tool = rng.choice(&tools).unwrap();
                let id = client.send_tool_call(tool, build_sample_arguments(tool, &site));
                sent += 1;
                if rng.usize(..10) == 0 {
                    client.send(&build_cancellation(id));
                    cancelled.insert(id);
                } else {
                    open.insert(id);
                }
                continue;
            }
            let reply = client.receive_reply();
            let id = reply["id"].as_u64().unwrap();
            assert!(cancelled.remove(&id) || (open.remove(&id) && reply["result"]["isError"] == false), "{reply}");
        }
        let descriptors = std::fs::read_dir(format!("/proc/{}/fd", client.child.id())).unwrap().count() as u64;
        [client.read_proc_value("status", "VmRSS") / 1000, client.read_proc_value("status", "Threads"), descriptors]
    };
    let (warm, loaded) = (run(select_iteration_count(1000, 10_000)), run(select_iteration_count(2000, 90_000)));
    eprintln!("megabytes, threads and descriptors: {warm:?} when warm, {loaded:?} at the end");
    assert!(loaded[0] < warm[0] * 3 / 2 && loaded[1] < 200 && loaded[2] < 200, "{warm:?} became {loaded:?}");
    let (late, status) = client.close();
    assert!(status.success() && late.iter().all(|reply| cancelled.remove(&reply["id"].as_u64().unwrap())));
}

#[test]
fn output_backpressure() {
    const CALLS: u64 = 6000;
    let context = TestContext::with_files(&[("a", &generate_numbered_lines(100))]);
    let mut client = context.start_server().client;
    let (mut stdin, sent) = (client.stdin.take().unwrap(), AtomicU64::new(0));
    std::thread::scope(|scope| {
        scope.spawn(|| {
            for id in 0..CALLS {
                writeln!(
                    stdin,
                    "{}",
                    build_request(id, "tools/call", json!({"name": "read_file", "arguments": {"path": "a"}}))
                )
                .unwrap();
                sent.fetch_add(1, Relaxed);
            }
        });
        std::thread::sleep(Duration::from_secs(2));
        let accepted = sent.load(Relaxed);
        let ids: HashSet<_> = (0..CALLS).map(|_| client.receive_reply()["id"].as_u64()).collect();
        assert!(accepted < CALLS / 2 && ids.len() as u64 == CALLS, "{accepted} were accepted unread");
    });
}

#[test]
fn closed_stdout_ends_process() {
    let context = TestContext::new();
    let mut client = context.start_server().client;
    client.stdout = None;
    client.send_tool_call("list_dir", json!({}));
    wait_until(|| client.child.try_wait().unwrap().is_some());
}

#[test]
fn concurrent_file_changes() {
    let (context, text) = (TestContext::with_files(&[("other", "line 1\n")]), generate_numbered_lines(40_000));
    let (mut server, is_done, path) = (context.start_server(), AtomicBool::new(false), context.root.join("log"));
    let tools = ["read_file", "head", "tail", "file_info", "grep", "search_files", "diff", "get_stats", "stat", "tree"];
    let replies: Vec<_> = std::thread::scope(|scope| {
        scope.spawn(|| {
            while !is_done.load(Relaxed) {
                let mut file = std::fs::File::create(&path).unwrap();
                text.as_bytes().chunks(5000).for_each(|chunk| file.write_all(chunk).unwrap());
                (0..40).rev().for_each(|part| file.set_len(part * 10_000).unwrap());
                std::fs::remove_file(&path).unwrap();
            }
        });
        let arguments =
            json!({"path": "log", "pattern": "line 39", "query": "line", "path_a": "log", "path_b": "other"});
        let calls = tools.iter().cycle().take(select_iteration_count(300, 10_000) as usize);
        let replies = calls.map(|tool| (tool, server.client.call(tool, arguments.clone()))).collect();
        is_done.store(true, Relaxed);
        replies
    });
    for (tool, reply) in replies {
        match server.validate_reply(tool, reply) {
            Ok(result) => assert!(
                result["results"][0]["content"].as_str().is_none_or(|content| text.contains(content)),
                "{}",
                result.text
            ),
            Err(error) => assert_eq!(error.code, "not_found", "{tool}: {}", error.text),
        }
    }
}
