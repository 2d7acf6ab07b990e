//! Collects the inline content of one paragraph, and the asides that are anchored in it.

use super::block::{BULLET, Block};
use super::list::ListMarker;
use crate::content::document::markdown::{InlineText, TextPosition, TextStyle, join_words};

struct Link {
    /// Where its text starts in `Paragraph::plain_text`.
    start_offset: usize,
    target: String,
    style: TextStyle,
}

#[derive(Default)]
pub struct Paragraph {
    marked_text: InlineText,
    /// The document's own text, without marks, link targets and alt text.
    plain_text: String,
    ends_in_word: bool,
    ends_in_space: bool,
    /// True if the next text must not touch the preceding text.
    is_space_pending: bool,
    has_current_text: bool,
    /// A link that has ended. Its target is written before the next text, unless that continues the link.
    pending_link: Option<Link>,
    pub asides: Vec<Block>,
}

impl Paragraph {
    pub fn push_text(&mut self, text: &str, style: TextStyle) {
        for fragment in text.split_inclusive(['☐', '☑', '☒']) {
            match fragment.strip_suffix(['☐', '☑', '☒']) {
                Some(prefix) => {
                    self.push_fragment(prefix, style);
                    self.push_checkbox(!fragment.ends_with('☐'), style);
                }
                None => self.push_fragment(fragment, style),
            }
        }
    }

    fn push_fragment(&mut self, text: &str, style: TextStyle) {
        // A soft hyphen is invisible, and would break a search for its word.
        for fragment in text.split('\u{ad}') {
            self.push_mark(fragment, style);
            self.plain_text.push_str(fragment);
        }
        self.has_current_text |= !style.is_hidden && !style.is_struck_out && !text.trim().is_empty();
    }

    /// Appends text that the document does not contain literally.
    pub fn push_mark(&mut self, text: &str, style: TextStyle) {
        if text.is_empty() {
            return;
        }
        self.write_pending_link();
        let starts_with_separator = text.starts_with(|c: char| c.is_whitespace() || ".,;:!?)".contains(c));
        if std::mem::take(&mut self.is_space_pending) && self.ends_in_word && !starts_with_separator {
            self.marked_text.push(" ", TextStyle { position: TextPosition::Baseline, ..style });
        }
        self.marked_text.push(text, style);
        self.ends_in_space = text.ends_with(' ');
        self.ends_in_word = !text.ends_with(|c: char| c.is_whitespace() || c == '(');
    }

    /// Inserts a space here, unless there is one.
    pub fn separate_words(&mut self) {
        self.is_space_pending = true;
    }

    /// Appends an equation or a form value, apart from the adjacent words.
    pub fn push_value(&mut self, text: &str, style: TextStyle) {
        self.separate_words();
        self.push_fragment(text, TextStyle { position: TextPosition::Baseline, ..style });
        self.separate_words();
    }

    pub fn push_checkbox(&mut self, is_checked: bool, style: TextStyle) {
        self.push_value(if is_checked { "[x]" } else { "[ ]" }, style);
    }

    pub fn push_note_mark(&mut self, mark: &str, style: TextStyle) {
        self.push_mark(&format!("[^{mark}]"), TextStyle { position: TextPosition::Baseline, ..style });
    }

    pub fn push_image(&mut self, alt_text: &str, style: TextStyle) {
        let alt_text = join_words(alt_text);
        self.separate_words();
        if !alt_text.is_empty() {
            self.push_mark(&format!("[Image: {alt_text}]"), TextStyle { position: TextPosition::Baseline, ..style });
            self.separate_words();
        }
    }

    pub fn text_offset(&self) -> usize {
        self.plain_text.len()
    }

    /// Returns the offset for [`Self::end_link`]. Editors split a link, so adjacent ones with one target are merged.
    pub fn start_link(&mut self, target: &str) -> usize {
        let continued_link = self.pending_link.take_if(|link| link.target == target);
        continued_link.map_or(self.text_offset(), |link| link.start_offset)
    }

    /// Makes the text since `start_offset` a link.
    pub fn end_link(&mut self, start_offset: usize, target: &str, style: TextStyle) {
        self.write_pending_link();
        let style = TextStyle { position: TextPosition::Baseline, ..style };
        self.pending_link = Some(Link { start_offset, target: target.into(), style });
    }

    /// Appends the target, unless it is inside the document or equals the text of the link.
    fn write_pending_link(&mut self) {
        let Some(Link { start_offset, target, style }) = self.pending_link.take() else { return };
        let link_text = self.plain_text.get(start_offset..).unwrap_or_default();
        if target.is_empty() || target.starts_with('#') || strip_scheme(link_text) == strip_scheme(&target) {
            return;
        }
        let (was_space_pending, ended_in_space) = (self.is_space_pending, self.ends_in_space);
        self.separate_words();
        self.push_mark(&format!("<{target}>"), style);
        self.is_space_pending = was_space_pending || ended_in_space;
    }

    pub fn ends_in_space(&self) -> bool {
        self.ends_in_space
    }

    pub fn has_text(&self) -> bool {
        !self.plain_text.trim().is_empty()
    }

    /// True if some text is neither hidden nor struck out.
    pub fn has_current_text(&self) -> bool {
        self.has_current_text
    }

    /// The paragraph, if it has text or a number, and then its asides.
    pub fn into_blocks(mut self, heading_level: Option<usize>, marker: Option<ListMarker>) -> Vec<Block> {
        self.write_pending_link();
        let text = self.marked_text.into_string().trim().to_owned();
        let marker = marker.filter(|marker| !marker.text.is_empty());
        let block = match (heading_level, marker) {
            // Tables number their rows with empty paragraphs.
            (_, Some(marker)) if text.is_empty() && marker.text != BULLET => Block::Paragraph(marker.text),
            _ if text.is_empty() => return self.asides,
            (Some(level), Some(marker)) if marker.text != BULLET => {
                Block::Heading { level, text: format!("{} {text}", marker.text) }
            }
            (Some(level), _) => Block::Heading { level, text },
            (None, Some(marker)) => Block::ListItem { depth: marker.depth, marker: marker.text, text },
            (None, None) => Block::Paragraph(text),
        };
        std::iter::once(block).chain(self.asides).collect()
    }
}

fn strip_scheme(url: &str) -> &str {
    let url = url.trim().trim_end_matches('/');
    ["https://", "http://", "mailto:"].iter().find_map(|scheme| url.strip_prefix(scheme)).unwrap_or(url)
}
