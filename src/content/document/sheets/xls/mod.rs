//! XLS: the BIFF8 and BIFF5 records of Excel 5 to 2003 in a compound file, as [MS-XLS] specifies them.

mod globals;
mod record;
mod sheet;

use super::row_builder::RowBuilder;
use crate::content::document::compound_file::CompoundFile;
use crate::content::document::error::{DocumentError, Result};
use crate::content::document::model::OmissionKind;
use globals::Globals;

pub fn read_workbook(bytes: &[u8], builder: &mut RowBuilder) -> Result<()> {
    let mut file = CompoundFile::open(bytes)?;
    let stream_name = if file.is_stream("Workbook") { "Workbook" } else { "Book" };
    let stream = file.read_stream(stream_name)?;

    let globals = Globals::read(&stream)?;
    let mut unread_byte_count = stream.len();
    for (sheet, offset) in &globals.sheets {
        builder.start_sheet(sheet)?;
        if !sheet.is_chart {
            let length = sheet::read_sheet(stream.get(*offset..).unwrap_or_default(), &globals, builder)?;
            let remainder = unread_byte_count.checked_sub(length);
            unread_byte_count = remainder.ok_or_else(|| DocumentError::from_parser("the sheets overlap"))?;
        }
        builder.end_sheet()?;
    }
    for entry in file.read_root_storage().filter(|entry| entry.is_storage() && entry.name().starts_with("MBD")) {
        builder.add_omission(OmissionKind::EmbeddedPart { name: entry.name().into() });
    }
    Ok(())
}
