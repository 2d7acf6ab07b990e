//! The kinds of HTML input, which differ in what is selected and in how it is written.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    /// The main content, with absolute links.
    WebPage,
    /// As `WebPage`, except that a relative link stays relative unless the page has an absolute `<base href>`.
    SavedPage,
    /// All visible content, marked like the text of other documents. Relative links are reduced to their text.
    Document {
        /// Is added to the level of each heading.
        heading_offset: usize,
    },
}

impl Mode {
    pub fn is_document(self) -> bool {
        matches!(self, Self::Document { .. })
    }
}
