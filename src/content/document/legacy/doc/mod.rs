//! Word 97-2003 binary documents ([MS-DOC]).

mod anchors;
mod fields;
mod file;
mod formatting;
mod lists;
mod notes;
mod objects;
mod pieces;
mod properties;
mod reader;
mod styles;

use crate::content::document::error::Result;
use crate::content::document::model::Document;

pub fn parse_doc(bytes: &[u8]) -> Result<Document> {
    let file = file::WordFile::open(bytes)?;
    reader::read_document(&file)
}
