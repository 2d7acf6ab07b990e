//! `query_hosts` and `get_stats`.

use crate::support::*;

fn build_access_log() -> String {
    let hits = [
        ("8.8.8.8", 200, 3),
        ("8.8.8.8", 404, 1),
        ("8.8.4.4", 503, 1),
        ("193.99.144.80", 404, 2),
        ("10.0.0.7", 500, 1),
    ];
    hits.map(|(client, status, repeat_count)| {
        format_access_line(client, "/from/9.9.9.9/404", status).repeat(repeat_count)
    })
    .concat()
}

#[test]
fn access_log_counts() {
    let mut snapshot = Snapshot::new();
    let context = TestContext::with_files(&[("access.log", &build_access_log())]);
    let mut server = context.start_server();
    let stats = server.call_complete("get_stats", json!({"path": "access.log"}));
    let groups = json!([
        {"key": "US", "name": "United States", "hosts": 2, "hits": 5, "percent": 62.5},
        {"key": "DE", "hits": 2},
        {"key": "private", "hits": 1},
    ]);
    assert_json_includes(&stats, json!({"hosts": 4, "hits": 8, "groups": groups}));
    snapshot.add_summary(&stats);
    let hosts = server.collect_all_items("query_hosts", json!({"path": "access.log", "limit": 1}), "hosts");
    assert_json_includes(
        &hosts,
        json!([{"ip": "8.8.8.8", "hits": 4, "country_code": "US"}, {"hits": 2}, {"hits": 1}, {"hits": 1}]),
    );
    assert_snapshot!(snapshot);
}

#[test]
fn group_counts_and_extremes() {
    let mut snapshot = Snapshot::new();
    let context = TestContext::new();
    let mut server = context.start_server();
    let mut get_stats = |ips: &str| server.call_complete("get_stats", json!({"ips": ips, "limit": 2}));
    let result = get_stats("8.8.4.4 8.8.8.8 8.8.8.8 193.99.144.80 193.99.144.80 133.11.0.2 133.11.0.1 10.0.0.7");
    assert_eq!(collect_strings(&result["groups"], "busiest"), ["8.8.8.8", "133.11.0.1"]);
    snapshot.add_text(&result);
    snapshot.add_text(&get_stats("8.8.8.8 193.99.144.80"));
    snapshot.add_text(&get_stats("10.0.0.7"));
    context.write("access.log", build_access_log());
    snapshot.add_text(&server.call_complete("get_stats", json!({"path": "access.log", "status": "5xx"})));
    assert_snapshot!(snapshot);
}

#[test]
fn filters() {
    let mut snapshot = Snapshot::new();
    let context = TestContext::with_files(&[("access.log", &build_access_log())]);
    context.write("asn.mmdb", mmdb::build_asn_database());
    let mut server = context.start_server_with(&["--geoip-db", "asn.mmdb"]);
    let filters = [
        ("status", json!(404), 3),
        ("status", json!("5XX"), 2),
        ("contains", json!("404"), 3),
        ("contains", json!("\" 503 "), 1),
        ("country", json!("germany"), 2),
        ("country", json!("USA"), 5),
        ("country", json!("jp"), 0),
        ("network", json!("8.8.4.0/24"), 1),
        ("asn", json!("AS64500"), 5),
    ];
    for (key, value, hits) in filters {
        let result = server.call_complete("query_hosts", json!({"path": "access.log", key: value}));
        assert_eq!(result["hits"], hits, "{key} {value}");
        snapshot.add_summary(&result);
        assert_eq!(result.notes.contains("status"), key == "contains" && value == "404");
    }
    server.assert_call_fails(
        "query_hosts",
        json!({"path": "access.log", "country": "Germny"}),
        "invalid_argument",
        "Germany",
    );
    let groups = server.call_complete("get_stats", json!({"path": "access.log", "group_by": "asn"}))["groups"].clone();
    assert_eq!(collect_strings(&groups, "key"), ["AS64500", "unknown", "private"]);
    assert_snapshot!(snapshot);
}

#[test]
fn other_log_formats() {
    let mut snapshot = Snapshot::new();
    let lines = [
        "Feb 19 23:42:54 host sshd[1]: Failed password from 8.8.8.8 port 22, again 8.8.8.8.",
        r#"{"client":"1.1.1.1","peer":"[2606:4700::1111]:443","agent":"Chrome/120.0.0.0"}"#,
        "2026-02-19,8.8.8.8,00:1a:2b:3c:4d:5e,1.3.6.1.4.1.311,std::vector,v1.2.3.4",
    ];
    let context = TestContext::with_files(&[("mixed.log", &lines.join("\n"))]);
    let mut server = context.start_server();
    let hosts =
        json!([{"ip": "8.8.8.8", "hits": 2}, {"ip": "1.1.1.1", "hits": 1}, {"ip": "2606:4700::1111", "hits": 1}]);
    assert_json_includes(&server.call_complete("query_hosts", json!({"path": "mixed.log"}))["hosts"], hosts);
    snapshot.add_error(server.call_failing(
        "get_stats",
        json!({"path": "mixed.log", "status": 404}),
        "invalid_argument",
    ));
    assert_snapshot!(snapshot);
}

#[test]
fn rotated_log_directory() {
    let mut snapshot = Snapshot::new();
    let context = TestContext::with_files(&[
        ("logs/access.log", &build_access_log().replace('\n', "\r\n")),
        ("logs/.env", "HOST=9.9.9.9"),
    ]);
    context.write("logs/access.log.1.gz", compress_gzip(build_access_log()));
    context.write("logs/old/export.log", encode_utf16(&build_access_log()));
    let result = context.start_server().call_complete("get_stats", json!({"path": "logs"}));
    assert_json_includes(&result, json!({"hosts": 4, "hits": 24}));
    snapshot.add_summary(&result);
    assert_snapshot!(snapshot);
}

#[test]
fn address_list_and_missing_database() {
    let context = TestContext::new();
    let mut server = context.start_server();
    assert_eq!(server.call_complete("get_stats", json!({"ips": "8.8.8.8, 8.8.8.8, 10.0.0.1"}))["hits"], 3);
    assert_contains(&server.call_partial("query_hosts", json!({"ips": ["8.8.8.8", "nonsense"]})).summary, "nonsense");
    assert_contains(&server.call_complete("get_stats", json!({})).summary, "DB-IP");
    for (tool, key, value) in
        [("get_stats", "group_by", "city"), ("get_stats", "group_by", "asn"), ("query_hosts", "asn", "15169")]
    {
        server.assert_call_fails(tool, json!({"ips": ["8.8.8.8"], key: value}), "unsupported", "lookout geoip update");
    }
}

#[test]
fn hostname_clients_are_reported() {
    let mut snapshot = Snapshot::new();
    let context = TestContext::with_files(&[(
        "a.log",
        &(format_access_line("8.8.8.8", "/", 200) + &format_access_line("host.test", "/", 200)),
    )]);
    snapshot.add_summary(&context.start_server().call_complete("get_stats", json!({"path": "a.log"})));
    assert_snapshot!(snapshot);
}
