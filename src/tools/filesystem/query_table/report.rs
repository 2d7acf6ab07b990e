//! The `tables` field: what was read, and each column's profile.

use schemars::JsonSchema;
use serde::Serialize;
use serde_json::Value;

use super::sources::Source;
use super::table_text::{describe_reading, get_reason_name};
use crate::table::columns::{ColumnInfo, ColumnType, TableSummary};
use crate::tool_api::{FileText, Truncatable, measure_json};

const MAX_LISTED_EXCLUDED_ROWS: usize = 50;

#[derive(Serialize, JsonSchema)]
pub struct TableReport {
    /// Its name in `sql`.
    pub name: FileText,
    /// The file, directory or glob that it was read from.
    path: String,
    /// Such as `csv`, `xlsx` or `combined access log`.
    format: String,
    /// The field separator of a CSV file.
    delimiter: Option<String>,
    /// The number of data rows.
    pub row_count: u64,
    /// The number of columns, listed or not.
    pub column_count: usize,
    /// The first 50 rows that are left out, such as totals.
    excluded_rows: Vec<ExcludedRowReport>,
    /// The number of data rows that a workbook hides.
    hidden_row_count: Option<u64>,
    /// With `sql`, the columns that it read. Without, one page of the columns of all tables.
    pub columns: Vec<ColumnReport>,
    #[serde(skip)]
    pub label: String,
    #[serde(skip)]
    pub is_log: bool,
    /// Sentences, each with a leading space.
    #[serde(skip)]
    pub remarks: String,
}

#[derive(Serialize, JsonSchema)]
struct ExcludedRowReport {
    /// Its line, or its row in a sheet.
    line: u64,
    /// `total`, `subtotal`, `repeated header` or `comment`.
    reason: &'static str,
}

#[derive(Default, Serialize, JsonSchema)]
pub struct ColumnReport {
    /// Its name in `sql`.
    pub name: FileText,
    /// `integer`, `real`, `text`, `boolean`, `date` or `timestamp`.
    #[serde(rename = "type")]
    pub type_name: &'static str,
    /// The currency of its cells, or `%`.
    pub unit: Option<&'static str>,
    /// The number of cells that are empty or not of its type.
    pub null_count: Option<u64>,
    /// The number of those that are not empty, such as `n/a`.
    pub invalid_count: Option<u64>,
    /// The first few texts of such cells.
    pub invalid_values: Option<FileText<Vec<String>>>,
    /// The number of different values. Absent if there are too many to count.
    pub distinct_count: Option<u64>,
    /// The least value.
    pub min: Option<FileText<Value>>,
    /// The greatest value.
    pub max: Option<FileText<Value>>,
    /// The sum of a number column.
    pub sum: Option<Value>,
    /// The mean of a number column.
    pub mean: Option<Value>,
    /// The commonest values, most frequent first.
    pub top_values: Option<Vec<ValueCount>>,
}

#[derive(Serialize, JsonSchema)]
pub struct ValueCount {
    /// A value of the column.
    pub value: FileText<Value>,
    /// The number of rows that have it.
    pub count: u64,
}

pub fn get_type_name(column_type: ColumnType) -> &'static str {
    match column_type {
        ColumnType::Integer => "integer",
        ColumnType::Real => "real",
        ColumnType::Text => "text",
        ColumnType::Boolean => "boolean",
        ColumnType::Date => "date",
        ColumnType::Timestamp => "timestamp",
    }
}

impl ColumnReport {
    pub fn new(name: &str, info: &ColumnInfo) -> Self {
        let invalid_count = Some(info.invalid_count).filter(|&count| count > 0);
        let invalid_values = info.invalid_examples.iter().map(|example| example.text.clone());
        Self {
            name: FileText(name.into()),
            type_name: get_type_name(info.column_type),
            unit: info.unit,
            null_count: Some(info.null_count),
            invalid_count,
            invalid_values: invalid_count.map(|_| FileText(invalid_values.collect())),
            ..Self::default()
        }
    }
}

impl TableReport {
    pub fn new(source: &Source, summary: &TableSummary, columns: &[(&str, &ColumnInfo)]) -> Self {
        let schema = source.reader.schema();
        let excluded_rows = summary.report.excluded_rows.iter().take(MAX_LISTED_EXCLUDED_ROWS);
        Self {
            name: FileText(source.name.clone()),
            path: source.path.clone(),
            format: schema.format.clone(),
            delimiter: schema.delimiter.map(String::from),
            row_count: summary.row_count,
            column_count: schema.column_names.len(),
            excluded_rows: excluded_rows
                .map(|row| ExcludedRowReport { line: row.line, reason: get_reason_name(row.reason) })
                .collect(),
            hidden_row_count: Some(summary.report.hidden_row_count).filter(|&count| count > 0),
            columns: columns.iter().map(|(name, info)| ColumnReport::new(name, info)).collect(),
            is_log: summary.report.log.is_some(),
            label: source.format_label(),
            remarks: describe_reading(schema, summary, columns),
        }
    }
}

#[derive(Serialize, JsonSchema)]
#[serde(transparent)]
pub struct TableReports(pub Vec<TableReport>);

impl TableReports {
    pub fn count_listed_columns(&self) -> usize {
        self.0.iter().map(|table| table.columns.len()).sum()
    }
}

/// Drops tables and columns from the end, but keeps the first column.
impl Truncatable for TableReports {
    fn json_size(&self) -> usize {
        measure_json(self)
    }

    fn truncate_to(&mut self, max_bytes: usize) {
        let mut byte_count = self.json_size();
        while byte_count > max_bytes {
            let is_only_table = self.0.len() == 1;
            let Some(table) = self.0.last_mut() else { return };
            byte_count = byte_count.saturating_sub(match table.columns.len() {
                0 | 1 if is_only_table => return,
                0 | 1 => measure_json(&self.0.pop()),
                _ => measure_json(&table.columns.pop()),
            });
        }
    }
}

impl Truncatable for Vec<ColumnReport> {
    fn json_size(&self) -> usize {
        measure_json(self)
    }

    fn truncate_to(&mut self, max_bytes: usize) {
        let mut byte_count = self.json_size();
        while byte_count > max_bytes && self.len() > 1 {
            byte_count = byte_count.saturating_sub(measure_json(&self.pop()));
        }
    }
}
