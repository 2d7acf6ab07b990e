//! What the text of a document leaves out. The message is a noun phrase that follows "apart from".

use std::fmt;

use super::document::{DocumentError, Omission, OmissionKind};
use crate::base::phrase::{format_count, join_truncated, quote, select_plural};
use crate::base::{Error, ErrorCode};

/// How many kinds of omission, and how many pages or names of one kind, are listed.
const MAX_LISTED_ITEMS: usize = 6;

#[derive(Debug, thiserror::Error)]
pub enum DocumentOmissions {
    /// `page_noun` is "page" or "slide".
    Parts { omissions: Vec<Omission>, page_noun: &'static str },
    /// The parser of a text-based format failed, so the file is read as it is stored.
    Undecoded(#[source] DocumentError),
}

impl DocumentOmissions {
    /// The first page that can be seen only as an image.
    pub fn find_unreadable_page(&self) -> Option<usize> {
        let Self::Parts { omissions, .. } = self else { return None };
        let is_visible =
            |kind: &OmissionKind| matches!(kind, OmissionKind::ScannedPage | OmissionKind::UndecodableText);
        omissions.iter().find(|omission| is_visible(&omission.kind))?.page
    }
}

impl fmt::Display for DocumentOmissions {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (omissions, page_noun) = match self {
            Self::Parts { omissions, page_noun } => (omissions, page_noun),
            Self::Undecoded(cause) => {
                return write!(formatter, "any encoded text in it (it was read as plain text, because {cause})");
            }
        };
        let mut groups: Vec<Vec<&Omission>> = Vec::new();
        for omission in omissions {
            let kind = std::mem::discriminant(&omission.kind);
            match groups.iter_mut().find(|group| std::mem::discriminant(&group[0].kind) == kind) {
                Some(group) => group.push(omission),
                None => groups.push(vec![omission]),
            }
        }
        let phrases = groups.iter().map(|group| describe_group(group, page_noun));
        formatter.write_str(&join_truncated(phrases, MAX_LISTED_ITEMS, groups.len()))
    }
}

/// `group` has omissions of one kind.
fn describe_group(group: &[&Omission], page_noun: &str) -> String {
    let mut page_numbers: Vec<usize> = group.iter().filter_map(|omission| omission.page).collect();
    page_numbers.dedup();
    let plural = select_plural(page_numbers.len(), "", "s");
    let pages = format!("{page_noun}{plural} {}", format_page_ranges(&page_numbers));
    let location = if page_numbers.is_empty() { String::new() } else { format!(" on {pages}") };
    let names: Vec<String> = group.iter().filter_map(|omission| get_part_name(&omission.kind).map(quote)).collect();
    let parts = format!("{} {}", select_plural(names.len(), "part", "parts"), join_names(&names));
    match &group[0].kind {
        OmissionKind::ScannedPage => {
            format!("{pages} ({}, whose text is not read)", select_plural(page_numbers.len(), "a picture", "pictures"))
        }
        OmissionKind::UndecodableText => format!("some text{location} whose font has no Unicode mapping"),
        OmissionKind::Damaged { .. } if names.is_empty() => format!("damaged content{location}"),
        OmissionKind::Damaged { .. } => format!("its damaged {parts}{location}"),
        OmissionKind::XfaForm => "its XFA form, for which the pages are only a placeholder".into(),
        OmissionKind::EmbeddedPart { .. } => format!("its embedded {parts}{location}"),
        OmissionKind::ImagesOnly => "its images (it holds only images, and no text)".into(),
        OmissionKind::MissingFormulaValues { .. } => {
            let count: u64 = group.iter().map(|omission| count_formulas(&omission.kind)).sum();
            format!("the values of {}, which the file does not store", format_count(count, "formula"))
        }
    }
}

fn get_part_name(kind: &OmissionKind) -> Option<&str> {
    match kind {
        OmissionKind::Damaged { name } => name.as_deref(),
        OmissionKind::EmbeddedPart { name } => Some(name),
        _ => None,
    }
}

fn count_formulas(kind: &OmissionKind) -> u64 {
    if let OmissionKind::MissingFormulaValues { count } = kind { *count } else { 0 }
}

fn join_names(names: &[String]) -> String {
    join_truncated(names, MAX_LISTED_ITEMS, names.len())
}

/// "1, 4 to 9 and 12". Any that are left out are counted as pages.
fn format_page_ranges(pages: &[usize]) -> String {
    let (mut ranges, mut listed_count) = (Vec::new(), 0);
    for run in pages.chunk_by(|page, next| page + 1 == *next).take(MAX_LISTED_ITEMS) {
        match run {
            [first, _, .., last] => ranges.push(format!("{first} to {last}")),
            _ => ranges.extend(run.iter().map(usize::to_string)),
        }
        listed_count += run.len();
    }
    join_truncated(&ranges, ranges.len(), ranges.len() + pages.len() - listed_count)
}

impl From<DocumentOmissions> for Error {
    fn from(omissions: DocumentOmissions) -> Self {
        Self::from_source(ErrorCode::Incomplete, omissions)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn groups_by_kind_and_joins_page_ranges() {
        let scanned = [1, 4, 5, 6, 8, 9].map(|page| Omission { kind: OmissionKind::ScannedPage, page: Some(page) });
        let embedded = Omission { kind: OmissionKind::EmbeddedPart { name: "a.bin".into() }, page: Some(2) };
        let omissions = DocumentOmissions::Parts { omissions: [&scanned[..], &[embedded]].concat(), page_noun: "page" };
        assert_eq!(
            omissions.to_string(),
            "pages 1, 4 to 6, 8 and 9 (pictures, whose text is not read) and its embedded part \"a.bin\" on page 2"
        );
        assert_eq!(format_page_ranges(&[1, 3, 5, 7, 9, 11, 13, 14, 15]), "1, 3, 5, 7, 9, 11 and 3 more");
    }
}
