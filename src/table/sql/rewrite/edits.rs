//! Changes to SQL text.

use std::ops::Range;

use crate::base::phrase::truncate_chars;

/// Pairs of a byte range, mostly empty, and the text to put there. Outer ranges must be wrapped before inner ones.
#[derive(Default)]
pub struct Edits {
    prefixes: Vec<(Range<usize>, String)>,
    suffixes: Vec<(Range<usize>, String)>,
}

impl Edits {
    pub fn insert_before(&mut self, offset: usize, text: impl Into<String>) {
        self.prefixes.push((offset..offset, text.into()));
    }

    pub fn insert_after(&mut self, offset: usize, text: impl Into<String>) {
        self.suffixes.push((offset..offset, text.into()));
    }

    /// Drops any insertion inside `span`.
    pub fn replace(&mut self, span: Range<usize>, text: impl Into<String>) {
        self.prefixes.push((span, text.into()));
    }

    /// Turns the expression at `span` into `function(expression, 'expression')`. The second argument is for errors.
    pub fn wrap_in_guard(&mut self, sql: &str, span: Range<usize>, function: &str) {
        let label = truncate_chars(&sql[span.clone()], 80).replace('\'', "''");
        self.insert_before(span.start, format!(" {function}("));
        self.insert_after(span.end, format!(", '{label}')"));
    }

    pub fn apply(self, sql: &str) -> String {
        let mut insertions: Vec<_> = self.suffixes.into_iter().rev().chain(self.prefixes).collect();
        insertions.sort_by_key(|(span, _)| span.start);
        let (mut output, mut copied_end) = (String::new(), 0);
        for (span, text) in insertions {
            if span.start >= copied_end {
                output.extend([&sql[copied_end..span.start], &text]);
                copied_end = span.end;
            }
        }
        output + &sql[copied_end..]
    }
}
