//! What the stories of one Word or RTF document share: headers, footers and omissions.

use super::story::Story;
use crate::base::phrase::truncate_chars;
use crate::content::document::error::Result;
use crate::content::document::markdown::MarkdownWriter;
use crate::content::document::markup::block::{Block, WrittenAsides, build_aside};
use crate::content::document::model::{Document, OmissionKind};

/// Further distinct omissions are not recorded. The result is partial in any case.
const MAX_OMISSION_COUNT: usize = 100;
const MAX_CLASS_NAME_CHARS: usize = 60;

#[derive(Default)]
pub struct DocumentBuilder {
    headers: Vec<Block>,
    footers: Vec<Block>,
    pub has_pictures: bool,
    omissions: Vec<OmissionKind>,
}

impl DocumentBuilder {
    pub fn add_header(&mut self, blocks: Vec<Block>) {
        self.headers.extend(build_aside("Header", blocks));
    }

    pub fn add_footer(&mut self, blocks: Vec<Block>) {
        self.footers.extend(build_aside("Footer", blocks));
    }

    pub fn add_omission(&mut self, kind: OmissionKind) {
        if self.omissions.len() < MAX_OMISSION_COUNT && !self.omissions.contains(&kind) {
            self.omissions.push(kind);
        }
    }

    /// Headers precede `body` and footers follow it. One that several sections repeat is written once.
    pub fn finish(mut self, body: Story) -> Result<Document> {
        if self.has_pictures && !body.has_text() {
            self.add_omission(OmissionKind::ImagesOnly);
        }
        let mut writer = MarkdownWriter::default();
        let mut written_asides = WrittenAsides::default();
        written_asides.write_distinct(self.headers, &mut writer)?;
        body.into_blocks().iter().try_for_each(|block| block.write(&mut writer))?;
        written_asides.write_distinct(self.footers, &mut writer)?;
        self.omissions.into_iter().for_each(|kind| writer.add_omission(kind));
        Ok(writer.finish())
    }
}

/// `class_name` is the OLE program identifier, such as `Excel.Sheet.8`, or empty.
pub fn create_object_omission(class_name: &str) -> OmissionKind {
    let name = match class_name.trim() {
        "" => "OLE object".into(),
        class_name => format!("{} object", truncate_chars(class_name, MAX_CLASS_NAME_CHARS)),
    };
    OmissionKind::EmbeddedPart { name }
}
