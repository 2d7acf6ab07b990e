//! Numbers the footnotes or the endnotes of a Word document.

use crate::content::document::number_format::NumberStyle;

/// The numbering of one kind of note in one section. A restart on each page is ignored, since pages are not laid out.
#[derive(Clone, Copy)]
pub struct NoteFormat {
    pub style: NumberStyle,
    pub start: u32,
    pub restarts_in_section: bool,
}

impl NoteFormat {
    pub const FOOTNOTE_DEFAULT: Self = Self { style: NumberStyle::Decimal, start: 1, restarts_in_section: false };
    pub const ENDNOTE_DEFAULT: Self = Self { style: NumberStyle::LowerRoman, ..Self::FOOTNOTE_DEFAULT };
}

pub struct NoteCounter {
    format: NoteFormat,
    note_count: u32,
}

impl NoteCounter {
    pub fn new(format: NoteFormat) -> Self {
        Self { format, note_count: 0 }
    }

    pub fn start_section(&mut self, format: NoteFormat) {
        self.format = format;
        if format.restarts_in_section {
            self.note_count = 0;
        }
    }

    /// Counts a note and returns its mark. A note with a custom mark is not counted.
    pub fn count_note(&mut self) -> String {
        let number = self.format.start.saturating_add(self.note_count);
        self.note_count += 1;
        self.format.style.format_number(number)
    }
}
