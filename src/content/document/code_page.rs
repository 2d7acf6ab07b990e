//! The Windows code pages that the binary Office formats, RTF and Outlook items declare for 8-bit text.

use encoding_rs::{Encoding, MACINTOSH, UTF_16BE, UTF_16LE};

/// Excel's own number for Mac Roman.
const EXCEL_MAC_ROMAN: u16 = 0x8000;

/// Returns `None` for an unsupported `code_page`, and for UTF-16, which some writers declare for 8-bit text.
pub fn find_encoding(code_page: u16) -> Option<&'static Encoding> {
    if code_page == EXCEL_MAC_ROMAN {
        return Some(MACINTOSH);
    }
    codepage::to_encoding_no_replacement(code_page).filter(|&encoding| encoding != UTF_16LE && encoding != UTF_16BE)
}
