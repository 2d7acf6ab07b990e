//! Builds the text block, such that a name or a page cannot pass itself off as one of Lookout's own lines.

use crate::base::phrase::{escape_to_one_line, truncate_bytes};

#[derive(Default)]
pub struct TextWriter {
    output: String,
    /// A longer line is truncated.
    max_line_bytes: Option<usize>,
}

impl TextWriter {
    pub(super) fn new(max_line_bytes: Option<usize>) -> Self {
        Self { output: String::new(), max_line_bytes }
    }

    /// Adds exactly one line, whatever `line` holds.
    pub fn write_line(&mut self, line: impl AsRef<str>) {
        if !self.output.is_empty() {
            self.output.push('\n');
        }
        self.output
            .push_str(&truncate_bytes(&escape_to_one_line(line.as_ref()), self.max_line_bytes.unwrap_or(usize::MAX)));
    }

    /// Adds one line of a list.
    pub fn write_item(&mut self, line: impl AsRef<str>) {
        self.write_line(format!("- {}", line.as_ref()));
    }

    /// Adds foreign text unchanged, inside a fence that it cannot close.
    pub fn write_block(&mut self, content: &str) {
        if content.is_empty() {
            return;
        }
        let longest_run = content.as_bytes().split(|&byte| byte != b'`').map(<[u8]>::len).max().unwrap_or(0);
        let fence = "`".repeat(longest_run.max(2) + 1);
        self.write_line("");
        self.output.extend([&fence, "\n", content.strip_suffix('\n').unwrap_or(content), "\n", &fence]);
    }

    pub fn into_string(self) -> String {
        self.output
    }
}
