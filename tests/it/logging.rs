//! `LOOKOUT_LOG`.

use std::io::{Seek, Write};

use harness::client::build_request;

use crate::support::*;

/// Runs one session with these lines after the handshake, and checks that stdout holds only JSON-RPC.
fn run_session(context: &TestContext, filter: Option<&str>, options: &[&str], lines: &[String]) -> CommandOutput {
    let client_info = json!({"name": "test", "version": "1"});
    let params = json!({"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": client_info});
    let mut stdin = tempfile::tempfile().unwrap();
    writeln!(stdin, "{}\n{}", build_request(0, "initialize", params), lines.join("\n")).unwrap();
    stdin.rewind().unwrap();

    let mut command = context.build_command(&["."]);
    command.args(options).envs(filter.map(|filter| ("LOOKOUT_LOG", filter))).stdin(stdin);
    let output = CommandOutput::capture(&mut command);
    assert_eq!(output.code, 0, "{}", output.stderr);
    assert_eq!(output.stdout.lines().count(), lines.len() + 1, "{}", output.stdout);
    for line in output.stdout.lines() {
        assert_eq!(line.parse::<Value>().unwrap()["jsonrpc"], "2.0");
    }
    output
}

fn format_call(id: u64, tool: &str, arguments: Value) -> String {
    build_request(id, "tools/call", json!({"name": tool, "arguments": arguments})).to_string()
}

#[test]
fn silent_without_filter() {
    let lines = [format_call(1, "read_file", json!({"path": "absent"})), "{invalid".into()];
    for filter in [None, Some(""), Some("off")] {
        assert_eq!(run_session(&TestContext::new(), filter, &[], &lines).stderr, "");
    }
}

#[test]
fn logs_startup_and_protocol_errors() {
    let log = run_session(&TestContext::new(), Some("debug"), &[], &["{invalid".into()]).stderr;
    for expected in ["starting", "loaded the configuration", "is_enforced=", "kind=\"invalid_json\""] {
        assert_contains(&log, expected);
    }
}

#[test]
fn filter_selects_level_and_module() {
    for filter in ["warn", "lookout::server=debug"] {
        let log = run_session(&TestContext::new(), Some(filter), &[], &["{invalid".into()]).stderr;
        assert_contains(&log, "rejected a message");
        assert_not_contains(&log, "configuration");
    }
}

#[test]
fn invalid_filter_warns_and_server_runs() {
    for (filter, expected) in [("lookout=loud", "is not a valid filter"), ("debgu", "names no level")] {
        let log = run_session(&TestContext::new(), Some(filter), &[], &[]).stderr;
        assert_contains(&log, &format!("LOOKOUT_LOG={filter:?} {expected}"));
        assert_eq!(log.lines().count(), 1, "{log}");
    }
}

#[test]
fn trace_omits_content_and_dependency_events() {
    let context = TestContext::with_files(&[("notes.txt", "file-marker")]);
    let site = Site::start(|_| build_page("page-marker", &["/next"]));
    let lines = [
        format_call(1, "read_file", json!({"path": "notes.txt"})),
        format_call(2, "get_page_content", json!({"url": site.url("/")})),
        build_request(3, "tools/call", json!({"name": "stat", "arguments": "request-marker"})).to_string(),
    ];
    for filter in ["trace", "trace,rmcp=trace,hyper_util=trace"] {
        let output = run_session(&context, Some(filter), &["--allow-private", &site.host()], &lines);
        for marker in ["file-marker", "page-marker", "request-marker"] {
            assert_contains(&output.stdout, marker);
            assert_not_contains(&output.stderr, marker);
        }
        assert_contains(&output.stderr, "TRACE");
        for line in output.stderr.lines() {
            assert_contains(line, " lookout::");
        }
    }
}

#[test]
fn trace_omits_proxy_password() {
    let context = TestContext::new();
    context.write_config("[webcrawler]\nproxy = 'http://user:password-marker@127.0.0.1:9'");
    let log = run_session(&context, Some("trace"), &[], &[]).stderr;
    assert_contains(&log, "has_proxy=true");
    assert_not_contains(&log, "password-marker");
}
