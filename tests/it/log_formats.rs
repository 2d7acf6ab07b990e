//! Log formats, time ranges and record groupings in `query_hosts` and `get_stats`.

use std::path::Path;
use std::time::{Duration, UNIX_EPOCH};

use crate::support::*;

fn read_fixture(name: &str) -> String {
    std::fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/logs").join(name)).unwrap()
}

#[test]
fn only_clients_count() {
    let mut snapshot = Snapshot::new();
    let context = TestContext::new();
    let mut server = context.start_server();
    let cases = [
        ("forwarded-for-last.log", "combined access log", true),
        ("caddy-json.log", "JSON log", true),
        ("iis-w3c.log", "W3C extended log", true),
        ("cloudfront.log", "W3C extended log", true),
        ("iptables-destination.log", "syslog", false),
    ];
    for (path, format, has_statuses) in cases {
        context.write(path, read_fixture(path));
        let result = server.call_complete("query_hosts", json!({"path": path}));
        let hosts = json!([{"ip": "8.8.8.8", "hits": 3}, {"ip": "1.1.1.1", "hits": 1}]);
        assert_json_includes(&result, json!({"total": 2, "hosts": hosts, "format": format, "unparsed_lines": 0}));
        snapshot.add_summary(&result);
        if has_statuses {
            let result = server.call_complete("query_hosts", json!({"path": path, "status": 404}));
            assert_json_includes(&result["hosts"], json!([{"ip": "8.8.8.8", "hits": 2}]));
        }
    }
    assert_snapshot!(snapshot);
}

#[test]
fn dotted_port_in_unknown_format() {
    let context = TestContext::with_files(&[("a.log", &read_fixture("dotted-port.log"))]);
    let result = context.start_server().call_complete("query_hosts", json!({"path": "a.log"}));
    let hosts = json!([{"ip": "192.0.2.10", "hits": 4}, {"ip": "8.8.8.8", "hits": 3}, {"ip": "1.1.1.1", "hits": 1}]);
    assert_json_includes(&result["hosts"], hosts);
    assert_contains(&result.summary, "no known log format");
}

#[test]
fn repeated_messages_and_assumed_year() {
    let mut snapshot = Snapshot::new();
    let context = TestContext::with_files(&[("auth.log", &read_fixture("message-repeated.log"))]);
    let file = std::fs::File::options().write(true).open(context.root.join("auth.log")).unwrap();
    file.set_modified(UNIX_EPOCH + Duration::from_secs(1_736_000_000)).unwrap();
    let mut server = context.start_server();
    let result = server.call_complete("query_hosts", json!({"path": "auth.log", "contains": "Failed password"}));
    assert_json_includes(&result["hosts"], json!([{"ip": "8.8.8.8", "hits": 6}, {"ip": "1.1.1.1", "hits": 3}]));
    snapshot.add_summary(&result);
    let result = server.call_complete("get_stats", json!({"path": "auth.log", "group_by": "day"}));
    assert_json_includes(&result["groups"], json!([{"key": "2024-03-03", "hits": 9}]));
    snapshot.add_summary(&result);
    snapshot.add_error(server.call_failing(
        "get_stats",
        json!({"path": "auth.log", "group_by": "url"}),
        "invalid_argument",
    ));
    assert_snapshot!(snapshot);
}

const ACCESS_LOG: &str = r#"8.8.8.8 - - [03/Mar/2026:10:00:00 +0000] "GET /a HTTP/1.1" 200 5 "-" "curl"
1.1.1.1 - - [03/Mar/2026:12:59:59 +0200] "GET /a HTTP/1.1" 404 5 "-" "curl"
not a record 9.9.9.9
host.test - - [03/Mar/2026:11:00:00 +0000] "GET /a HTTP/1.1" 200 5 "-" "-"
8.8.8.8 - - [04/Mar/2026:00:00:00 +0000] "GET /b HTTP/1.1" 200 5 "-" "curl"
"#;

#[test]
fn record_groupings() {
    let mut snapshot = Snapshot::new();
    let context = TestContext::with_files(&[("a.log", ACCESS_LOG)]);
    let mut server = context.start_server();
    let cases = [
        ("url", json!([{"key": "/a", "hits": 3, "hosts": 2}, {"key": "/b", "hits": 1}])),
        ("status", json!([{"key": "200", "hits": 3}, {"key": "404", "hits": 1}])),
        ("day", json!([{"key": "2026-03-03", "hits": 3}, {"key": "2026-03-04", "hits": 1}])),
        ("hour", json!([{"key": "2026-03-03T10:00", "hits": 2}, {"hits": 1}, {"key": "2026-03-03T11:00"}])),
        ("user_agent", json!([{"key": "curl", "hits": 3}, {"key": "unknown", "hits": 1}])),
    ];
    for (group_by, groups) in cases {
        let result = server.call_complete("get_stats", json!({"path": "a.log", "group_by": group_by}));
        assert_json_includes(&result, json!({"hits": 4, "groups": groups, "unparsed_lines": 1}));
        snapshot.add_text(&result);
    }
    server.assert_call_fails("get_stats", json!({"ips": "8.8.8.8", "group_by": "url"}), "invalid_argument", "path");
    assert_snapshot!(snapshot);
}

#[test]
fn time_range_excludes_its_end() {
    let context = TestContext::with_files(&[("a.log", ACCESS_LOG), ("b.txt", "seen 8.8.8.8\n")]);
    let mut server = context.start_server();
    for (start, end, hits) in [("2026-03-03", "2026-03-04", 2), ("2026-03-03T10:00:01", "2026-03-04T00:00:01", 2)] {
        let result =
            server.call_complete("query_hosts", json!({"path": "a.log", "start_time": start, "end_time": end}));
        assert_eq!(result["hits"], hits);
        assert_contains(&result.summary, &format!("before {end}"));
    }
    let empty_range = json!({"path": "a.log", "start_time": "2026-03-03", "end_time": "2026-03-03"});
    server.assert_call_fails("get_stats", empty_range, "invalid_argument", "exclusive");
    let untimed = server.call_partial("query_hosts", json!({"path": "b.txt", "start_time": "2026-03-03"}));
    assert_contains(&untimed.summary, "1 line with no recognized time");
}

#[test]
fn grouped_urls_are_redacted() {
    let token = format!("ghp_{}", "aB3dE6gH9".repeat(4));
    let context = TestContext::with_files(&[("a.log", &format_access_line("8.8.8.8", &format!("/x?t={token}"), 200))]);
    let mut server = context.start_server();
    for arguments in
        [json!({"path": "a.log", "group_by": "url"}), json!({"path": "a.log", "group_by": "url", "contains": "GET"})]
    {
        let result = server.call_complete("get_stats", arguments);
        assert_contains(result["groups"][0]["key"].as_str().unwrap(), "/x?t=[REDACTED");
    }
}
