//! How `grep` and the log tools read a pattern when `regex` is unset.

use crate::support::*;

#[test]
fn regex_detection() {
    let text = "Semaphore::new(4)\n18:06:01 status 503\nfn spawn<F>(f)\nfn main() {\nFAILED 1x2x3x4\n";
    let context = TestContext::with_files(&[("a.txt", text)]);
    let mut server = context.start_server();
    for pattern in [r"Semaphore::new\(", "18:0[5-7]:", "5[0-9][0-9]", "fn spawn[<(]", r"fn main\(\) {", "FAILE?D"] {
        assert_eq!(server.call_complete("grep", json!({"pattern": pattern}))["total"], 1, "{pattern}");
    }
    for (pattern, has_regex_reading) in [("[FATAL]", true), ("1.2.3.4", true), ("absent", false), ("absent(", false)] {
        let result = server.call_complete("grep", json!({"pattern": pattern}));
        assert_eq!(result["total"], 0);
        assert_eq!(result.summary.contains("regex=true"), has_regex_reading, "{}", result.summary);
    }
    assert_eq!(server.call_complete("grep", json!({"pattern": "1.2.3.4", "regex": true}))["total"], 1);
}

#[test]
fn unsupported_regex_is_partial() {
    let mut snapshot = Snapshot::new();
    let context = TestContext::with_files(&[("a.txt", "foobaz\n")]);
    let mut server = context.start_server();
    for pattern in ["foo(?!bar)", r"(\w)\1"] {
        server.call_partial("grep", json!({"pattern": pattern}));
    }
    snapshot.add_summary(&server.call_complete("grep", json!({"pattern": "foo(.*"})));
    snapshot.add_summary(&server.call_complete("grep", json!({"pattern": r"C:\Users\bob"})));
    assert_snapshot!(snapshot);
}

#[test]
fn newline_matches_across_lines() {
    let text = "#[test]\nfn first() {}\nprintf(\"test]\\nfn\");\n#[test]\n\nfn second() {}\n";
    let context = TestContext::with_files(&[("lf.rs", text), ("crlf.rs", &text.replace('\n', "\r\n"))]);
    let mut server = context.start_server();
    for path in ["lf.rs", "crlf.rs"] {
        let mut get_matches =
            |pattern: &str| server.call_complete("grep", json!({"path": path, "pattern": pattern}))["matches"].clone();
        let first = json!({"line": 1, "end_line": 2, "text": "#[test]\nfn first() {}"});
        assert_json_includes(&get_matches("[test]\nfn"), json!([first]));
        assert_json_includes(&get_matches(r"test]\nfn"), json!([first, {"line": 3, "end_line": null}]));
        assert_json_includes(&get_matches(r"^#\[test\]\n\s*fn"), json!([first, {"line": 4, "end_line": 6}]));
    }
    assert_eq!(
        collect_strings(&server.call_complete("grep", json!({"pattern": r"\r$"}))["files"], "path"),
        ["crlf.rs"]
    );
}

/// The file has several blocks, and every pair of lines matches.
#[test]
fn multiline_matches_across_blocks() {
    let context = TestContext::with_files(&[("a.txt", &generate_numbered_lines(60_000))]);
    let mut server = context.start_server();
    for pattern in [r"\d$\nline", r"\d\n\s*line"] {
        let result =
            server.call_complete("grep", json!({"pattern": pattern, "offset": 18_000, "limit": 1, "context": 2}));
        let expected =
            json!({"line": 18_001, "before": ["line 17999", "line 18000"], "after": ["line 18003", "line 18004"]});
        assert_json_includes(&result, json!({"total": 59_999, "matches": [expected]}));
    }
}

#[test]
fn log_filter_patterns() {
    let log = format_access_line("8.8.8.8", "/api/v1", 200)
        + &format_access_line("1.1.1.1", "/api/v2", 200)
        + &format_access_line("9.9.9.9", "/", 200);
    let context = TestContext::with_files(&[("access.log", &log)]);
    let mut server = context.start_server();
    for (contains, hits) in [("/v[1-2]", 2), (r"/api/v\d", 2), ("[FATAL]", 0), ("/api/v2", 1), (r"v2.*\n9", 2)] {
        for tool in ["query_hosts", "get_stats"] {
            assert_eq!(
                server.call_complete(tool, json!({"path": "access.log", "contains": contains}))["hits"],
                hits,
                "{contains}"
            );
        }
    }
}
