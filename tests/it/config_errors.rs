//! The complete message for each kind of invalid tools.toml.

use crate::support::*;

#[track_caller]
fn assert_rejected(toml: impl AsRef<[u8]>, expected: &str) {
    let context = TestContext::new();
    context.write("tools.toml", toml);
    let message = context.run(&["tools", "--config", "tools.toml"]).assert_exit_code(2);
    assert_eq!(message, format!("lookout: {} {expected}\n", context.get_absolute_path("tools.toml")));
}

#[test]
fn wrong_type_names_key_and_expected_type() {
    let list = r#"must be a list of strings, such as ["one", "two"]"#;
    assert_rejected("[tools]\ndeny = [\n'grep',\n5,\n]", &format!("line 4: deny {list}"));
    assert_rejected("[profiles]\nmine = 5", &format!("line 2: mine {list}"));
    assert_rejected("\n[tools.allow]\ngrep = true", &format!("line 2: allow {list}"));
    assert_rejected("\ntools.allow.grep = true", &format!("line 2: allow {list}"));
    assert_rejected("tools = { text = 1 }", r#"line 1: text must be a string, such as "plain""#);
    assert_rejected(
        "[filesystem]\nredact_secrets = 'no'",
        "line 2: redact_secrets must be true or false, without quotes",
    );
    assert_rejected(
        "limits.call_seconds = 2.5",
        "line 1: call_seconds must be a whole number without quotes, such as 25",
    );
}

#[test]
fn unknown_name_gets_suggestion() {
    assert_rejected("[limit]", r#"line 1: unknown section "limit"; the nearest is "limits""#);
    assert_rejected("[geoip]\ndatabase = []", r#"line 2: unknown key "database"; the nearest is "databases""#);
    assert_rejected("roots = ['.']", r#"line 1: the key "roots" belongs under [filesystem]"#);
    assert_rejected("tools = ['grep']", "line 1: tools is a section; write it as [tools]");
}

#[test]
fn invalid_value_names_key() {
    assert_rejected("[limits]\nbatch_items = -1", "line 2: batch_items must be from 1 to 100000, not -1");
    assert_rejected("[filesystem]\nroots = ''", "line 2: roots contains an empty string; write [] for an empty list");
    assert_rejected(
        "[geoip]\nupdate_url = 'ftp://user:password@example.com'",
        "line 2: update_url must be a URL that starts with https:// or http://",
    );
}

#[test]
fn invalid_utf8_outside_comments_is_rejected() {
    assert_rejected(b"# caf\xe9\n[filesystem]\nprivate = ['caf\xe9']", "line 3: not UTF-8; save the file as UTF-8");
}

#[test]
fn pasted_text_gets_hint() {
    assert_rejected("```toml\n[tools]\n```", "line 1: key with no value, expected `=`; remove the Markdown code fence");
    assert_rejected(
        "[tools]\ndeny =\u{a0}\"diff\"",
        "line 2: missing opening quote, expected `\"`; replace the no-break or other non-ASCII space with a plain one",
    );
}
