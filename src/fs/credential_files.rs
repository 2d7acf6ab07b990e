//! Recognises files that are credential stores by their first bytes, whatever they are called.
//!
//! A private key inside any other file is redacted instead, so that the rest of that file can be read.

use std::borrow::Cow;

use encoding_rs::{Encoding, UTF_8};
use memchr::memmem;

use super::private::strip_copy_suffixes;
use crate::content::secrets::is_binary_private_key;

/// The longest first line that is checked for the columns of a password export.
const MAX_HEADER_BYTES: usize = 400;

const KEY_FILE_OPENINGS: &[&str] = &[
    "-----BEGIN ",
    "Bag Attributes",
    "PuTTY-User-Key-File",
    "AGE-SECRET-KEY-",
    "# created: ",
    "#\n# 2048 bit OpenVPN",
];
/// Source code and manuals quote the markers too, so in other files a marker alone means nothing.
const KEY_FILE_EXTENSIONS: &[&str] = &[".json", ".pem", ".crt", ".cer", ".ovpn", ".asc"];
const KEY_MARKERS: &[&str] = &[
    " PRIVATE KEY-----",
    " PRIVATE KEY BLOCK-----",
    "PuTTY-User-Key-File",
    "AGE-SECRET-KEY-",
    "BEGIN OpenVPN Static key",
];

/// Pairs of a file's opening, and texts of which it must have one.
const SIGNATURES: &[(&str, &[&str])] = &[
    // WireGuard.
    ("[Interface]", &["\nPrivateKey"]),
    // A kubeconfig as kubectl writes it.
    ("apiVersion: v1\nclusters:", &[" client-key-data: ", " token: ", " password: "]),
    ("apiVersion: v1\nkind: Config\n", &[" client-key-data: ", " token: ", " password: "]),
    // Bitwarden's and KeePass's exports.
    ("{\n  \"encrypted\": false,", &["\"login\": {"]),
    ("<?xml", &["?>\n<KeePassFile>", "?>\r\n<KeePassFile>"]),
    // The access key of an AWS root user.
    ("AWSAccessKeyId=", &["AWSSecretKey="]),
];

/// `head` is the decompressed start of the file called `name`.
pub fn is_credential_file(name: &str, head: &[u8]) -> bool {
    let head = match Encoding::for_bom(head) {
        Some((encoding, bom_length)) if encoding == UTF_8 => Cow::Borrowed(&head[bom_length..]),
        Some((encoding, _)) => Cow::Owned(encoding.decode(head).0.into_owned().into_bytes()),
        None => Cow::Borrowed(head),
    };
    let text = head.trim_ascii_start();
    let has_any = |parts: &[&str]| parts.iter().any(|part| memmem::find(text, part.as_bytes()).is_some());
    let original_name = name.to_ascii_lowercase();
    let original_name = strip_copy_suffixes(&original_name);
    let may_be_key_file = KEY_FILE_OPENINGS.iter().any(|opening| starts_with_lines(text, opening))
        || KEY_FILE_EXTENSIONS.iter().any(|extension| original_name.ends_with(extension));
    is_binary_private_key(&head)
        || may_be_key_file && has_any(KEY_MARKERS)
        || SIGNATURES.iter().any(|(opening, parts)| starts_with_lines(text, opening) && has_any(parts))
        || has_password_columns(text)
}

/// Like `starts_with`, but `\n` in `opening` also matches `\r\n`.
fn starts_with_lines(text: &[u8], opening: &str) -> bool {
    text.iter().copied().filter(|&byte| byte != b'\r').take(opening.len()).eq(opening.bytes())
}

/// Whether the first line is the header of a browser's or password manager's export, or of a cloud access-key file.
fn has_password_columns(text: &[u8]) -> bool {
    const SITE_COLUMNS: &[&str] =
        &["url", "login_uri", "website", "web site", "console sign-in url", "console login link"];
    const SECRET_COLUMNS: &[&str] = &["secret access key", "accesskey secret", "accesskeysecret", "secretkey"];
    let Some(line_end) = memchr::memchr2(b'\n', b'\r', &text[..text.len().min(MAX_HEADER_BYTES)]) else { return false };
    let columns = text[..line_end].split(|byte| b",;\t".contains(byte));
    if columns.clone().nth(1).is_none() {
        return false;
    }
    let has_column = |names: &[&str]| {
        columns.clone().any(|column| {
            let column = column.trim_ascii();
            let unquoted = column.strip_circumfix(b"\"", b"\"").unwrap_or(column);
            names.iter().any(|name| unquoted.eq_ignore_ascii_case(name.as_bytes()))
        })
    };
    has_column(SECRET_COLUMNS) || has_column(&["password", "login_password"]) && has_column(SITE_COLUMNS)
}
