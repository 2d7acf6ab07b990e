//! Computes the requested cells of a record.

use std::borrow::Cow;
use std::fmt::Write;
use std::ops::Range;

use super::client::find_client;
use super::clock::Clock;
use super::columns::{Column, ColumnSet};
use super::fields::FieldKind;
use super::record::{Record, Role};
use super::template::build_template;
use crate::base::merge::Merge;
use crate::content::secrets::expand_placeholders;
use crate::table::log_report::LogReport;
use crate::table::row::Cell;

/// A cell whose text is a range of the builder's buffer.
#[derive(Clone)]
enum StoredCell {
    Value(Cell<'static>),
    Text(Range<usize>),
    Untyped(Range<usize>),
}

const NULL: StoredCell = StoredCell::Value(Cell::Null);

pub(super) struct RowBuilder<'a> {
    column_set: &'a ColumnSet,
    column_indexes: &'a [usize],
    has_field_columns: bool,
    path: &'a str,
    clock: Clock,
    report: LogReport,
    text: String,
    /// By column index. Only the requested ones are kept current.
    cells: Vec<StoredCell>,
}

impl<'a> RowBuilder<'a> {
    pub fn new(column_set: &'a ColumnSet, column_indexes: &'a [usize], path: &'a str, clock: Clock) -> Self {
        let has_field_columns = column_indexes.iter().any(|&index| column_set.columns[index] == Column::Field);
        let cells = vec![NULL; column_set.columns.len()];
        let (report, text) = Default::default();
        Self { column_set, column_indexes, has_field_columns, path, clock, report, text, cells }
    }

    /// `line_number` is counted from the start of the file.
    pub fn build_cells(&mut self, record: &Record, line_number: u64) -> Vec<Cell<'_>> {
        self.text.clear();
        for &index in self.column_indexes {
            self.cells[index] = self.build_cell(self.column_set.columns[index], record, line_number).unwrap_or(NULL);
        }
        if self.has_field_columns {
            self.store_fields(record);
        }
        let load_cell = |&index: &usize| match self.cells[index].clone() {
            StoredCell::Value(cell) => cell,
            StoredCell::Text(range) => Cell::Text(&self.text[range]),
            StoredCell::Untyped(range) => Cell::Untyped(&self.text[range]),
        };
        self.column_indexes.iter().map(load_cell).collect()
    }

    fn build_cell(&mut self, column: Column, record: &Record, line_number: u64) -> Option<StoredCell> {
        let text: Cow<str> = match column {
            Column::Line => return Some(StoredCell::Value(Cell::Integer(line_number as i64))),
            Column::Time => return Some(StoredCell::Value(Cell::Timestamp(self.clock.get_local_time(record)?))),
            Column::Integer(role) => return Some(self.store_integer(record.get(role)?)),
            Column::Ip => return self.store_client(record),
            Column::Field => return None,
            Column::File => self.path.into(),
            Column::Message => get_message(record)?,
            Column::Template => match record.headline {
                Some(headline) => build_template(headline).into(),
                None => build_template(get_message(record)?.lines().next()?).into(),
            },
            Column::Url => record.get_url()?,
            Column::Text(role) => record.get(role)?.into(),
        };
        Some(StoredCell::Text(self.store_text(&text)))
    }

    fn store_integer(&mut self, text: &str) -> StoredCell {
        match text.parse() {
            Ok(number) => StoredCell::Value(Cell::Integer(number)),
            Err(_) => StoredCell::Untyped(self.store_text(text)),
        }
    }

    fn store_client(&mut self, record: &Record) -> Option<StoredCell> {
        let client = find_client(record)?;
        client.add_to_report(record.get_event_count(), &mut self.report);
        // Only an address with a colon has several spellings, or a port.
        let Some(address) = client.address.filter(|_| client.text.contains([':', '#'])) else {
            return Some(StoredCell::Text(self.store_text(client.text)));
        };
        let start = self.text.len();
        write!(self.text, "{address}").ok()?;
        Some(StoredCell::Text(start..self.text.len()))
    }

    fn store_fields(&mut self, record: &Record) {
        for field in record.fields.iter().flat_map(|fields| fields.iter()) {
            let Some(&index) = self.column_set.indexes_by_key.get(field.key) else { continue };
            self.cells[index] = match field.kind {
                _ if field.value.is_empty() => NULL,
                FieldKind::Untyped => StoredCell::Untyped(self.store_text(field.value)),
                FieldKind::Real => StoredCell::Value(field.value.parse().map_or(Cell::Null, Cell::Real)),
                FieldKind::Boolean => StoredCell::Value(Cell::Boolean(field.value == "true")),
            };
        }
    }

    fn store_text(&mut self, text: &str) -> Range<usize> {
        let start = self.text.len();
        self.text.push_str(&expand_placeholders(text));
        start..self.text.len()
    }

    pub fn into_report(mut self) -> LogReport {
        self.report.merge(self.clock.into_report());
        self.report
    }
}

/// The message of a request that has none is its request line.
fn get_message<'a>(record: &Record<'a>) -> Option<Cow<'a, str>> {
    match record.get(Role::Message).or_else(|| record.get(Role::Request)) {
        Some(message) => Some(message.into()),
        None => Some(format!("{} {}", record.get(Role::Method)?, record.get_url()?).into()),
    }
}
