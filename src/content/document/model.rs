//! The text of a document, with its pages, sheets and attachments, and what the text leaves out.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::attachment_names::AttachmentNames;
use super::error::{DocumentError, Result};

pub(super) const MAX_TEXT_BYTES: usize = 200_000_000;
/// Of a longer name only the end is kept.
const MAX_ORIGINAL_NAME_BYTES: usize = 1000;

#[derive(Default, Serialize, Deserialize)]
pub struct Document {
    #[serde(skip)]
    pub text: String,
    /// The line on which each page or slide starts, counted from 1. Every page has at least one line.
    pub page_starts: Vec<u64>,
    /// The number of pages in the file, if only the first of them were parsed.
    pub total_page_count: Option<usize>,
    pub sheets: Vec<Sheet>,
    pub attachments: Vec<Attachment>,
    /// Whether this is a message or a mailbox, whose attachments are not part of its own content.
    pub is_mail: bool,
    /// The state of [`Self::add_attachment`].
    #[serde(skip)]
    pub attachment_names: AttachmentNames,
    pub omissions: Vec<Omission>,
    /// Why there is no text.
    pub error: Option<DocumentError>,
}

#[derive(Clone, Serialize, Deserialize, JsonSchema)]
pub struct Sheet {
    /// The name of the sheet.
    pub name: String,
    /// Data rows below the header.
    pub rows: u64,
    /// The names in the header row.
    pub columns: Vec<String>,
    /// True if the last of the rows is labelled as a total.
    pub ends_in_total: Option<bool>,
}

/// A file inside a document, which is read as the path `document/name`.
#[derive(Serialize, Deserialize)]
pub struct Attachment {
    /// One path component, unique in its document even without regard to letter case.
    pub name: String,
    /// The name that the document gives it, which can be a path. The private-file rules apply to both.
    pub original_name: String,
    #[serde(skip)]
    pub bytes: Vec<u8>,
}

/// Content that the text does not have. It makes a result partial.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Omission {
    pub kind: OmissionKind,
    /// The page or slide, counted from 1. `None` if it concerns the whole document, or the format has no pages.
    pub page: Option<usize>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum OmissionKind {
    /// The page is a picture. It has no text, or only a stamp such as a page number.
    ScannedPage,
    /// A font on the page has no mapping to Unicode.
    UndecodableText,
    /// The page or part could not be parsed. `name` is that of a part.
    Damaged { name: Option<String> },
    /// The content is in an XFA form, and the pages are only a placeholder.
    XfaForm,
    /// An embedded object or file is not read.
    EmbeddedPart { name: String },
    /// The document has pictures and no text.
    ImagesOnly,
    /// The file stores no value for this many formulas.
    MissingFormulaValues { count: u64 },
}

impl From<DocumentError> for Document {
    fn from(error: DocumentError) -> Self {
        Self { error: Some(error), ..Self::default() }
    }
}

impl Document {
    /// Returns the name that the attachment got: `name`, made safe as a path component and unique in this document.
    pub fn add_attachment(&mut self, name: &str, bytes: Vec<u8>) -> String {
        let original_name = name[name.ceil_char_boundary(name.len().saturating_sub(MAX_ORIGINAL_NAME_BYTES))..].into();
        let name = self.attachment_names.allocate(name);
        self.attachments.push(Attachment { name: name.clone(), original_name, bytes });
        name
    }

    pub fn get_page_number(&self, line: u64) -> Option<usize> {
        Some(self.page_starts.partition_point(|&start| start <= line)).filter(|&page| page > 0)
    }
}

pub(super) fn check_text_length(text: &str) -> Result<()> {
    check_byte_count(text.len())
}

/// `byte_count` is the length of text that is written or about to be.
pub(super) fn check_byte_count(byte_count: usize) -> Result<()> {
    if byte_count > MAX_TEXT_BYTES {
        return Err(DocumentError::TextTooLarge { max_bytes: MAX_TEXT_BYTES as u64 });
    }
    Ok(())
}
