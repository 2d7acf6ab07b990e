//! JSON files: an array, JSON Lines, or an object that holds arrays.

mod cursor;
mod records;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use foldhash::HashMap;
use serde_json::Value;

use super::cell_buffer::CellBuffer;
use super::csv::MAX_COLUMN_COUNT;
use crate::base::{Deadline, Result};
use crate::content::TextSource;
use crate::content::tables::layout::{FieldKind, make_unique_names};
use crate::table::error::TableError;
use crate::table::row::{Cell, ReadReport, RowReader, RowVisitor, TableSchema};
use cursor::JsonCursor;
use records::{RecordLayout, visit_fields};

const MAX_TABLE_COUNT: usize = 1000;

/// `[Section]` and `{name},x` are not JSON.
pub fn starts_like_json(source: &TextSource, deadline: &Deadline) -> Result<bool> {
    let mut cursor = JsonCursor::new(source.read_unredacted_chunks(deadline));
    let next_bytes: &[u8] = match () {
        _ if cursor.accept(b'{')? => b"\"}",
        _ if cursor.accept(b'[')? => b"{[]\"-0123456789",
        _ => return Ok(false),
    };
    Ok(cursor.peek()?.is_some_and(|byte| next_bytes.contains(&byte)))
}

/// Reads the whole file, since a key can first appear in its last record. The longest array is the first table.
pub fn open_json(source: TextSource, deadline: &Deadline) -> Result<Vec<Box<dyn RowReader>>> {
    let mut layout = RecordLayout::Arrays;
    let mut tables = survey_tables(&source, layout, deadline)?;
    if tables.is_empty() {
        layout = RecordLayout::Sequence;
        tables = survey_tables(&source, layout, deadline)?;
    }
    tables.sort_by_key(|table| std::cmp::Reverse(table.record_count));
    let source = Arc::new(source);
    let readers = tables.into_iter().map(|table| JsonReader::new(Arc::clone(&source), layout, table));
    Ok(readers.map(|reader| Box::new(reader) as _).collect())
}

#[derive(Default)]
struct JsonTable {
    path: String,
    record_count: u64,
    /// The index of each dotted key, in the order of appearance.
    key_indexes: HashMap<String, usize>,
    /// The first record, if it is an array of names.
    header: Option<Vec<String>>,
}

/// Empty if the file does not have `layout`.
fn survey_tables(source: &TextSource, layout: RecordLayout, deadline: &Deadline) -> Result<Vec<JsonTable>> {
    let (mut tables, mut key) = (Vec::<JsonTable>::new(), String::new());
    let mut cursor = JsonCursor::new(source.read_chunks(deadline));
    layout.visit_records(&mut cursor, &mut |path, line, record| {
        if tables.last().is_none_or(|table| table.path != path) {
            if !path.is_empty() && !record.is_object() && !record.is_array() {
                return Ok(true);
            }
            if tables.len() == MAX_TABLE_COUNT {
                return Err(TableError::TooManyArrays { max_count: MAX_TABLE_COUNT }.into());
            }
            tables.push(JsonTable { path: path.into(), header: parse_header(&record), ..JsonTable::default() });
        }
        let table = tables.last_mut().expect("pushed above");
        table.record_count += 1;
        visit_fields(&record, &mut key, &mut |key, _| {
            if !table.key_indexes.contains_key(key) {
                table.key_indexes.insert(key.into(), table.key_indexes.len());
            }
        });
        if table.key_indexes.len() > MAX_COLUMN_COUNT {
            return Err(TableError::TooManyColumns { line, max_count: MAX_COLUMN_COUNT }.into());
        }
        Ok(true)
    })?;
    Ok(if cursor.peek()?.is_some() { Vec::new() } else { tables })
}

fn parse_header(record: &Value) -> Option<Vec<String>> {
    let parse_name = |value: &Value| {
        let name = value.as_str().filter(|name| FieldKind::from_text(name) == FieldKind::Text);
        name.map(Into::into)
    };
    record.as_array().filter(|names| !names.is_empty())?.iter().map(parse_name).collect()
}

struct JsonReader {
    schema: TableSchema,
    source: Arc<TextSource>,
    layout: RecordLayout,
    table: JsonTable,
}

impl JsonReader {
    fn new(source: Arc<TextSource>, layout: RecordLayout, table: JsonTable) -> Self {
        let mut names = vec![""; table.key_indexes.len().max(1)];
        table.key_indexes.iter().for_each(|(key, index)| names[*index] = key);
        names.iter_mut().zip(table.header.iter().flatten()).for_each(|(name, header_name)| *name = header_name);
        let schema = TableSchema {
            name: table.path.clone(),
            format: if layout == RecordLayout::Sequence && table.record_count > 1 { "jsonl" } else { "json" }.into(),
            // An escape sequence can hide a secret from the redaction of the file's text.
            column_names: make_unique_names(names.iter().map(|name| source.redaction.redact(name))),
            ..TableSchema::default()
        };
        Self { schema, source, layout, table }
    }
}

impl RowReader for JsonReader {
    fn schema(&self) -> &TableSchema {
        &self.schema
    }

    fn read_partition(
        &self,
        _: usize,
        column_indexes: &[usize],
        visit: &mut RowVisitor,
        deadline: &Deadline,
    ) -> Result<ReadReport> {
        let mut positions = vec![None; self.schema.column_names.len()];
        column_indexes.iter().enumerate().for_each(|(position, index)| positions[*index] = Some(position));
        let (mut key, mut buffer) = (String::new(), CellBuffer::default());
        let mut is_header_next = self.table.header.is_some();
        let mut cursor = JsonCursor::new(self.source.read_chunks(deadline));
        self.layout.visit_records(&mut cursor, &mut |path, line, record| {
            if path != self.table.path || std::mem::take(&mut is_header_next) {
                return Ok(true);
            }
            let mut values = vec![(&Value::Null, String::new()); column_indexes.len()];
            visit_fields(&record, &mut key, &mut |key, value| {
                if let Some(position) = self.table.key_indexes.get(key).and_then(|index| positions[*index]) {
                    values[position] = (value, format_unless_scalar(value));
                }
            });
            let requested_values = column_indexes.iter().filter_map(|index| Some(&values[positions[*index]?]));
            let cells = requested_values.map(|(value, text)| convert_value(value, text));
            Ok(buffer.visit_row(line, cells, visit).is_continue())
        })?;
        Ok(ReadReport { line_count: cursor.line, ..ReadReport::default() })
    }
}

/// The JSON text of a value that no cell type holds exactly, and otherwise nothing.
fn format_unless_scalar(value: &Value) -> String {
    let is_large_integer = value.is_u64() && !value.is_i64();
    if value.is_array() || value.is_object() || is_large_integer { value.to_string() } else { String::new() }
}

fn convert_value<'a>(value: &'a Value, json_text: &'a str) -> Cell<'a> {
    match value {
        Value::Null => Cell::Null,
        Value::Bool(flag) => Cell::Boolean(*flag),
        Value::Number(number) if let Some(integer) = number.as_i64() => Cell::Integer(integer),
        Value::Number(number) if number.is_f64() => number.as_f64().map_or(Cell::Null, Cell::Real),
        Value::Number(_) => Cell::Untyped(json_text),
        // JSON has no dates, and amounts are often written as strings.
        Value::String(text) => Cell::Untyped(text),
        Value::Array(_) | Value::Object(_) => Cell::Text(json_text),
    }
}
