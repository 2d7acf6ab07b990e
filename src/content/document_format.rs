//! The kinds of file whose text comes from a parser.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum DocumentFormat {
    Pdf,
    /// A zip of XML parts: Office Open XML, OpenDocument or EPUB. The parser tells them apart.
    Package,
    /// The container of old Office files, of encrypted new ones and of Outlook messages.
    Compound,
    Rtf,
    Notebook,
    Message,
    Mailbox,
    /// Never detected, since an HTML file is source text unless its Markdown is requested.
    Html,
    IWork,
    Other,
}

impl DocumentFormat {
    /// Whether the file can also be read as it is stored.
    pub fn is_text_based(self) -> bool {
        matches!(self, Self::Rtf | Self::Notebook | Self::Message | Self::Mailbox | Self::Html)
    }
}
