//! Reads tables from memory, for the unit tests of the readers.

use std::ops::ControlFlow;

use crate::base::{Deadline, Result};
use crate::content::secrets::Redaction;
use crate::content::{RawContent, TextSource};
use crate::table::row::{Cell, ReadReport, Row, RowReader};

pub fn create_deadline() -> Deadline {
    Deadline::unbounded(Default::default())
}

pub fn open_source(content: impl Into<Vec<u8>>) -> TextSource {
    let mut source = TextSource::sniff(RawContent::from_vec(content.into()), "table").unwrap();
    source.redaction = Redaction::All;
    source
}

/// The column names and then each row, with `|` between the cells.
pub fn read_table(reader: &dyn RowReader) -> Result<(Vec<String>, ReadReport)> {
    let names = &reader.schema().column_names;
    let (mut rows, mut report) = (vec![names.join("|")], ReadReport::default());
    let column_indexes: Vec<usize> = (0..names.len()).collect();
    let mut add_row = |row: Row| {
        rows.push(row.cells.iter().map(format_cell).collect::<Vec<_>>().join("|"));
        ControlFlow::Continue(())
    };
    for index in 0..reader.partition_count() {
        report.append(reader.read_partition(index, &column_indexes, &mut add_row, &create_deadline())?);
    }
    Ok((rows, report))
}

fn format_cell(cell: &Cell) -> String {
    match cell {
        Cell::Null => String::new(),
        Cell::Untyped(text) | Cell::Text(text) => text.to_string(),
        Cell::Integer(integer) => integer.to_string(),
        other => format!("{other:?}"),
    }
}
