//! Passes rows to a visitor without an allocation for each.

use std::ops::ControlFlow;

use crate::base::{Deadline, Result};
use crate::table::error::TableError;
use crate::table::row::{Cell, ReadReport, Row, RowVisitor};

#[derive(Default)]
pub struct CellBuffer(Vec<Cell<'static>>);

impl CellBuffer {
    #[inline]
    pub fn visit_row<'a>(
        &mut self,
        line: u64,
        cells: impl Iterator<Item = Cell<'a>>,
        visit: &mut RowVisitor,
    ) -> ControlFlow<()> {
        let mut buffer: Vec<Cell<'a>> = std::mem::take(&mut self.0);
        buffer.extend(cells);
        let flow = visit(Row { line, cells: &buffer });
        buffer.clear();
        // Collecting an empty vector into one of the same layout keeps its allocation.
        self.0 = buffer.into_iter().map(|_| Cell::Null).collect();
        flow
    }
}

/// Visits rows whose cells are in the blocks of a worker. `read_cell` takes the position of a cell in its row.
pub fn visit_decoded_rows<'a>(
    row_count: u64,
    column_count: usize,
    mut read_cell: impl FnMut(usize) -> Option<Cell<'a>>,
    visit: &mut RowVisitor,
    deadline: &Deadline,
) -> Result<ReadReport> {
    let mut cells = vec![Cell::Null; column_count];
    for line in 1..=row_count {
        if line % 4096 == 0 {
            deadline.check()?;
        }
        for (position, cell) in cells.iter_mut().enumerate() {
            *cell = read_cell(position).ok_or(TableError::MissingCells { row_number: line })?;
        }
        if visit(Row { line, cells: &cells }).is_break() {
            break;
        }
    }
    Ok(ReadReport { line_count: row_count, ..ReadReport::default() })
}
