//! A document is parsed once, by a worker that is reused.
#![cfg(target_os = "linux")]

use crate::support::*;

/// The bytes that the server writes during `work`, to its workers and to the client.
fn count_written_bytes(server: &mut Server, work: impl FnOnce(&mut Server)) -> usize {
    let before = server.client.read_proc_value("io", "wchar");
    work(server);
    (server.client.read_proc_value("io", "wchar") - before) as usize
}

fn read_first_line(server: &mut Server, path: &str) {
    server.call_complete("head", json!({"path": path, "lines": 1}));
}

/// About 400 KB of text, on short lines.
fn build_long_docx(word: &str) -> Vec<u8> {
    let mut rng = fastrand::Rng::with_seed(1);
    let paragraphs: Vec<_> = (0..10_000).map(|_| format!("{word} {:038}", rng.u128(..) >> 4)).collect();
    build_docx(&paragraphs.join("\n"))
}

#[test]
fn parallel_reads_parse_once() {
    let (context, file) = (TestContext::new(), build_long_docx("a"));
    context.write("a.docx", &file);
    let mut server = context.start_server();
    let written_bytes = count_written_bytes(&mut server, |server| {
        for _ in 0..16 {
            server.client.send_tool_call("head", json!({"path": "a.docx", "lines": 1}));
        }
        for _ in 0..16 {
            let reply = server.client.receive_reply();
            assert_eq!(server.validate_reply("head", reply).unwrap()["partial"], false);
        }
    });
    assert_eq!(written_bytes / file.len(), 1);
}

#[test]
fn full_cache_evicts_least_recently_used() {
    let context = TestContext::new();
    ["a", "b", "c"].iter().for_each(|name| context.write(&format!("{name}.docx"), build_long_docx(name)));
    let mut server = context.write_config("[filesystem]\ncache_megabytes = 1").start_server();
    let mut is_parsed = |path| count_written_bytes(&mut server, |server| read_first_line(server, path)) > 50_000;
    let reads = ["a.docx", "b.docx", "a.docx", "c.docx", "c.docx", "a.docx", "b.docx"];
    assert_eq!(reads.map(&mut is_parsed), [true, true, false, true, false, false, true]);
}

#[test]
fn worker_is_reused_and_ends_with_server() {
    let context = TestContext::new();
    ["a", "b"].iter().for_each(|name| context.write(&format!("{name}.docx"), build_docx(name)));
    let mut server = context.start_server();
    let [first, second] = ["a.docx", "b.docx"].map(|path| {
        read_first_line(&mut server, path);
        server.list_child_process_ids()
    });
    assert_eq!((first.len(), &first), (1, &second));
    server.client.child.kill().unwrap();
    // A process that has ended but is not yet reaped has no command line.
    wait_until(|| std::fs::read(format!("/proc/{}/cmdline", first[0])).unwrap_or_default().is_empty());
}

#[test]
fn extraction_continues_after_timeout() {
    let context = TestContext::new();
    (0..6).for_each(|index| context.write(&format!("{index}.docx"), build_docx(&format!("needle {index}"))));
    // Only a file that has not changed for two seconds is extracted in the background.
    std::thread::sleep(std::time::Duration::from_secs(3));
    let mut server = context.write_config("[limits]\ncall_seconds = 1").start_server();
    read_first_line(&mut server, "0.docx");
    let worker = rustix::process::Pid::from_raw(server.list_child_process_ids()[0] as i32).unwrap();
    rustix::process::kill_process(worker, rustix::process::Signal::STOP).unwrap();
    server.call_partial("grep", json!({"pattern": "needle"}));
    rustix::process::kill_process(worker, rustix::process::Signal::CONT).unwrap();
    // Once every document has a filter, a search for absent text reads no file.
    wait_until(|| {
        let before = server.client.read_proc_value("io", "rchar");
        server.call("grep", json!({"pattern": "absent", "case_sensitive": true})).unwrap();
        server.client.read_proc_value("io", "rchar") - before < 300
    });
    let written_bytes = count_written_bytes(&mut server, |server| {
        assert_eq!(server.call_complete("grep", json!({"pattern": "needle", "limit": 1}))["total"], 6);
    });
    assert!(written_bytes < 2000, "{written_bytes}");
}
