//! Parses one page into blocks, and decides what they leave out.

use std::panic::{AssertUnwindSafe, catch_unwind};

use hayro::hayro_syntax::page::Page;

use super::annotations::read_annotations;
use super::block::Block;
use super::content::{FontStore, Glyph, Interpreter};
use super::layout::analyze_page;
use super::scan::is_scanned;
use crate::content::document::model::OmissionKind;

/// Fewer unmapped glyphs in a row are symbols, which appear in the text as U+FFFD.
const MIN_UNDECODABLE_RUN_LENGTH: usize = 5;

pub struct ParsedPage {
    pub blocks: Vec<Block>,
    pub omissions: Vec<OmissionKind>,
}

pub fn parse_page<'a>(page: &Page<'a>, fonts: &mut FontStore<'a>) -> ParsedPage {
    catch_unwind(AssertUnwindSafe(|| read_page(page, fonts))).unwrap_or_else(|_| {
        *fonts = FontStore::default();
        ParsedPage { blocks: Vec::new(), omissions: vec![OmissionKind::Damaged { name: None }] }
    })
}

fn read_page<'a>(page: &Page<'a>, fonts: &mut FontStore<'a>) -> ParsedPage {
    let mut interpreter = Interpreter::new(page, fonts);
    interpreter.draw_page(page);
    let asides = read_annotations(page, &mut interpreter);
    let mut content = interpreter.finish();

    let mut omissions = Vec::new();
    if content.is_damaged {
        omissions.push(OmissionKind::Damaged { name: None });
    }
    for glyphs in [&mut content.glyphs, &mut content.hidden_glyphs] {
        if has_undecodable_text(glyphs) {
            omissions.push(OmissionKind::UndecodableText);
            glyphs.retain(|glyph| glyph.character != char::REPLACEMENT_CHARACTER);
        }
    }
    let mut blocks = analyze_page(&content);
    if is_scanned(&content, &blocks) {
        omissions.push(OmissionKind::ScannedPage);
    }
    blocks.extend(asides);
    ParsedPage { blocks, omissions }
}

fn has_undecodable_text(glyphs: &[Glyph]) -> bool {
    let unmapped_count = glyphs.iter().filter(|glyph| !glyph.is_mapped).count();
    let mut runs = glyphs.split(|glyph| glyph.is_mapped);
    let has_unmapped_word = runs.any(|run| {
        run.len() >= MIN_UNDECODABLE_RUN_LENGTH && run.iter().all(|glyph| glyph.baseline == run[0].baseline)
    });
    has_unmapped_word || unmapped_count * 4 > glyphs.len()
}
