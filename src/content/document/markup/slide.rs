//! Puts the content of a slide in order by role, for all presentation formats.

use super::block::{Block, WrittenAsides, build_aside, join_blocks};
use crate::content::document::error::Result;
use crate::content::document::markdown::MarkdownWriter;

#[derive(Clone, Copy, PartialEq)]
pub enum ShapeRole {
    Title,
    Header,
    Footer,
    SlideNumber,
    Body,
}

impl ShapeRole {
    /// True if the text of the shape keeps a slide with a picture from counting as a scan.
    pub fn is_content(self) -> bool {
        matches!(self, Self::Title | Self::Body)
    }
}

#[derive(Default)]
pub struct Slide {
    pub is_hidden: bool,
    pub title: Vec<Block>,
    pub body: Vec<Block>,
    /// Comments and speaker notes.
    pub annotations: Vec<Block>,
    /// Headers, footers and the fixed text of masters, which are written only on the first slide that has them.
    pub margin_asides: Vec<Block>,
}

impl Slide {
    /// Stores the blocks of a title, header or footer, and returns those that belong in the body.
    pub fn assign_role(&mut self, role: ShapeRole, blocks: Vec<Block>) -> Vec<Block> {
        match role {
            ShapeRole::Title if self.title.is_empty() && !blocks.is_empty() => {
                let (asides, content): (Vec<_>, Vec<_>) = blocks.into_iter().partition(Block::is_aside);
                self.title.push(Block::Heading { level: 1, text: join_blocks(content) });
                self.title.extend(asides);
            }
            ShapeRole::Title | ShapeRole::Body => return blocks,
            ShapeRole::Header => self.margin_asides.extend(build_aside("Header", blocks)),
            ShapeRole::Footer => self.margin_asides.extend(build_aside("Footer", blocks)),
            ShapeRole::SlideNumber => {
                // A bare number only repeats the page number of the result.
                let text = join_blocks(blocks);
                if text.contains(char::is_alphabetic) {
                    self.margin_asides.push(Block::Aside { label: "Footer".into(), text });
                }
            }
        }
        Vec::new()
    }

    pub fn write(self, writer: &mut MarkdownWriter, written_asides: &mut WrittenAsides) -> Result<()> {
        let hidden_label = self.is_hidden.then(|| Block::Aside { label: "Hidden slide".into(), text: String::new() });
        for block in self.title.iter().chain(&hidden_label).chain(&self.body).chain(&self.annotations) {
            block.write(writer)?;
        }
        written_asides.write_distinct(self.margin_asides, writer)
    }
}

/// `texts` are those of the shapes of a master or layout that are not placeholders. Ornaments are left out.
pub fn build_master_aside(texts: impl IntoIterator<Item = String>) -> Vec<Block> {
    let texts = texts.into_iter().filter(|text| text.contains(char::is_alphanumeric));
    build_aside("Slide master", texts.map(Block::Paragraph).collect())
}
