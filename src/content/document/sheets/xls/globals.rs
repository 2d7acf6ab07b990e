//! The first substream of an XLS workbook, which has what its sheets share.

use super::record::{BOF, EOF, Record, StringEncoding};
use crate::content::document::code_page::find_encoding;
use crate::content::document::error::{DocumentError, Result};
use crate::content::document::sheets::binary::{ByteReader, read_font};
use crate::content::document::sheets::rich_text::parse_binary_runs;
use crate::content::document::sheets::shared_strings::SharedStrings;
use crate::content::document::sheets::styles::{StyleRecord, StyleRecords, Styles};
use crate::content::document::sheets::visitor::SheetInfo;

const DATE_1904: u16 = 0x0022;
const FILE_PASSWORD: u16 = 0x002F;
const FONT: u16 = 0x0031;
const CODE_PAGE: u16 = 0x0042;
const SHEET_ENTRY: u16 = 0x0085;
const STYLE: u16 = 0x00E0;
const SHARED_STRINGS: u16 = 0x00FC;
const NUMBER_FORMAT: u16 = 0x041E;

const FONT_SCRIPT_OFFSET: usize = 8;
/// No font has this index.
const UNUSED_FONT_INDEX: usize = 4;

pub struct Globals {
    /// Each sheet with the offset of its substream.
    pub sheets: Vec<(SheetInfo, usize)>,
    pub strings: SharedStrings,
    pub styles: Styles,
    pub encoding: StringEncoding,
}

impl Globals {
    pub fn read(stream: &[u8]) -> Result<Self> {
        let mut stream = ByteReader(stream);
        let mut encoding = read_default_encoding(Record::read(&mut stream)?)?;
        let (mut sheets, mut strings) = (Vec::new(), SharedStrings::default());
        let (mut style_records, mut is_1904) = (StyleRecords::default(), false);
        loop {
            let mut record = Record::read(&mut stream)?;
            let is_biff8 = matches!(encoding, StringEncoding::Unicode);
            match record.kind {
                EOF => return Ok(Self { sheets, strings, styles: Styles::new(&style_records, is_1904), encoding }),
                FILE_PASSWORD => return Err(DocumentError::Encrypted),
                DATE_1904 => is_1904 = record.data.read_u16()? == 1,
                CODE_PAGE if !is_biff8 => encoding = convert_code_page(record.data.read_u16()?),
                SHEET_ENTRY => sheets.extend(read_sheet_entry(&mut record, encoding)?),
                FONT => {
                    if style_records.fonts.len() == UNUSED_FONT_INDEX {
                        style_records.fonts.push(Default::default());
                    }
                    style_records.fonts.push(read_font(&mut record.data, FONT_SCRIPT_OFFSET).unwrap_or_default());
                }
                STYLE => {
                    let (font_index, format_id) = (record.data.read_u16()?.into(), record.data.read_u16()?.into());
                    style_records.cell_styles.push(StyleRecord { format_id, font_index });
                }
                NUMBER_FORMAT => {
                    let id = record.data.read_u16()?.into();
                    let code = if is_biff8 { record.read_string(encoding) } else { record.read_short_string(encoding) };
                    style_records.format_codes.insert(id, code?);
                }
                SHARED_STRINGS => {
                    // The counts in the header are wrong in some files. A cell that refers to a truncated string fails.
                    record.data.skip(8)?;
                    while !record.is_empty()
                        && let Ok((text, run_entries)) = record.read_rich_string(encoding)
                    {
                        strings.push(&text, parse_binary_runs(&text, &run_entries, &style_records.fonts));
                    }
                }
                _ => {}
            }
        }
    }
}

fn read_default_encoding(mut first_record: Record) -> Result<StringEncoding> {
    const BIFF5_VERSION: u16 = 0x0500;
    if first_record.kind != BOF {
        return Err(DocumentError::from_parser("the workbook stream is not BIFF5 or BIFF8"));
    }
    Ok(match first_record.data.read_u16()? {
        BIFF5_VERSION => StringEncoding::CodePage(encoding_rs::WINDOWS_1252),
        _ => StringEncoding::Unicode,
    })
}

fn convert_code_page(code_page: u16) -> StringEncoding {
    StringEncoding::CodePage(find_encoding(code_page).unwrap_or(encoding_rs::WINDOWS_1252))
}

/// Returns `None` for a VBA module.
fn read_sheet_entry(record: &mut Record, encoding: StringEncoding) -> Result<Option<(SheetInfo, usize)>> {
    const CHART: u8 = 2;
    const VBA_MODULE: u8 = 6;
    let offset = record.data.read_u32()? as usize;
    let [visibility, kind] = record.data.read_array()?;
    let name = record.read_short_string(encoding)?;
    let sheet = SheetInfo { name, is_hidden: visibility & 3 != 0, is_chart: kind == CHART };
    Ok((kind != VBA_MODULE).then_some((sheet, offset)))
}
