//! What came closest to a search that found nothing.

use super::entries::EntryMatches;
use crate::fs::Entry;

pub enum Hint {
    /// The pattern matches if letter case is ignored.
    OtherCase {
        files: Vec<FileLines>,
    },
    AbsentInAnyCase,
    /// One file has the most words of the pattern, in any form.
    ClosestLine {
        path: String,
        words: Vec<String>,
        occurrence_count: u32,
        line: String,
    },
    /// Several files do.
    ClosestFiles {
        paths: Vec<String>,
        words: Vec<String>,
    },
    /// What was sent as a name is in the text of files.
    TextInFiles {
        text: String,
        files: Vec<FileLines>,
    },
    TextAbsent {
        text: String,
        path: String,
    },
    /// What was sent as a pattern matches names.
    MatchingNames(EntryMatches),
    /// The newest file that `modified_after` excludes.
    NewestTooOld(Entry),
}

pub struct FileLines {
    pub path: String,
    pub line_count: usize,
    pub first_line: String,
}

impl Hint {
    /// The line of a file that a summary of this hint quotes.
    pub fn get_quoted_line(&self) -> Option<&str> {
        match self {
            Self::ClosestLine { line, .. } => Some(line),
            Self::TextInFiles { files, .. } if let [FileLines { line_count: 1, first_line, .. }] = &files[..] => {
                Some(first_line)
            }
            _ => None,
        }
    }
}
