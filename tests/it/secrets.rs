//! Credential files are refused, and secrets inside ordinary files are redacted and cannot be matched.

use harness::secrets::SecretGenerator;

use crate::support::*;

const KEY_MARKER: &str = "[REDACTED: private key]";

#[test]
fn credential_files_by_name() {
    let private = ".bash_history .zsh_history .psql_history .mysql_history .python_history .local/share/fish/fish_history \
        PSReadLine/ConsoleHost_history.txt prod.tfvars a.auto.tfvars.json wp-config.php wp-config.php.bak secrets.yml \
        config/secrets.json kubeconfig.yaml prod.kubeconfig kubeconfig-dev do-kubeconfig.yml k3s.yaml wg0.conf \
        etc/wireguard/office.conf ann_accessKeys.csv rootkey.csv new_user_credentials.csv passwords.csv logins.csv \
        bitwarden_export_2026.json export.1pux token.json .kaggle/kaggle.json .databrickscfg .copilot/mcp-config.json \
        .config/github-copilot/apps.json .config/goose/config.yaml opencode.jsonc .config/opencode/opencode.json \
        .config/zed/settings.json AppData/Roaming/Zed/settings.json";
    let readable = "history.md command_history.py terraform.tfvars.example wp-config-sample.php secrets.py kubeconfig.go \
        wget.conf drivers/wireguard/main.c tokenizer.json token.js goose/config.yaml";
    let context = TestContext::new();
    private.split_whitespace().chain(readable.split_whitespace()).for_each(|path| context.write(path, "needle"));
    let mut server = context.start_server();
    for path in private.split_whitespace() {
        server.assert_call_fails("read_file", json!({"path": path}), "private", path);
    }
    assert_eq!(
        server.call_complete("grep", json!({"pattern": "needle"}))["total"],
        readable.split_whitespace().count()
    );
}

#[test]
fn credential_files_by_content() {
    let mut generator = SecretGenerator::new(1);
    let account =
        json!({"type": "service_account", "private_key": generator.generate_key_lines().join("\n")}).to_string();
    let wireguard = format!("[Interface]\r\nPrivateKey = {}\r\n", generator.generate_base64(b"", 32));
    let files: [(&str, Vec<u8>); 11] = [
        ("sa.json.bak", account.clone().into()),
        ("sa.json~", account.clone().into()),
        ("sa.json.gz", compress_gzip(&account)),
        ("office.conf", wireguard.into()),
        ("cluster", "apiVersion: v1\nclusters:\n- name: a\nusers:\n- user:\n    token: abc\n".into()),
        ("keys.csv", "\u{feff}Access key ID,Secret access key\r\na,b\r\n".into()),
        ("chrome.csv", "name,url,username,password,note\na,b,c,d,e\n".into()),
        ("firefox.txt", encode_utf16("\"url\",\"username\",\"password\",\"httpRealm\"\n")),
        ("vault.csv", "folder,name,login_uri,login_username,login_password\n".into()),
        ("vault.json", "{\n  \"encrypted\": false,\n  \"items\": [{\"login\": {}}]}".into()),
        ("signing.der", vec![0x30, 0x82, 4, 0xa4, 2, 1, 0, 2, 0x82, 1, 1, 0]),
    ];
    let context = TestContext::with_files(&[("links.csv", "name,url,username\na,b,c\n")]);
    files.iter().for_each(|(path, content)| context.write(path, content));
    let mut server = context.start_server();
    for (path, _) in files {
        server.assert_call_fails("grep", json!({"path": path, "pattern": "a"}), "private", path);
    }
    server.call_complete("read_file", json!({"path": "links.csv"}));
}

#[test]
fn embedded_key_is_redacted() {
    let lines = SecretGenerator::new(2).generate_key_lines();
    let (pem, padding) = (lines.join("\n"), "x".repeat(200_000));
    let files: [(&str, Vec<u8>); 6] = [
        ("deploy.txt", format!("# the deploy key\n{pem}\n").into()),
        ("values.yaml", format!("tls:\n  key: |\n    {}\n", lines.join("\n    ")).into()),
        ("large.json", json!({"padding": padding, "key": pem}).to_string().into()),
        ("notes.gz", compress_gzip(format!("notes\n{pem}"))),
        ("notes.utf16", encode_utf16(&format!("notes\n{pem}"))),
        ("handover.docx", build_docx(&format!("Handover\n{pem}"))),
    ];
    let context = TestContext::new();
    files.iter().for_each(|(path, content)| context.write(path, content));
    let mut server = context.start_server();
    let fragment = lines[5].split(['+', '/']).max_by_key(|part| part.len()).unwrap();
    for (path, _) in files {
        for tool in ["read_file", "tail"] {
            let content = server.collect_content(tool, json!({"path": path}));
            assert_contains(&content, KEY_MARKER);
            assert!(lines[1..lines.len() - 1].iter().all(|line| !content.contains(line)), "{tool} {path}");
        }
    }
    assert_eq!(server.call_complete("grep", json!({"pattern": fragment}))["total"], 0);
    assert_eq!(server.call_complete("search_files", json!({"query": fragment}))["total"], 0);
    let yaml = server.call_complete("read_file", json!({"path": "values.yaml"}));
    assert_eq!(yaml["results"][0]["total_lines"], lines.len() + 2);
    assert_eq!(yaml["notes"], json!(["1 secret in this result is redacted: 1 private key."]));
}

#[test]
fn every_tool_redacts_tokens() {
    let mut snapshot = Snapshot::new();
    let tokens = SecretGenerator::new(3).generate_tokens();
    let text: String = tokens.iter().map(|(token, _)| format!("credential = \"{token}\"\n")).collect();
    let expected: String = tokens.iter().map(|(_, kind)| format!("credential = \"[REDACTED: {kind}]\"\n")).collect();
    let context =
        TestContext::with_files(&[("a.py", &text), ("empty.py", ""), ("t.csv", &format!("id,{}\n1,2\n", tokens[1].0))]);
    let mut server = context.start_server();
    let result = server.call_complete("read_file", json!({"path": "a.py"}));
    assert_eq!(result["results"][0]["content"], expected);
    snapshot.add_notes(&result);
    let calls = [
        ("head", json!({"path": "a.py"})),
        ("tail", json!({"path": "a.py", "lines": 1})),
        ("list_dir", json!({"path": "a.py"})),
        ("grep", json!({"pattern": "credential", "context": 2})),
        ("grep", json!({"pattern": "credential", "offset": 3})),
        ("grep", json!({"pattern": "absent", "path": "t.csv"})),
        ("grep", json!({"pattern": "\"\\ncredential"})),
        ("search_files", json!({"query": "credential"})),
        ("diff", json!({"path_a": "empty.py", "path_b": "a.py"})),
        ("file_info", json!({"path": "t.csv"})),
        ("query_table", json!({"path": "t.csv", "sql": "SELECT * FROM data"})),
    ];
    for (tool, arguments) in calls {
        let result = server.call_complete(tool, arguments);
        snapshot.add_notes(&result);
        tokens.iter().for_each(|(token, _)| assert_not_contains(&format!("{}{}", result.text, *result), token));
    }
    assert_snapshot!(snapshot);
}

/// Two roots differ only inside their secrets, so any difference between two replies is a leak.
#[test]
fn searches_are_independent_of_secrets() {
    let build_context = |letter: &str| {
        let mut key = SecretGenerator::new(4).generate_key_lines();
        (key[3], key[25]) = (format!("Q{}", letter.repeat(63)), letter.repeat(4));
        let token = format!("ghp_{}", letter.repeat(36));
        let text =
            format!("8.8.8.8 key={token};\n1.1.1.1 db://u:{letter}{letter}@host\nlog: {}\n", key.join("\nlog: "));
        TestContext::with_files(&[("app.log", &(text + &generate_numbered_lines(500)))])
    };
    let contexts = ["a", "z"].map(build_context);
    let mut servers = contexts.each_ref().map(TestContext::start_server);
    let patterns = r"aa ghp_a aaaa Qaaa :aa@ a@host key=[^a]*; u:[^a]+@ ghp_a|REDACTED key=.*; key=.{40}; key=\w a;\n1";
    for pattern in patterns.split(' ') {
        let calls = [
            ("grep", json!({"pattern": pattern})),
            ("grep", json!({"pattern": pattern, "offset": 1})),
            ("query_hosts", json!({"path": "app.log", "contains": pattern})),
            ("search_files", json!({"query": format!("{pattern} host")})),
        ];
        for (tool, arguments) in calls {
            let [first, second] = servers.each_mut().map(|server| server.call_complete(tool, arguments.clone()).text);
            assert_eq!(first, second, "{tool} {arguments}");
        }
    }
    for (pattern, total) in [("key=.*;", 1), ("key=[^a]*;", 1), ("u:.+@host", 1), ("token", 0), ("REDACTED: URL", 1)] {
        assert_eq!(servers[0].call_complete("grep", json!({"pattern": pattern}))["total"], total, "{pattern}");
    }
}

#[test]
fn diff_counts_changed_secret() {
    let [old, new] = [5, 6].map(|seed| format!("token: {}\n", SecretGenerator::new(seed).generate_tokens()[1].0));
    let result = TestContext::with_files(&[("a", &old), ("b", &new)])
        .start_server()
        .call_complete("diff", json!({"path_a": "a", "path_b": "b"}));
    assert_json_includes(&result, json!({"identical": false, "added": 1, "removed": 1}));
    assert_eq!(result.summary, "a and b differ only inside redacted secrets, with 1 line added and 1 line removed.");
}

#[test]
fn redaction_settings() {
    let mut generator = SecretGenerator::new(7);
    let (token, key) = (generator.generate_tokens().remove(0).0, generator.generate_key_lines());
    let text = format!("{token}\n{}\n", key.join("\n"));
    let context = TestContext::with_files(&[("fixtures/a.txt", &text), ("b.txt", &text)]);
    let mut server = context.write_config("[filesystem]\npublic = ['fixtures']").start_server();
    assert_eq!(server.collect_content("read_file", json!({"path": "fixtures/a.txt"})), text);
    assert_eq!(
        collect_strings(&server.call_complete("grep", json!({"pattern": token}))["files"], "path"),
        ["fixtures/a.txt"]
    );
    let content = context
        .write_config("[filesystem]\nredact_secrets = false")
        .start_server()
        .collect_content("head", json!({"path": "b.txt"}));
    assert!(content.starts_with(&format!("{token}\n{}\n{KEY_MARKER}\n", key[0])), "{content}");
}

/// Secrets fall on the boundaries of blocks, and reads start inside them.
#[test]
fn redaction_is_independent_of_read_offset() {
    let context = TestContext::new();
    let mut server = context.write_config("[limits]\nresult_bytes = 100000").start_server();
    for seed in 0..select_iteration_count(4, 200) {
        let (mut rng, mut generator) = (fastrand::Rng::with_seed(seed), SecretGenerator::new(seed));
        let separator = if seed % 2 == 0 { "\n" } else { " " };
        let (mut text, mut expected) = (String::new(), String::new());
        while text.len() < 400_000 {
            let key = generator.generate_key_lines();
            let marker_count = if separator == "\n" { key.len() - 2 } else { 1 };
            let markers = vec![KEY_MARKER; marker_count].join(separator);
            let (token, kind) = generator.generate_tokens().swap_remove(rng.usize(..10));
            let filler = ["some text", separator].concat().repeat(rng.usize(..20));
            text += &[&filler, &token, &key.join(separator), ""].join(separator);
            let marker = format!("[REDACTED: {kind}]");
            expected += &[&filler, &marker, &key[0], &markers, &key[key.len() - 1], ""].join(separator);
        }
        context.write("file.txt", &text);
        assert!(server.collect_content("read_file", json!({"path": "file.txt"})) == expected, "seed {seed}");
        for line_count in [1, 3, 12, 200] {
            let tail = server.collect_content("tail", json!({"path": "file.txt", "lines": line_count}));
            assert!(
                expected.ends_with(&tail) && (separator == " " || tail.lines().count() == line_count),
                "seed {seed}"
            );
        }
    }
}

/// A file this large is searched in parts, and read backwards from its end.
#[test]
fn key_in_large_file() {
    let key = SecretGenerator::new(8).generate_key_lines();
    let half = format!("{}\n", "-".repeat(999)).repeat(16_500);
    let pem = key.join("\n") + "\n";
    // The longer first half moves the middle of the file into the first key.
    let context = TestContext::with_files(&[(
        "large.log",
        &[&half, "-".repeat(pem.len()).as_str(), "\n", &pem, &half, &pem].concat(),
    )]);
    let mut server = context.start_server();
    assert_eq!(server.call_complete("grep", json!({"pattern": key[20][..20], "regex": false}))["total"], 0);
    let expected = format!("{KEY_MARKER}\n{KEY_MARKER}\n{}\n", key[key.len() - 1]);
    assert_eq!(server.collect_content("read_file", json!({"path": "large.log", "start_line": -3})), expected);
}
