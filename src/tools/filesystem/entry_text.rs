//! Entries and their counts, in words.

use crate::base::phrase::{format_count, join_with_and};
use crate::base::size::format_exact_size;
use crate::fs::{Entry, EntryCounts, EntryKind};

pub fn get_noun(kind: EntryKind) -> &'static str {
    match kind {
        EntryKind::File => "file",
        EntryKind::Directory => "folder",
        EntryKind::Symlink => "link",
        EntryKind::Other => "special file",
    }
}

/// "5 folders and 1 file".
pub fn format_counts(counts: EntryCounts) -> String {
    format_counts_of_kinds_in(counts, counts)
}

/// The same, but folders and files are named even if there are none.
pub fn format_counts_with_zeros(counts: EntryCounts) -> String {
    format_counts_of_kinds_in(counts, EntryCounts { files: 1, directories: 1, ..counts })
}

/// Names only the kinds of which `selection` has some.
pub fn format_counts_of_kinds_in(counts: EntryCounts, selection: EntryCounts) -> String {
    let kinds = [EntryKind::Directory, EntryKind::File, EntryKind::Symlink, EntryKind::Other];
    let selected = kinds.into_iter().filter(|&kind| selection.get_count(kind) > 0);
    join_with_and(selected.map(|kind| format_count(counts.get_count(kind), get_noun(kind))))
}

/// One line of a listing.
pub fn format_entry_line(entry: &Entry) -> String {
    let properties =
        [Some(get_noun(entry.kind).to_owned()), entry.size.map(format_exact_size), entry.modified_iso.clone()];
    format!("{}: {}", entry.path, properties.into_iter().flatten().collect::<Vec<_>>().join(", "))
}

/// A sentence on the kind, size and age of one entry. Small models echo a result that opens with a bare name.
pub fn describe_entry(label: &str, entry: &Entry) -> String {
    match (entry.kind, entry.size, &entry.modified_iso) {
        (EntryKind::File, Some(size), Some(time)) => {
            format!("The file {label} has {}, and was last modified {time}.", format_exact_size(size))
        }
        _ => format!("{label} is {}.", describe_properties(entry.kind, entry, "")),
    }
}

/// "a folder of 5 bytes{contents}, last modified …".
pub fn describe_properties(kind: EntryKind, entry: &Entry, contents: &str) -> String {
    let size = entry.size.map(|size| format!(" of {}", format_exact_size(size))).unwrap_or_default();
    let modified = entry.modified_iso.as_ref().map(|time| format!(", last modified {time}")).unwrap_or_default();
    format!("a {}{size}{contents}{modified}", get_noun(kind))
}
