//! The interface between the package reader and the parsers of XLSX and XLSB parts.

use std::rc::Rc;

use crate::content::document::error::Result;
use crate::content::document::markdown::TextStyle;
use crate::content::document::package::Package;
use crate::content::document::sheets::row_builder::RowBuilder;
use crate::content::document::sheets::shared_strings::SharedStrings;
use crate::content::document::sheets::styles::{StyleRecords, Styles};
use crate::content::document::sheets::visitor::SheetInfo;

/// Each function parses the part `name`.
pub trait PartParser {
    const EXTENSION: &str;
    fn read_workbook(package: &mut Package, name: &str) -> Result<Workbook>;
    fn read_shared_strings(package: &mut Package, name: &str, fonts: &[TextStyle]) -> Result<SharedStrings>;
    fn read_styles(package: &mut Package, name: &str) -> Result<StyleRecords>;
    fn read_sheet(package: &mut Package, name: &str, context: &SheetContext, builder: &mut RowBuilder) -> Result<()>;
    fn read_comments(package: &mut Package, name: &str) -> Result<Vec<Comment>>;
}

#[derive(Default)]
pub struct Workbook {
    /// Each sheet with its relationship id.
    pub sheets: Vec<(SheetInfo, String)>,
    pub is_1904: bool,
    pub is_calculated_on_load: bool,
}

pub struct SheetContext {
    pub strings: SharedStrings,
    pub styles: Styles,
    /// The writer left the calculation to the reader. Such writers store 0 as the value of every formula.
    pub is_calculated_on_load: bool,
}

pub struct Comment {
    pub author: Rc<str>,
    pub cell_reference: String,
    pub text: String,
}
