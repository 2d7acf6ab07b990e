//! One or more log files as a table.

use std::collections::BTreeSet;
use std::ops::ControlFlow;

use super::clock::Clock;
use super::columns::{Column, ColumnSet, LogContents, MAX_FIELD_COUNT};
use super::file::{LogFile, LogPartitions, LogScanner};
use super::formats::Syntax;
use super::lines::LineSelection;
use super::row_builder::RowBuilder;
use crate::base::merge::Merge;
use crate::base::phrase::join_with_and;
use crate::base::{Deadline, Result, map_in_parallel};
use crate::content::secrets::expand_placeholders;
use crate::table::log_report::LogReport;
use crate::table::row::{ReadReport, Row, RowReader, RowVisitor, TableSchema};

pub struct LogReader {
    files: Vec<(LogFile, LogPartitions)>,
    /// The index of a file, and of a partition in it.
    partitions: Vec<(usize, usize)>,
    schema: TableSchema,
    column_set: ColumnSet,
    exceeds_field_limit: bool,
}

impl LogReader {
    /// Several files are one table with a `file` column, even if their formats differ.
    /// A format with named fields is read in full, since any record can add a column.
    pub fn new(files: Vec<LogFile>, deadline: &Deadline) -> Result<Self> {
        let partition_file = |file: LogFile| {
            let partitions = LogPartitions::new(&file.source, Some(file.format));
            (file, partitions)
        };
        Self::from_partitioned_files(files.into_iter().map(partition_file).collect(), deadline)
    }

    pub(super) fn from_partitioned_files(files: Vec<(LogFile, LogPartitions)>, deadline: &Deadline) -> Result<Self> {
        let mut contents = LogContents::default();
        let mut partitions = Vec::new();
        for (file_index, (file, file_partitions)) in files.iter().enumerate() {
            partitions.extend((0..file_partitions.count()).map(|index| (file_index, index)));
            contents.has_requests |= file.format.has_requests;
            contents.extra_roles.extend(file.format.format.extra_roles);
            if matches!(file.format.format.syntax, Syntax::Keyed(_)) {
                let scanner = build_scanner(file, file_partitions, deadline);
                for partition_contents in
                    map_in_parallel(scanner.partitions.count(), |index| list_keys(&scanner, index))
                {
                    contents.append(partition_contents?);
                }
            }
        }
        let column_set = ColumnSet::new(&contents, files.len() > 1);
        let format_names: BTreeSet<_> = files.iter().map(|(file, _)| file.format.name()).collect();
        let schema = TableSchema {
            format: join_with_and(format_names),
            column_names: column_set.names.iter().map(|name| expand_placeholders(name).into()).collect(),
            ..TableSchema::default()
        };
        Ok(Self { files, partitions, schema, column_set, exceeds_field_limit: contents.exceeds_field_limit })
    }
}

fn build_scanner<'a>(file: &'a LogFile, partitions: &'a LogPartitions, deadline: &'a Deadline) -> LogScanner<'a> {
    LogScanner { path: &file.path, source: &file.source, format: file.format, partitions, deadline }
}

fn list_keys(scanner: &LogScanner, partition_index: usize) -> Result<LogContents> {
    let mut contents = LogContents::default();
    scanner.scan_partition(partition_index, LineSelection::All, &mut LogReport::default(), |record, _| {
        contents.has_requests |= record.status.is_some();
        record.fields.iter().flat_map(|fields| fields.iter()).for_each(|field| contents.add_key(field.key));
        ControlFlow::Continue(())
    })?;
    Ok(contents)
}

impl RowReader for LogReader {
    fn schema(&self) -> &TableSchema {
        &self.schema
    }

    fn partition_count(&self) -> usize {
        self.partitions.len()
    }

    fn read_partition(
        &self,
        partition_index: usize,
        column_indexes: &[usize],
        visit: &mut RowVisitor,
        deadline: &Deadline,
    ) -> Result<ReadReport> {
        let (file_index, index_in_file) = self.partitions[partition_index];
        let (file, partitions) = &self.files[file_index];
        let scanner = build_scanner(file, partitions, deadline);
        let has_line_column = column_indexes.iter().any(|&index| self.column_set.columns[index] == Column::Line);
        let line_offset = if has_line_column { scanner.count_lines_before(index_in_file)? } else { 0 };
        let clock = Clock::new(&file.source, file.modified);
        let mut builder = RowBuilder::new(&self.column_set, column_indexes, &file.path, clock);
        let exceeded_field_limit = self.exceeds_field_limit.then_some(MAX_FIELD_COUNT);
        let mut report = LogReport { exceeded_field_limit, ..LogReport::default() };
        let line_count = scanner.scan_partition(index_in_file, LineSelection::All, &mut report, |record, line| {
            // One short line can stand for many rows.
            if record.repeat_count.is_some() && deadline.is_expired() {
                return ControlFlow::Break(());
            }
            let cells = &builder.build_cells(record, line_offset + line);
            (0..record.get_event_count()).try_for_each(|_| visit(Row { line, cells }))
        })?;
        deadline.check()?;
        report.merge(builder.into_report());
        Ok(ReadReport { line_count, log: Some(report), ..ReadReport::default() })
    }
}
