//! `read_file`, `head`, `tail` and `file_info` on text.

use std::os::unix::fs::FileExt;

use encoding_rs::{SHIFT_JIS, WINDOWS_1251, WINDOWS_1252};

use crate::support::*;

#[test]
fn tools_agree_across_encodings() {
    let french = "Le dessert préféré à Noël\nla crème brûlée, très sucrée\nvoilà la fin\n";
    let russian = "Договор аренды склада\nзаканчивается в мае этого года\nподпись сторон\n";
    let japanese = "倉庫の賃貸契約について\n五月に終わります。よろしくお願いします。\n以上です\n";
    let (crlf, unterminated) = (french.replace('\n', "\r\n"), french.trim_end());
    let big_endian = [0xFEFF].into_iter().chain(french.encode_utf16()).flat_map(u16::to_be_bytes).collect();
    let cases: [(Vec<u8>, &str, &str); 11] = [
        (french.into(), french, "brûlée"),
        (format!("\u{feff}{french}").into(), french, "brûlée"),
        (encode_utf16(french), french, "brûlée"),
        (big_endian, french, "brûlée"),
        (WINDOWS_1252.encode(french).0.into(), french, "brûlée"),
        (WINDOWS_1251.encode(russian).0.into(), russian, "мае"),
        (SHIFT_JIS.encode(japanese).0.into(), japanese, "五月"),
        (crlf.clone().into(), &crlf, "sucrée$"),
        (unterminated.into(), unterminated, "brûlée"),
        ([compress_gzip(&french.as_bytes()[..40]), compress_gzip(&french.as_bytes()[40..])].concat(), french, "brûlée"),
        (compress_gzip(encode_utf16(french)), french, "brûlée"),
    ];
    let context = TestContext::new();
    let mut server = context.start_server();
    for (bytes, text, word) in cases {
        context.write("file", bytes);
        let lines: Vec<&str> = text.split_inclusive('\n').collect();
        assert_json_includes(
            &server.call_single_item("read_file", json!({"path": "file"})),
            json!({"content": text, "total_lines": 3}),
        );
        assert_eq!(server.collect_content("head", json!({"path": "file", "lines": 1})), lines[0]);
        assert_eq!(server.collect_content("tail", json!({"path": "file", "lines": 1})), lines[2]);
        assert_json_includes(
            &server.call_complete("grep", json!({"pattern": word}))["matches"],
            json!([{"line": 2, "text": lines[1].trim_end()}]),
        );
        assert_json_includes(
            &server.call_complete("search_files", json!({"query": word}))["results"],
            json!([{"line": 2}]),
        );
        assert_json_includes(
            &server.call_single_item("file_info", json!({"path": "file"})),
            json!({"lines": 3, "words": text.split_ascii_whitespace().count()}),
        );
    }
}

#[test]
fn late_legacy_character() {
    let context = TestContext::new();
    context.write(
        "late.log",
        [generate_numbered_lines(20_000).as_bytes(), b"la cr\xe8me br\xfbl\xe9e du caf\xe9\n"].concat(),
    );
    assert_json_includes(
        &context.start_server().call_complete("grep", json!({"pattern": "brûlée"}))["matches"],
        json!([{"line": 20_001}]),
    );
}

#[test]
fn encoding_is_per_file() {
    let padding = generate_numbered_lines(20_000);
    let context = TestContext::new();
    let mut server = context.start_server();
    for (encoding, ending) in [(WINDOWS_1252, "Total £120\n"), (WINDOWS_1251, "Договор аренды склада\nв 120\n")]
    {
        context.write("late.txt", [padding.as_bytes(), &encoding.encode(ending).0].concat());
        let last_line = ending.lines().last().unwrap();
        assert_eq!(server.collect_content("read_file", json!({"path": "late.txt", "start_line": 20_001})), ending);
        assert_eq!(server.collect_content("tail", json!({"path": "late.txt", "lines": 1})).trim_end(), last_line);
        assert_eq!(server.call_complete("grep", json!({"pattern": last_line}))["total"], 1);
        assert_eq!(server.call_single_item("file_info", json!({"path": "late.txt"}))["encoding"], encoding.name());
    }
}

#[test]
fn utf32_is_unsupported() {
    let mut snapshot = Snapshot::new();
    let context = TestContext::with_files(&[("plain.txt", "other")]);
    let mut server = context.start_server();
    for text in ["\u{feff}needle\n", "a needle\n"] {
        for encode in [u32::to_le_bytes, u32::to_be_bytes] {
            context.write("wide.txt", text.chars().map(u32::from).flat_map(encode).collect::<Vec<u8>>());
            for tool in ["read_file", "grep"] {
                server.assert_call_fails(
                    tool,
                    json!({"path": "wide.txt", "pattern": "needle"}),
                    "unsupported",
                    "UTF-32",
                );
            }
            let result = server.call_partial("grep", json!({"pattern": "needle"}));
            snapshot.add_summary(&result);
        }
    }
    assert_snapshot!(snapshot);
}

#[test]
fn line_ranges() {
    let mut snapshot = Snapshot::new();
    let context = TestContext::with_files(&[("ten", &generate_numbered_lines(10)), ("empty", "")]);
    let mut server = context.start_server();
    let cases = [
        (json!({"start_line": 3, "end_line": 4}), "line 3\nline 4\n", 3),
        (json!({"start_line": -2}), "line 9\nline 10\n", 9),
        (json!({"start_line": 10, "end_line": 99}), "line 10\n", 10),
        (json!({"start_line": 2, "end_line": 2, "offset": 5}), "2\n", 2),
    ];
    for (mut arguments, content, start) in cases {
        arguments["path"] = "ten".into();
        assert_json_includes(
            &server.call_single_item("read_file", arguments),
            json!({"content": content, "start_line": start, "total_lines": 10}),
        );
    }
    snapshot.add_summary(&server.call_complete("read_file", json!({"path": "ten", "start_line": 11})));
    server.assert_call_fails(
        "read_file",
        json!({"path": "ten", "start_line": 5, "end_line": 2}),
        "invalid_argument",
        "end_line",
    );
    for tool in ["read_file", "head", "tail", "file_info"] {
        snapshot.add_summary(&server.call_complete(tool, json!({"path": "empty"})));
    }
    assert_snapshot!(snapshot);
}

#[test]
fn paging_inside_long_line() {
    let mut snapshot = Snapshot::new();
    let text = format!("first\n{}\nlast", "é\"語😀\\".repeat(100_000));
    let context = TestContext::with_files(&[("long", &text)]);
    let mut server = context.start_server();
    assert!(server.collect_content("read_file", json!({"path": "long"})) == text);
    for tool in ["head", "tail"] {
        let result = server.call_complete(tool, json!({"path": "long"}));
        assert!(result["next"].is_null() && result.to_string().len() <= 16_000);
        snapshot.add_summary(&result);
    }
    assert_snapshot!(snapshot);
}

#[test]
#[cfg(target_os = "linux")]
fn large_file_ends_are_seeked() {
    let (context, lines) = (TestContext::new(), generate_numbered_lines(100_000));
    context.write("huge.log", &lines);
    let file = std::fs::File::options().write(true).open(context.root.join("huge.log")).unwrap();
    file.write_all_at(lines.as_bytes(), 10_000_000_000).unwrap();
    let mut server = context.start_server();
    assert_eq!(server.collect_content("head", json!({"path": "huge.log"})), generate_numbered_lines(10));
    assert_eq!(server.collect_content("tail", json!({"path": "huge.log", "lines": 1})), "line 100000\n");
    assert_eq!(server.collect_content("read_file", json!({"path": "huge.log", "start_line": -1})), "line 100000\n");
    assert_json_includes(
        &server.call_single_item("read_file", json!({"path": "huge.log"})),
        json!({"start_line": 1, "total_lines": null}),
    );
    assert!(server.client.read_proc_value("io", "rchar") < 5_000_000);
}

#[test]
fn truncated_gzip() {
    let mut snapshot = Snapshot::new();
    let (context, compressed) = (TestContext::new(), compress_gzip(generate_numbered_lines(100_000)));
    context.write("cut.log.gz", &compressed[..compressed.len() / 2]);
    let mut server = context.start_server();
    snapshot.add_summary(&server.call_partial("grep", json!({"pattern": "line"})));
    snapshot.add_error(server.call_failing("tail", json!({"path": "cut.log.gz"}), "unsupported"));
    snapshot.add_error(server.call_failing("file_info", json!({"path": "cut.log.gz"}), "unsupported"));
    assert_snapshot!(snapshot);
}

#[test]
fn file_info_describes_text() {
    let context = TestContext::with_files(&[("abc.txt", "abc"), ("dos.txt", "one two\r\nthree\r\n")]);
    let result = context.start_server().call_complete("file_info", json!({"paths": ["abc.txt", "dos.txt"]}));
    let hash = "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad";
    let dos = json!({"lines": 2, "words": 3, "line_endings": "crlf"});
    assert_json_includes(&result["results"], json!([{"mime": "text/plain", "encoding": "UTF-8", "sha256": hash}, dos]));
}

#[test]
fn table_delimiters() {
    let table = "name,note,price\nAda,\"two\nlines, one comma\",\"1,5\"\nBo,plain,2\n";
    let join_with = |separator| {
        format!(
            "name{separator}note{separator}price\nAda{separator}\"two\nlines\"{separator}1,5\nBo{separator}plain{separator}2,0"
        )
    };
    let variants: [Vec<u8>; 8] = [
        table.into(),
        format!("\u{feff}{}\r\n,,\r\n", table.replace('\n', "\r\n")).into(),
        join_with(';').into(),
        join_with('|').into(),
        encode_utf16(&join_with('\t')),
        format!("sep=;\n{}", join_with(';')).into(),
        format!("Prices in 2026\n\n{table}").into(),
        compress_gzip(table),
    ];
    let context = TestContext::new();
    let mut server = context.start_server();
    for bytes in variants {
        context.write("prices.csv", bytes);
        assert_json_includes(
            &server.call_single_item("file_info", json!({"path": "prices.csv"})),
            json!({"rows": 2, "columns": ["name", "note", "price"]}),
        );
    }
}
