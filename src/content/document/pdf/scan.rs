//! Decides whether a page is a picture of its content.

use super::block::Block;
use super::content::{Glyph, PageContent};
use super::layout::is_caption;

/// The most characters that count as a stamp and not as the page's text, apart from small print in the margins.
const MAX_STAMP_LENGTH: usize = 100;
/// The same with that small print, such as the notice of a library, a court or a fax machine.
const MAX_TOTAL_STAMP_LENGTH: usize = 1000;
/// The width of each margin, as a share of the page.
const MARGIN_SHARE: f64 = 0.12;
/// The largest font size of small print, as a share of the page's longer side: 16 points on Letter paper.
const MAX_SMALL_PRINT_SHARE: f64 = 0.02;
/// The share of a page that pictures must cover for it to be a scan, with a stamp and with no text.
const MIN_STAMPED_SCAN_COVERAGE: f64 = 0.5;
const MIN_SCAN_COVERAGE: f64 = 0.02;
/// The number of letter-sized filled shapes that indicates text drawn as outlines, with a stamp and with no text.
const MIN_STAMPED_OUTLINE_COUNT: usize = 300;
const MIN_OUTLINE_COUNT: usize = 5;

/// `blocks` are those of `content`. A picture with a caption is a figure.
pub fn is_scanned(content: &PageContent, blocks: &[Block]) -> bool {
    let graphics = &content.graphics;
    let coverage = graphics.images.iter().map(|image| image.area()).sum::<f64>() / content.bounds.area();
    let characters = || content.glyphs.iter().filter(|glyph| glyph.character != ' ');
    if characters().next().is_none() {
        return coverage >= MIN_SCAN_COVERAGE || graphics.outline_count >= MIN_OUTLINE_COUNT;
    }
    let is_picture = coverage >= MIN_STAMPED_SCAN_COVERAGE || graphics.outline_count >= MIN_STAMPED_OUTLINE_COUNT;
    if !is_picture || content.has_invisible_text || blocks.iter().any(is_caption_block) {
        return false;
    }
    let body_length = characters().filter(|glyph| !is_marginal_print(glyph, content)).count();
    body_length <= MAX_STAMP_LENGTH && characters().count() <= MAX_TOTAL_STAMP_LENGTH
}

fn is_marginal_print(glyph: &Glyph, content: &PageContent) -> bool {
    let page_size = content.bounds.size();
    let body = content.bounds.inflate(-MARGIN_SHARE * page_size.width, -MARGIN_SHARE * page_size.height);
    glyph.size <= MAX_SMALL_PRINT_SHARE * page_size.max_side() && !body.contains(glyph.compute_bounds().center())
}

/// A label such as `Exhibit 4` or `Source:` is also stamped on scans.
fn is_caption_block(block: &Block) -> bool {
    let (Block::Paragraph(text) | Block::Heading { text, .. }) = block else { return false };
    is_caption(text) && text.get(..3).is_some_and(|prefix| prefix.eq_ignore_ascii_case("fig"))
}
