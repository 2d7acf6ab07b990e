//! The result of `query_table`, with or without `sql`.

use schemars::JsonSchema;
use serde::Serialize;
use serde_json::Value;

use super::report::{TableReport, TableReports};
use super::result_text::{describe_column, describe_rows, describe_rows_read, format_row, summarize_profile};
use crate::base::phrase::format_count;
use crate::table::sql::format_name;
use crate::tool_api::{Continuation, FileText, Page, TextWriter, ToolOutput, Truncatable, continue_with};

#[derive(Serialize, JsonSchema)]
pub struct QueryTableOutput {
    /// With `sql`, the columns of its result.
    pub columns: Option<Vec<ResultColumn>>,
    /// With `sql`, one page of its result. Each row has one value for each column.
    pub rows: Option<Page<FileText<Vec<Value>>>>,
    /// With `sql`, the number of rows of its result.
    pub total: Option<usize>,
    /// The tables that were read.
    pub tables: TableReports,
    #[serde(skip)]
    pub wording: Wording,
}

#[derive(Serialize, JsonSchema)]
pub struct ResultColumn {
    /// Its alias, or the text of its expression.
    pub name: FileText,
    /// `integer`, `real`, `text`, `boolean`, `date` or `timestamp`.
    #[serde(rename = "type")]
    pub type_name: &'static str,
}

/// What the summary needs besides the fields.
pub enum Wording {
    /// Both are empty or start with a space.
    Answer { conditions: String, unmatched_filters: String },
    /// The counts cover all tables at the path.
    Profile { column_offset: usize, column_count: usize, table_count: usize },
}

impl QueryTableOutput {
    fn list_column_names(&self) -> Vec<&str> {
        self.columns.iter().flatten().map(|column| column.name.as_str()).collect()
    }

    fn write_profile(&self, table: &TableReport, text: &mut TextWriter) {
        if self.tables.0.len() > 1 {
            let (rows, columns) = (format_count(table.row_count, "row"), format_count(table.column_count, "column"));
            text.write_line(format!("Table {}: {rows}, {columns}.{}", format_name(&table.name), table.remarks));
        }
        table.columns.iter().for_each(|column| text.write_item(describe_column(column)));
    }
}

impl ToolOutput for QueryTableOutput {
    fn format_summary(&self) -> String {
        match (&self.wording, &self.rows) {
            (Wording::Answer { conditions, unmatched_filters }, Some(rows)) => {
                let (answer, _) = describe_rows(&self.list_column_names(), rows, conditions);
                format!("{answer}{unmatched_filters}{}", describe_rows_read(&self.tables.0))
            }
            (&Wording::Profile { column_offset, column_count, table_count }, _) => {
                let listed_columns = column_offset..column_offset + self.tables.count_listed_columns();
                summarize_profile(&self.tables.0, table_count, listed_columns, column_count)
            }
            (Wording::Answer { .. }, None) => unreachable!("an answer has rows"),
        }
    }

    fn write_details(&self, text: &mut TextWriter) {
        let Some(rows) = &self.rows else {
            return self.tables.0.iter().for_each(|table| self.write_profile(table, text));
        };
        let names = self.list_column_names();
        let (_, is_in_summary) = describe_rows(&names, rows, "");
        if !is_in_summary && !rows.is_empty() {
            let header: Vec<Value> = names.into_iter().map(Value::from).collect();
            let lines = [format_row(&header)].into_iter().chain(rows.iter().map(|row| format_row(row)));
            text.write_block(&lines.collect::<Vec<_>>().join("\n"));
        }
    }

    fn get_truncatable_parts(&mut self) -> Vec<&mut dyn Truncatable> {
        match &mut self.rows {
            Some(rows) => {
                let mut parts: Vec<&mut dyn Truncatable> = vec![rows];
                parts.extend(self.tables.0.iter_mut().map(|table| &mut table.columns as &mut dyn Truncatable));
                parts
            }
            None => vec![&mut self.tables],
        }
    }

    fn get_continuation(&self) -> Option<Continuation> {
        let Wording::Profile { column_offset, column_count, .. } = self.wording else {
            return self.rows.as_ref()?.get_continuation();
        };
        let next_offset = column_offset + self.tables.count_listed_columns();
        continue_with("offset", next_offset).filter(|_| (column_offset + 1..column_count).contains(&next_offset))
    }
}
