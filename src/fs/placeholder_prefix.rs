//! Absolute paths that consist of a placeholder and a relative path. They are recognised by their text alone.

use std::path::Path;

const PLACEHOLDERS: [&str; 6] =
    ["/home/user", "/home/username", "/Users/user", "/Users/username", "/home/your_username", "/path/to"];

/// The part of `input` after a placeholder prefix. The real `home` is never a placeholder.
pub fn strip_placeholder_prefix<'a>(input: &'a str, home: Option<&Path>) -> Option<&'a str> {
    let mut placeholders = PLACEHOLDERS.into_iter().filter(|&placeholder| home != Some(Path::new(placeholder)));
    let rest = placeholders.find_map(|placeholder| input.strip_prefix(placeholder)?.strip_prefix('/'));
    rest.filter(|rest| !rest.is_empty() && !rest.starts_with('/'))
}
