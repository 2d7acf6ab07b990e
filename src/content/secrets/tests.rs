use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use harness::secrets::{SecretGenerator, format_delimiter};

use super::*;

const KEY_MARKER: &str = "[REDACTED: private key]";

#[test]
fn replaces_each_token_with_its_kind() {
    for (token, kind) in SecretGenerator::new(1).generate_tokens() {
        for template in ["{}", "key=\"{}\";", "Use {}.", r"a\n{}\n", "?token%3D{}&b", "\x1b[31m{}\x1b[0m", "é{}é"] {
            let expected = template.replace("{}", &format!("[REDACTED: {kind}]"));
            assert_eq!(Redaction::All.redact(&template.replace("{}", &token)), expected);
        }
        assert_eq!(Redaction::PrivateKeys.redact(&token), token);
    }
}

#[test]
fn triggers_fit_the_simd_searcher() {
    assert!(tokens::count_triggers() <= 64, "{}", tokens::count_triggers());
}

#[test]
fn replaces_labelled_values_and_url_passwords() {
    let mut generator = SecretGenerator::new(2);
    let cases = [
        ("aws_secret_access_key = {}", generator.generate_base64(b"", 30), "AWS key"),
        ("PrivateKey = {}", generator.generate_base64(b"", 32), "private key"),
        (r#"{"kty": "EC", "d": "{}"}"#, generator.generate_alphanumeric(43), "private key"),
        ("<D>{}</D>", generator.generate_base64(b"", 256), "private key"),
        ("postgres://admin:{}@db.example:5432/shop", "p@ss:w#rd".into(), "URL password"),
        ("redis://:{}@cache,bob@example.com", "12345".into(), "URL password"),
        (r"https:\/\/ann:{}@example.com", "pässword".into(), "URL password"),
        ("GET /login?user=ann&password={}&next=/", "x".into(), "URL password"),
        ("jdbc:sqlserver://db;user=sa;Password={};", "letmein".into(), "URL password"),
    ];
    for (template, value, kind) in cases {
        let expected = template.replace("{}", &format!("[REDACTED: {kind}]"));
        assert_eq!(Redaction::All.redact(&template.replace("{}", &value)), expected);
    }
}

#[test]
fn leaves_lookalikes() {
    let (begin, end) = (format_delimiter("BEGIN", "RSA"), format_delimiter("END", "RSA"));
    let certificate = SecretGenerator::new(3).generate_base64(&[0x30, 0x82, 3, 0, 0x30, 0x82], 400);
    let texts = [
        format!("HEADER = \"{begin}\"\nparser = new Pkcs8EncodedKeySpecificationFactory();\nFOOTER = \"{end}\""),
        format!("{begin}\n...\n{end}\nThe text between {begin} and {end} is the key."),
        format!("-----BEGIN CERTIFICATE-----\n{certificate}\n-----END CERTIFICATE-----"),
        "https://example.com:8080/@ann http://example.com:80,bob@example.com git@example.com:a/b.git".into(),
        "postgres://user:${PASSWORD}@db mysql://u:%s@db https://a:****@b ssh://git@example.com:22".into(),
        "npm_config_registry_with_a_very_long_identifier_name task-0123456789abcdef0123456789abcdef".into(),
        "if (a&&password==b) url += \"&password=\" + password; ASIA_PACIFIC_REGION_NAME".into(),
    ];
    for text in texts {
        assert_eq!(Redaction::All.redact(&text), text);
    }
}

#[test]
fn removes_key_body_in_every_embedding() {
    let lines = SecretGenerator::new(4).generate_key_lines();
    let body = &lines[1..lines.len() - 1];
    let wrap = |lines: &[String], before: &str, after: &str| -> String {
        lines.iter().map(|line| format!("{before}{line}{after}")).collect()
    };
    let embeddings = [
        wrap(&lines, "", "\n"),
        wrap(&lines, "    ", "\r\n"),
        wrap(&lines, "# ", "\n"),
        wrap(&lines, "+", "\n\n"),
        wrap(&lines, "  \"", "\\n\" +\n"),
        wrap(&lines, "2026-02-19 12:00:01 DEBUG tls: ", "\n"),
        wrap(&lines, "", "\\n").replace('/', "\\/"),
        wrap(&lines, "", " "),
        wrap(&lines, "", "&#10;"),
        wrap(&lines, "", "%0A").replace('+', "%2B").replace(' ', "+"),
        format!("{}\nProc-Type: 4,ENCRYPTED\nDEK-Info: AES-128-CBC,00\n\n{}", lines[0], wrap(&lines[2..], "", "\n")),
        wrap(&lines[..lines.len() - 1], "", "\n"),
        wrap(body, "  ", "\n"),
        format!("SIGNING_KEY={}", body.concat()),
        format!("Private-Lines: 24\n{}", wrap(&body[1..], "", "\n")),
    ];
    for embedding in embeddings {
        let text = format!("before the key\n{embedding}\nafter the key\n");
        let redacted = Redaction::PrivateKeys.redact(&text);
        assert!(redacted.starts_with("before the key\n") && redacted.ends_with("\nafter the key\n"), "{redacted}");
        assert_eq!(redacted.lines().count(), text.lines().count());
        assert_eq!(count_markers(&redacted), [("private key", 1)].into(), "{redacted}");
        let mut fragments = body.iter().flat_map(|line| line.split(['+', '/', '='])).filter(|part| part.len() >= 6);
        assert_eq!(fragments.find(|fragment| redacted.contains(fragment)), None, "{redacted}");
    }
}

#[test]
fn removes_key_that_is_encoded_again() {
    let pem = SecretGenerator::new(5).generate_key_lines().join("\n");
    for prefix in ["", "{", "{\"", "{\"private_key\": \""] {
        let text = format!("client-key-data: {}\n", STANDARD.encode(format!("{prefix}{pem}")));
        assert_eq!(Redaction::All.redact(&text), format!("client-key-data: {KEY_MARKER}\n"));
    }
}

/// What a reader relies on: the chunks on both sides of a boundary redact to the same text as the whole.
#[test]
fn boundary_never_divides_a_secret() {
    let mut generator = SecretGenerator::new(6);
    let tokens: Vec<_> = generator.generate_tokens().into_iter().map(|(token, _)| token).collect();
    let (key, aws_secret) = (generator.generate_key_lines(), generator.generate_base64(b"", 30));
    let parts = [key.join("\n"), tokens.join(" "), key.join("\\n"), "a://b:c@d".into(), key[1..6].join("\n")];
    let text = parts.join("\nplain line\n") + &format!("\nSecretAccessKey: {aws_secret}\n");
    let expected = Redaction::All.redact(&text);
    for position in (0..text.len()).filter(|position| position % 7 == 0 || text[..*position].ends_with('\n')) {
        let (first, second) = text.split_at(Redaction::All.find_boundary(text.as_bytes(), position));
        assert_eq!(Redaction::All.redact(first) + Redaction::All.redact(second), expected, "at {position}");
    }
}

/// What a search relies on: a match on any byte of a secret makes the probe find it.
#[test]
fn probe_finds_a_secret_from_each_of_its_bytes() {
    let mut generator = SecretGenerator::new(7);
    let key = generator.generate_key_lines();
    let body = &key[1..key.len() - 1];
    let mut texts: Vec<_> = generator.generate_tokens().into_iter().map(|(token, _)| token).collect();
    texts.extend([
        key.join("\nlog: "),
        body.join("\n"),
        body[..3].join("\n") + "\nAB",
        body[..3].join("\", \"") + "\", \"AB==\"",
    ]);
    texts.extend(["a://b:c@d", "/?password=x", "a://b;Password=x;"].map(String::from));
    for text in texts.iter().map(|text| format!("{0}{text}\n{0}", "plain text\n".repeat(200))) {
        let secrets = Redaction::All.find_secrets(text.as_bytes());
        assert!(!secrets.is_empty(), "{text}");
        for position in secrets.into_iter().flat_map(|secret| secret.range).step_by(3) {
            let mut probe = SecretProbe::new(&text, Redaction::All);
            probe.check_match(position..position + 1);
            assert!(!probe.into_secrets().is_empty(), "{}", &text[position..position + 20]);
        }
    }
}
