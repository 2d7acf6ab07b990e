//! Mail, and attachments as paths below their message.

use base64::Engine;
use harness::secrets::SecretGenerator;

use crate::support::*;

fn build_message(body: &str, attachments: &[(&str, &[u8])]) -> Vec<u8> {
    let encode = |bytes: &[u8]| base64::engine::general_purpose::STANDARD.encode(bytes);
    let mut message = format!(
        "From: a@example.com\nTo: b@example.com\nSubject: =?utf-8?q?Caf=C3=A9?=\nMIME-Version: 1.0\n\
         Content-Type: multipart/mixed; boundary=part\n\n\
         --part\nContent-Type: text/plain\nContent-Transfer-Encoding: base64\n\n{}\n",
        encode(body.as_bytes())
    );
    for (name, bytes) in attachments {
        message += &format!(
            "--part\nContent-Type: application/octet-stream\nContent-Disposition: attachment; filename=\"{name}\"\n\
             Content-Transfer-Encoding: base64\n\n{}\n",
            encode(bytes)
        );
    }
    (message + "--part--\n").into()
}

fn create_context_with_message() -> TestContext {
    let context = TestContext::new();
    let forwarded = build_message("an old lease", &[("terms.txt", b"lease one\nlease two\n")]);
    let pdf = build_pdf(&["Cover", "The lease ends."]);
    context.write("a.eml", build_message("the new lease", &[("lease.pdf", &pdf), ("old.eml", &forwarded)]));
    context
}

#[test]
fn searches_cover_bodies_and_attachments() {
    let context = create_context_with_message();
    let mut server = context.start_server();
    let expected = ["a.eml", "a.eml/lease.pdf", "a.eml/old.eml", "a.eml/old.eml/terms.txt", "a.eml/old.eml/terms.txt"];
    for path in [".", "a.eml"] {
        let arguments = json!({"path": path, "pattern": r"lease( |$)", "regex": true, "limit": 2});
        let matches = server.collect_all_items("grep", arguments, "matches");
        assert_eq!(collect_strings(&matches, "path"), expected);
        for found in matches.as_array().unwrap() {
            let line = json!({"path": found["path"], "start_line": found["line"], "end_line": found["line"]});
            assert_eq!(server.collect_content("read_file", line).trim_end(), found["text"]);
        }
    }
    assert_eq!(
        server.call_complete("grep", json!({"path": "a.eml/old.eml/terms.txt", "pattern": "lease"}))["total"],
        2
    );
    let ranked = server.call_complete("search_files", json!({"query": "ends"}));
    assert_json_includes(&ranked["results"], json!([{"path": "a.eml/lease.pdf", "page": 2}]));
}

#[test]
fn attachment_paths() {
    let mut snapshot = Snapshot::new();
    let context = create_context_with_message();
    let mut server = context.start_server();
    snapshot.add_text(&server.call_complete("read_file", json!({"path": "a.eml"})));
    assert_eq!(server.call_single_item("stat", json!({"path": "a.eml/old.eml/TERMS.txt"}))["size"], 20);
    assert_eq!(server.call_single_item("file_info", json!({"path": "a.eml/lease.pdf"}))["pages"], 2);
    for path in ["a.eml/absent.pdf", "a.eml/lease.pdf/x", "a.eml/../a.eml"] {
        snapshot.add_error(server.call_failing("read_file", json!({"path": path}), "not_found"));
    }
    assert_snapshot!(snapshot);
}

#[test]
fn attachments_follow_private_file_rules() {
    let (token, _) = SecretGenerator::new(1).generate_tokens().remove(0);
    let attachments: [(&str, &[u8]); 4] = [
        ("token.json", b"needle"),
        ("token.json", b"needle"),
        ("a.secret", b"needle"),
        ("notes.txt", &format!("needle {token}").into_bytes()),
    ];
    let context = TestContext::new();
    context.write("a.eml", build_message("body", &attachments));
    let mut server = context.write_config("[filesystem]\nprivate = [\"*.secret\"]").start_server();
    for path in ["a.eml/token.json", "a.eml/token (2).json", "a.eml/a.secret"] {
        server.call_failing("read_file", json!({"path": path}), "private");
    }
    let result = server.call_complete("grep", json!({"pattern": "needle"}));
    assert_eq!(collect_strings(&result["matches"], "path"), ["a.eml/notes.txt"]);
    assert_not_contains(&result["matches"].to_string(), &token);
    assert_contains(&server.collect_content("read_file", json!({"path": "a.eml/notes.txt"})), "[REDACTED");
}

#[test]
fn original_attachment_name_is_checked() {
    let context = TestContext::new();
    context.write("a.eml", build_message("body", &[(".aws/credentials", b"needle")]));
    let mut server = context.start_server();
    server.call_failing("read_file", json!({"path": "a.eml/.aws_credentials"}), "private");
    assert_eq!(server.call_complete("grep", json!({"pattern": "needle"}))["total"], 0);
}

#[test]
fn raw_format_returns_no_encoded_secret() {
    let (token, _) = SecretGenerator::new(1).generate_tokens().remove(0);
    let context = create_context_with_message();
    let with_private_file = build_message("body", &[(".env", b"a=1")]);
    context.write("body.eml", build_message(&token, &[]));
    context.write("notes.eml", build_message("body", &[("notes.txt", token.as_bytes())]));
    context.write("forwarded.eml", build_message("body", &[("old.eml", &with_private_file)]));
    let mut server = context.start_server();
    for path in ["body.eml", "notes.eml", "forwarded.eml"] {
        server.call_failing("read_file", json!({"path": path, "format": "raw"}), "private");
    }
    assert_eq!(server.collect_content("read_file", json!({"path": "a.eml", "format": "raw"})), context.read("a.eml"));
}

#[test]
fn unread_attachment_makes_search_partial() {
    let mut snapshot = Snapshot::new();
    let context = TestContext::new();
    context.write("a.eml", build_message("body", &[("scan.pdf", &read_fixture("scan.pdf"))]));
    let nested = (0..10).fold(b"needle".to_vec(), |inner, _| build_message("body", &[("m.eml", &inner)]));
    context.write("b.eml", nested);
    snapshot.add_summary(&context.start_server().call_partial("grep", json!({"pattern": "needle"})));
    assert_snapshot!(snapshot);
}

#[test]
fn diff_reports_changed_attachment() {
    let context = TestContext::new();
    context.write("a.eml", build_message("body", &[("a.txt", b"one")]));
    context.write("b.eml", build_message("body", &[("a.txt", b"two")]));
    context.start_server().call_partial("diff", json!({"path_a": "a.eml", "path_b": "b.eml"}));
}
