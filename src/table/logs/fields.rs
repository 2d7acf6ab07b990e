//! The named fields of one record, in buffers that the next record reuses.

use std::ops::Range;

use crate::content::secrets::Redaction;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum FieldKind {
    /// Its type is decided from its whole column.
    Untyped,
    Real,
    Boolean,
}

#[derive(Clone, Copy)]
pub(super) struct Field<'a> {
    pub key: &'a str,
    pub value: &'a str,
    pub kind: FieldKind,
}

#[derive(Default)]
pub(super) struct FieldList {
    text: String,
    /// The ranges of each key and value in `text`.
    entries: Vec<(Range<usize>, Range<usize>, FieldKind)>,
    redaction: Redaction,
}

impl FieldList {
    pub fn new(redaction: Redaction) -> Self {
        Self { redaction, ..Self::default() }
    }

    pub fn clear(&mut self) {
        self.text.clear();
        self.entries.clear();
    }

    pub fn len(&self) -> usize {
        self.entries.len()
    }

    pub fn push(&mut self, key: &str, value: &str) {
        self.push_with_kind(key, value, FieldKind::Untyped);
    }

    /// For a value whose escapes were decoded, since they can hide a secret from the redaction of the line.
    pub fn push_decoded(&mut self, key: &str, value: &str) {
        self.push(key, &self.redaction.redact(value));
    }

    pub fn push_with_kind(&mut self, key: &str, value: &str, kind: FieldKind) {
        let key_range = self.append_text(key);
        let value_range = self.append_text(value);
        self.entries.push((key_range, value_range, kind));
    }

    fn append_text(&mut self, text: &str) -> Range<usize> {
        let start = self.text.len();
        self.text.push_str(text);
        start..self.text.len()
    }

    pub fn iter(&self) -> impl Iterator<Item = Field<'_>> {
        self.entries.iter().map(|(key, value, kind)| Field {
            key: &self.text[key.clone()],
            value: &self.text[value.clone()],
            kind: *kind,
        })
    }
}
