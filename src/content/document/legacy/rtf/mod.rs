//! Rich Text Format.
//!
//! HTML that Outlook encapsulates in RTF is read as any RTF reader shows it: the `\htmltag` groups are skipped, and
//! the `\htmlrtf` sections, which hold the RTF form of the same markup, are kept.

mod destinations;
mod encoding;
mod header;
mod math;
mod objects;
mod reader;
mod state;
mod syntax;

use crate::content::document::error::{DocumentError, Result};
use crate::content::document::model::{Document, OmissionKind};

pub fn parse_rtf(bytes: &[u8]) -> Result<Document> {
    let tree = syntax::parse_tree(bytes)?;
    if syntax::get_destination(&tree.nodes) != Some("rtf") {
        return Err(DocumentError::Damaged { detail: "the RTF signature is missing".into() });
    }
    let header = header::Header::parse(&tree.nodes);
    let mut reader = reader::Reader::new(&header, header::parse_numbering(&tree.nodes, &header));
    let body = reader.read_story(&tree.nodes, state::GroupState::default());
    if !tree.is_balanced {
        reader.builder.add_omission(OmissionKind::Damaged { name: None });
    }
    reader.builder.finish(body)
}
