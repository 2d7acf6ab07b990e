//! The sentences of hints.

use super::entry_text::format_counts;
use crate::base::phrase::{format_count, join_truncated, join_with_and, quote};
use crate::hints::{EntryMatches, FileLength, FileLines, Hint};
use crate::tool_api::FileText;

const MAX_NAMED_FILES: usize = 3;

/// The sentences, each with a leading space.
pub fn format_hints(hints: &[Hint]) -> String {
    hints.iter().map(|hint| format!(" {}", format_hint(hint))).collect()
}

/// The line of a file that the sentences quote.
pub fn get_snippet(hints: &[Hint]) -> Option<FileText> {
    hints.iter().find_map(Hint::get_quoted_line).map(|line| FileText(line.into()))
}

fn format_hint(hint: &Hint) -> String {
    let join_words = |words: &[String]| join_with_and(words.iter().map(|word| quote(word)));
    match hint {
        Hint::OtherCase { files } => format!("Ignoring case, it is in {}.", format_file_lines(files)),
        Hint::AbsentInAnyCase => "Ignoring case, it is on no line either.".into(),
        Hint::ClosestLine { path, words, occurrence_count, line } => {
            let times = format_count(*occurrence_count, "time");
            let frequency = if words.len() == 1 { format!(", in any form, {times},") } else { String::new() };
            format!(
                "The closest text is in {path}, which has {}{frequency} and says {}.",
                join_words(words),
                quote(line)
            )
        }
        Hint::ClosestFiles { paths, words } => {
            let paths = join_truncated(paths, MAX_NAMED_FILES, paths.len());
            format!("The closest text is in {paths}, which have {}.", join_words(words))
        }
        Hint::TextInFiles { text, files } => match hint.get_quoted_line() {
            Some(line) => format!(
                "As text, {} is in {}, on a single line, which says {}.",
                quote(text),
                files[0].path,
                quote(line)
            ),
            None => format!("As text, {} is in {}.", quote(text), format_file_lines(files)),
        },
        Hint::TextAbsent { text, path } => format!("No line of {path} contains {}.", quote(text)),
        Hint::MatchingNames(matches) => format!("By name, it matches {}.", format_entry_matches(matches)),
        Hint::NewestTooOld(entry) => {
            let time = entry.modified_iso.as_deref().unwrap_or("at an unknown time");
            format!("Of the older ones, the newest is {}, modified {time}.", entry.path)
        }
    }
}

/// Not "on 1 line of a.txt", which small models read as a line number.
fn format_file_lines(files: &[FileLines]) -> String {
    let counts = files.iter().map(|file| format!("{} ({})", file.path, format_count(file.line_count, "matching line")));
    join_truncated(counts, MAX_NAMED_FILES, files.len())
}

/// "2 files (a/x.py and b/y.py)".
pub fn format_entry_matches(EntryMatches { counts, paths }: &EntryMatches) -> String {
    format!("{} ({})", format_counts(*counts), join_truncated(paths, paths.len(), counts.total))
}

pub fn format_file_length(length: FileLength) -> String {
    match length {
        FileLength::Lines(count) => format_count(count, "line"),
        FileLength::DataRows(count) => format!("{} below its header", format_count(count, "data row")),
    }
}
