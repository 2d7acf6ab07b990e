use super::*;

/// A multipart entity, of which each of `parts` has its header.
fn format_multipart(subtype: &str, parts: &[&str]) -> String {
    let parts: String = parts.iter().map(|part| format!("--{subtype}\n{part}\n")).collect();
    format!("Content-Type: multipart/{subtype}; boundary={subtype}\n\n{parts}--{subtype}--\n")
}

fn parse_body(source: impl AsRef<[u8]>) -> String {
    let text = parse_message(source.as_ref()).unwrap().text;
    text.strip_prefix("# (no subject)\n").unwrap().trim().into()
}

#[test]
fn decodes_header_and_body() {
    let source = "Received: by host\r\nSubject: =?UTF-8?Q?B=C3=BCro?=\r\n lease\r\nMessage-ID: <1@example.com>\r\n\
        From: =?ISO-8859-1?Q?J=F6rg?= <j@example.com>\r\nTo: a@example.com,\r\n\tb@example.com\r\nTo: c@example.com\r\n\
        Cc: d@example.com\r\nBcc: e@example.com\r\nReply-To: f@example.com\r\nDate: Tue, 2 Jan 2024 03:04:05 +0100\r\n\
        Content-Type: text/plain; charset=koi8-r\r\nContent-Transfer-Encoding: base64\r\n\r\n5ME=\r\n";
    let expected = "# Büro lease\n\nFrom: Jörg <j@example.com>\nTo: a@example.com, b@example.com, c@example.com\n\
        Cc: d@example.com\nBcc: e@example.com\nReply-To: f@example.com\nDate: 2024-01-02T03:04:05+01:00\n\
        Message-ID: <1@example.com>\n\nДа\n";
    assert_eq!(parse_message(source.as_bytes()).unwrap().text, expected);
}

#[test]
fn detects_undeclared_encoding() {
    assert_eq!(parse_message(b"Subject: caf\xe9\n\nd\xe9j\xe0 vu").unwrap().text, "# café\n\ndéjà vu\n");
    assert_eq!(parse_body("Content-Type: text/plain; charset=us-ascii\n\ncafé"), "café");
    assert_eq!(parse_body("Content-Type: text/plain; charset=gb2312\n\n仓库的租赁合同"), "仓库的租赁合同");
    assert_eq!(parse_message(b"Subject: =?iso-8859-1?Q?B\xfcro?=\n\n").unwrap().text, "# Büro\n");
}

#[test]
fn decodes_uuencoded_file_with_8_bit_name() {
    let source = b"Content-Disposition: attachment; filename=\"Fr\xf6sche.bin\"\n\
        Content-Transfer-Encoding: x-uuencode\n\nbegin 644 a\r\n%0V%T\r\n#0V%T\r\n`\r\nend\r\n";
    let attachment = &parse_message(source).unwrap().attachments[0];
    assert_eq!((attachment.name.as_str(), attachment.bytes.as_slice()), ("Frösche.bin", &b"Cat\0\0Cat"[..]));
}

#[test]
fn selects_plain_alternative_unless_it_is_a_stub() {
    let html = "Content-Type: text/html\n\n<h1>Bill</h1><p>Your rent of <b>319</b> is due on Monday.";
    let converted = "## Bill\n\nYour rent of 319 is due on Monday.";
    let cases = [
        ("Your rent of *319* is due on Monday.", "Your rent of *319* is due on Monday."),
        (" ", converted),
        ("View it online: https://example.com/a/b/c/d/e/f/g/h", converted),
        ("This message can only be shown by a program that has support for HTML, so please use one.", converted),
    ];
    for (plain_text, expected) in cases {
        assert_eq!(parse_body(format_multipart("alternative", &[&format!("\n{plain_text}"), html])), expected);
    }
    let picture = "Content-Type: text/html\n\n<img alt=Logo src=cid:1>";
    assert_eq!(parse_body(format_multipart("alternative", &["\nRent is due.", picture])), "Rent is due.");
}

#[test]
fn joins_flowed_lines() {
    let body = "> notice \n> period \n>> older\n From here \non \n-- \nAnn";
    let text = parse_body(format!("Content-Type: text/plain; format=flowed\n\n{body}"));
    assert_eq!(text, "> notice period\n>> older\nFrom here on\n--\nAnn");
    assert_eq!(parse_body("Content-Type: text/plain; format=Flowed; DelSp=yes\n\nware \nhouse"), "warehouse");
    assert_eq!(parse_body("Content-Type: text/plain\n\nware \nhouse"), "ware\nhouse");
}

#[test]
fn lists_attachments_of_every_alternative() {
    let image = "Content-Type: image/png; name=logo.png\nContent-Transfer-Encoding: base64\n\nAAEC";
    let related = format_multipart("related", &["Content-Type: text/html\n\nHello", image]);
    let parts = [
        &format_multipart("alternative", &["\nHello", &related]),
        "Content-Disposition: attachment; filename*=UTF-8''..%2FB%C3%BCro.txt\nContent-Type: text/plain\n\nnotes",
        "Content-Type: application/pdf\n\n%PDF",
        "Content-Type: message/rfc822\n\nSubject: Re: Rent\n\nInner",
        "\nList footer",
    ];
    let document = parse_message(format_multipart("mixed", &parts).as_bytes()).unwrap();
    let expected = "# (no subject)\n\nHello\n\nList footer\n\n> [Attachment] logo.png (image/png, 3 bytes)\n\n\
        > [Attachment] .._Büro.txt (text/plain, 5 bytes)\n\n\
        > [Attachment] attachment.pdf (application/pdf, 4 bytes)\n\n\
        > [Attachment] Re_ Rent.eml (message/rfc822, 24 bytes)\n";
    assert_eq!(document.text, expected);
    assert_eq!(document.attachments[0].bytes, [0, 1, 2]);
    assert_eq!(parse_message(&document.attachments[3].bytes).unwrap().text, "# Re: Rent\n\nInner\n");
    assert_eq!(document.omissions, []);
}

#[test]
fn unread_part_is_an_omission() {
    let pgp_parts = ["Content-Type: application/pgp-encrypted\n\nVersion: 1", "Content-Type: a/b; name=text.asc\n\nx"];
    let cases = [
        (&*format_multipart("encrypted", &pgp_parts), "text.asc"),
        ("Content-Type: application/pkcs7-mime; name=smime.p7m\n\nx", "smime.p7m"),
        ("Content-Type: application/ms-tnef; name=winmail.dat\n\nx", "winmail.dat"),
        ("Content-Type: text/plain; charset=iso-2022-kr\n\nx", "text in the charset iso-2022-kr"),
        ("Content-Type: image/png; name=a.png\nX-Apple-Content-Length: 90\n\n", "a.png"),
        ("To: a\n\n-----BEGIN PGP MESSAGE-----\nx\n-----END PGP MESSAGE-----", "PGP message"),
    ];
    for (source, name) in cases {
        let omissions = parse_message(source.as_bytes()).unwrap().omissions;
        let kinds: Vec<_> = omissions.into_iter().map(|omission| omission.kind).collect();
        assert_eq!(kinds, [OmissionKind::EmbeddedPart { name: name.into() }]);
    }
}

#[test]
fn keeps_text_of_malformed_message() {
    assert_eq!(parse_body("Content-Type: multipart/mixed; boundary=b\n\nNo boundary here"), "No boundary here");
    assert_eq!(parse_body("X-Mailer: a\nNo blank line\n\nRest"), "No blank line\n\nRest");
    assert_eq!(parse_body(format_multipart("mixed", &["Content-Type: text/plain\nText\n"])), "Text");
    assert_eq!(parse_body("No header at all"), "No header at all");
}

#[test]
fn exceeded_limit_is_an_omission() {
    let nested: String =
        (0..100).map(|depth| format!("Content-Type: multipart/mixed; boundary=b{depth}x\n\n--b{depth}x\n")).collect();
    for source in [nested, format!("Content-Type: text/html\n\n{}", "<span>".repeat(4000))] {
        assert!(matches!(parse_message(source.as_bytes()).unwrap().omissions[0].kind, OmissionKind::Damaged { .. }));
    }
}

#[test]
fn strips_envelope() {
    for source in [
        "17        \nSubject: A\n\nBody\n<?xml?><plist/>",
        "From a@example.com Tue Jan  2 03:04:05 2024\nSubject: A\n\nBody",
    ] {
        assert_eq!(parse_message(source.as_bytes()).unwrap().text, "# A\n\nBody\n");
    }
}

#[test]
fn splits_mailbox() {
    let separator = "From a@example.com Tue Jan  2 03:04:05 2024";
    let file = "Content-Type: image/png; name=a.png\n\nx";
    let source = format!(
        "{separator}\nSubject: One\n\n>From here\n>>From there\n\nFrom 10:30 on\nNote: open\n\n\
        {separator}\nSubject: Two\n{file}\nFrom \nSubject: Three\n{file}\n"
    );
    let expected = "# One\n\nFrom here\n>From there\n\nFrom 10:30 on\nNote: open\n\n\
        # Two\n\n> [Attachment] a.png (image/png, 2 bytes)\n\n# Three\n\n> [Attachment] a (2).png (image/png, 2 bytes)\n";
    assert_eq!(parse_mailbox(source.as_bytes()).unwrap().text, expected);
}

#[test]
fn splits_before_message_without_header() {
    let source =
        format!("From a\n{}From b Tue Jan  2 03:04:05 2024\nSecond\n", format_multipart("mixed", &["\nFirst"]));
    assert_eq!(parse_mailbox(source.as_bytes()).unwrap().text, "# (no subject)\n\nFirst\n\n# (no subject)\n\nSecond\n");
}

#[test]
fn detects_mail_by_content() {
    let messages = [
        "Return-Path: <a@example.com>\nReceived: from a\n\tby b\nDKIM-Signa",
        "From: a@example.com\r\nMessage-Id: <1@example.com>\r\n\r\nText",
        "MIME-Version: 1.0\nFrom: a@example.com\nTo: b@example.com\n\nText",
        "900       \nFrom: <Saved by Blink>\nContent-Type: multipart/related;\n\tboundary=b\n\n",
    ];
    for head in messages.map(str::as_bytes) {
        assert_eq!((is_message(head), is_mailbox(head)), (true, false));
    }
    let mailbox = b"From - Tue Jan  2 03:04:05 2024\r\nX-Mozilla-Status: 0001\r\nFrom: a@example.com\r\n\r\n";
    assert_eq!((is_message(mailbox), is_mailbox(mailbox)), (false, true));
}

#[test]
fn similar_formats_are_not_mail() {
    let heads = [
        "From 1a2b3c Mon Sep 17 00:00:00 2001\nFrom: A <a@example.com>\nMessage-Id: <1@example.com>\n\n",
        "From: A <a@example.com>\nSubject: Fix\nMIME-Version: 1.0\nContent-Type: text/plain\n\nText",
        "From: A <a@example.com>\nMessage-Id: <1@example.com>\n\nFix\n---\n--- a/b\n+++ b/b\n",
        "HTTP/1.1 200 OK\r\nDate: Tue, 2 Jan 2024 03:04:05 GMT\r\nMIME-Version: 1.0\r\n\r\n",
        "Metadata-Version: 2.1\nName: a\nAuthor-email: a@example.com\n\nFrom: a\nMessage-ID: b\n",
        "Package: a\nMaintainer: A <a@example.com>\nDescription: b\n c\n",
        "msgid \"\"\nmsgstr \"\"\n\"MIME-Version: 1.0\\n\"\n",
        "from: a@example.com\nmessage-id: 1\n",
        "From: Ann\nTo: Bo\nReceived: 2 January\nSubject: Memo\n\nText",
        "From here\nNote: open\n",
        "",
    ];
    for head in heads {
        assert!(!is_message(head.as_bytes()) && !is_mailbox(head.as_bytes()), "{head}");
    }
}
