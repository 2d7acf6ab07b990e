//! Workbooks. [`read_workbook`] streams typed cells to a visitor, and [`parse`] renders them as text.

mod binary;
mod cell;
mod number_format;
mod ods;
mod ooxml;
mod page_margins;
mod reference;
mod rich_text;
mod row_builder;
mod shared_strings;
mod styles;
#[cfg(test)]
mod tests;
mod text;
mod visitor;
mod xls;

pub use cell::{Cell, CellValue};
pub use visitor::{Annotation, Row, SheetInfo, WorkbookVisitor};

use super::error::Result;
use super::model::Document;
use row_builder::RowBuilder;
use text::TextRenderer;

#[derive(Clone, Copy, Debug)]
pub enum Format {
    Xls,
    Xlsx,
    Xlsb,
    Ods,
}

/// For each sheet a heading, a line for each row with tabs between the cells, and then its annotations.
pub fn parse(bytes: &[u8], format: Format) -> Result<Document> {
    let mut renderer = TextRenderer::default();
    read_workbook(bytes, format, &mut renderer)?;
    Ok(renderer.finish())
}

/// Passes the sheets to `visitor` in the order of their tabs. An error from `visitor` ends the read.
pub fn read_workbook(bytes: &[u8], format: Format, visitor: &mut impl WorkbookVisitor) -> Result<()> {
    let mut builder = RowBuilder::new(visitor);
    match format {
        Format::Xls => xls::read_workbook(bytes, &mut builder),
        Format::Xlsx => ooxml::read_xlsx(bytes, &mut builder),
        Format::Xlsb => ooxml::read_xlsb(bytes, &mut builder),
        Format::Ods => ods::read_workbook(bytes, &mut builder),
    }
}
