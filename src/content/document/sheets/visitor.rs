//! What a consumer of workbooks receives, whatever the file format.

use std::rc::Rc;

use super::cell::Cell;
use crate::content::document::error::Result;
use crate::content::document::model::OmissionKind;

/// Each sheet is one call of `start_sheet`, a call of `visit_row` for each row, and one call of `end_sheet`.
pub trait WorkbookVisitor {
    fn start_sheet(&mut self, sheet: &SheetInfo) -> Result<()>;
    /// Is called only for rows that store a value.
    fn visit_row(&mut self, row: &Row) -> Result<()>;
    fn end_sheet(&mut self, annotations: &[Annotation]) -> Result<()>;
    /// Reports a part of the file that is not read.
    fn add_omission(&mut self, kind: OmissionKind);
}

#[derive(Clone, Debug)]
pub struct SheetInfo {
    pub name: String,
    pub is_hidden: bool,
    /// A chart sheet has no rows.
    pub is_chart: bool,
}

pub struct Row<'a> {
    /// Counted from 1.
    pub number: u32,
    pub is_hidden: bool,
    /// The cells that are not blank, in ascending order of column.
    pub cells: &'a [Cell],
}

/// Content of a sheet that is not in a cell. A string is empty if the file does not give it.
pub enum Annotation {
    Comment {
        author: Rc<str>,
        cell_reference: String,
        text: String,
    },
    TextBox {
        text: String,
    },
    /// `table` is the data in Markdown. It is empty if the chart only shows cells of the workbook.
    Chart {
        label: String,
        table: String,
    },
    Margin {
        kind: MarginKind,
        text: Rc<str>,
    },
    Image {
        alt_text: String,
    },
}

/// Where a text is printed on the pages of a sheet.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum MarginKind {
    Header,
    Footer,
}
