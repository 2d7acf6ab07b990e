//! Names as text and back. Bytes that are not UTF-8 are written `\xNN`, in a way that can always be undone.

use std::borrow::Cow;
use std::ffi::OsStr;
use std::path::PathBuf;

use crate::base::phrase::escape_bytes;

pub fn escape_name(name: &OsStr) -> Cow<'_, str> {
    match name.to_str() {
        Some(name) if cfg!(windows) || !name.contains('\\') => return name.into(),
        _ => {}
    }
    let mut display_path = String::new();
    for chunk in name.as_encoded_bytes().utf8_chunks() {
        let valid = chunk.valid();
        for (index, c) in valid.char_indices() {
            match parse_escaped_byte(&valid.as_bytes()[index..]) {
                Some(_) => escape_bytes(b"\\", &mut display_path),
                None => display_path.push(c),
            }
        }
        escape_bytes(chunk.invalid(), &mut display_path);
    }
    display_path.into()
}

/// For matching, where nothing has to be undone. `to_string_lossy` alone is several times slower.
pub fn to_lossy_str(name: &OsStr) -> Cow<'_, str> {
    name.to_str().map_or_else(|| name.to_string_lossy(), Into::into)
}

/// A path for matching. On Windows it gets forward slashes, and loses the `\\?\` that real paths and links may have.
pub fn with_forward_slashes(path: &OsStr) -> Cow<'_, str> {
    let path = to_lossy_str(path);
    if !cfg!(windows) {
        return path;
    }
    let path = path.replace('\\', "/");
    match path.strip_prefix("//?/") {
        Some(rest) => rest.strip_prefix("UNC/").map_or_else(|| rest.into(), |share| format!("//{share}")).into(),
        None => path.into(),
    }
}

fn parse_escaped_byte(bytes: &[u8]) -> Option<u8> {
    let digit = |byte: u8| char::from(byte).to_digit(16);
    let [b'\\', b'x', high, low, ..] = *bytes else { return None };
    Some((digit(high)? * 16 + digit(low)?) as u8)
}

/// The path that `display_path` stands for, if it has escapes in it.
#[cfg(unix)]
pub fn unescape_path(display_path: &str) -> Option<PathBuf> {
    let (mut rest, mut bytes) = (display_path.as_bytes(), Vec::new());
    while let Some(&first) = rest.first() {
        let (byte, width) = parse_escaped_byte(rest).map_or((first, 1), |byte| (byte, 4));
        bytes.push(byte);
        rest = &rest[width..];
    }
    (bytes.len() < display_path.len())
        .then(|| <std::ffi::OsString as std::os::unix::ffi::OsStringExt>::from_vec(bytes).into())
}

/// On Windows a backslash always separates names.
#[cfg(not(unix))]
pub fn unescape_path(_shown: &str) -> Option<PathBuf> {
    None
}

/// The path of `name` in the directory shown as `directory`.
pub fn join_display_path(directory: &str, name: &OsStr) -> String {
    let name = escape_name(name);
    match directory {
        // Standing alone, these would be read as something other than a name.
        "." if matches!(&*name, "~" | "null" | "file:") || name.starts_with("[\"") || name.starts_with("['") => {
            format!("./{name}")
        }
        "." => name.into(),
        _ if directory.ends_with(std::path::is_separator) => [directory, &name].concat(),
        _ => [directory, std::path::MAIN_SEPARATOR_STR, &name].concat(),
    }
}
