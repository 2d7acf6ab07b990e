//! Turns the name that a document gives an attachment into a path component.

use std::collections::HashMap;

use crate::base::phrase::is_unprintable;

const MAX_STEM_BYTES: usize = 120;
/// A longer suffix is a part of the stem.
const MAX_EXTENSION_BYTES: usize = 16;
const DEFAULT_STEM: &str = "attachment";

/// The names in use in one document.
#[derive(Default)]
pub struct AttachmentNames {
    /// For each case-folded name, the last number that was tried for its duplicates.
    last_numbers: HashMap<String, u64>,
}

impl AttachmentNames {
    /// A duplicate of `a.txt` becomes `a (2).txt`, a form that the private-file rules see through. Takes amortized constant time.
    pub(super) fn allocate(&mut self, requested_name: &str) -> String {
        let sanitized_name = sanitize_name(requested_name);
        let (stem, extension) = split_extension(&sanitized_name);
        let stem = trim_name(&stem[..stem.floor_char_boundary(MAX_STEM_BYTES)]);
        let stem = if stem.is_empty() { DEFAULT_STEM } else { stem };
        let mut name = format!("{stem}{extension}");
        let key = fold_case(&name);
        let mut number = self.last_numbers.get(&key).copied().unwrap_or(1);
        while self.last_numbers.contains_key(&fold_case(&name)) {
            number += 1;
            name = format!("{stem} ({number}){extension}");
        }
        self.last_numbers.insert(fold_case(&name), 1);
        self.last_numbers.insert(key, number);
        name
    }
}

/// The name to request for an attachment that has none, such as `attachment.png` for `image/png`.
pub(super) fn format_default_name(mime_type: &str) -> String {
    let fallback = if mime_type.starts_with("text/") { "txt" } else { "bin" };
    format!("{DEFAULT_STEM}.{}", mime2ext::mime2ext(mime_type).unwrap_or(fallback))
}

/// Replaces what is a separator or a wildcard on any platform.
fn sanitize_name(name: &str) -> String {
    let name = name.split_whitespace().collect::<Vec<_>>().join(" ");
    let is_reserved = |c| is_unprintable(c) || matches!(c, '/' | '\\' | ':' | '*' | '?' | '"' | '<' | '>' | '|');
    trim_name(&name).replace(is_reserved, "_")
}

/// Windows ignores trailing dots and spaces. This also reduces `.` and `..` to nothing.
fn trim_name(name: &str) -> &str {
    name.trim_end_matches(['.', ' '])
}

/// The extension includes its dot.
fn split_extension(name: &str) -> (&str, &str) {
    let dot_index = name.rfind('.').filter(|&index| index > 0 && name.len() - index <= MAX_EXTENSION_BYTES);
    name.split_at(dot_index.unwrap_or(name.len()))
}

fn fold_case(name: &str) -> String {
    name.to_uppercase().to_lowercase()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn name_becomes_one_component() {
        let long_name = format!("{}.pdf", "é".repeat(500));
        let truncated_name = format!("{}.pdf", "é".repeat(60));
        let cases = [
            ("../../notes.txt", ".._.._notes.txt"),
            ("C:\\dir\\a.doc", "C__dir_a.doc"),
            ("..", "attachment"),
            (" . ", "attachment"),
            ("", "attachment"),
            ("a\0b\r\n c\u{202e}.txt. ", "a_b c_.txt"),
            (".env", ".env"),
            (&long_name, &truncated_name),
        ];
        for (name, expected) in cases {
            assert_eq!(AttachmentNames::default().allocate(name), expected);
        }
    }

    #[test]
    fn duplicates_are_numbered_without_regard_to_case() {
        let mut names = AttachmentNames::default();
        let allocated = ["a (2).txt", "a.txt", "A.TXT", "a (3).txt", "a.txt"].map(|name| names.allocate(name));
        assert_eq!(allocated, ["a (2).txt", "a.txt", "A (3).TXT", "a (3) (2).txt", "a (4).txt"]);
    }

    #[test]
    fn numbers_many_duplicates() {
        let mut names = AttachmentNames::default();
        let allocated: Vec<_> = (0..100_000).map(|_| names.allocate("logo.png")).collect();
        assert_eq!(allocated[99_999], "logo (100000).png");
    }

    #[test]
    fn default_name_has_extension_of_mime_type() {
        let names = ["image/png", "text/x-unknown", "application/x-unknown"].map(format_default_name);
        assert_eq!(names, ["attachment.png", "attachment.txt", "attachment.bin"]);
    }
}
