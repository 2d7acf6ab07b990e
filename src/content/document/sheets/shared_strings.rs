//! The table of strings to which the cells of an Excel workbook refer by index.

use std::rc::Rc;

use super::cell::{CellValue, StoredValue};
use super::rich_text::TextRuns;
use crate::content::document::error::{DocumentError, Result};

#[derive(Default)]
pub struct SharedStrings(Vec<(Rc<str>, TextRuns)>);

impl SharedStrings {
    pub fn push(&mut self, text: &str, runs: TextRuns) {
        self.0.push((text.into(), runs));
    }

    #[inline]
    pub fn get_value(&self, index: u32) -> Result<StoredValue> {
        match self.0.get(index as usize) {
            Some((text, runs)) => Ok(StoredValue { value: CellValue::Text(text.clone()), runs: runs.clone() }),
            None => Err(DocumentError::from_parser(format_args!("shared string {index} is missing"))),
        }
    }
}
