//! Selects the reader for each file.

use super::csv::CsvReader;
use super::union::{Member, UnionReader};
use super::{json, parquet, sqlite, workbook};
use crate::base::{Deadline, Result, time};
use crate::content::format::{Format, is_table_name};
use crate::content::{TextSource, tables};
use crate::fs::ResolvedPath;
use crate::table::error::TableError;
use crate::table::logs::{LogFile, LogReader, detect_log_format};
use crate::table::row::RowReader;

/// The tables of one file, such as its sheets. Several files with the same columns are one table, in the given order.
/// The result is never empty.
pub fn open_tables(files: &[ResolvedPath], deadline: &Deadline) -> Result<Vec<Box<dyn RowReader>>> {
    let mut logs = Vec::new();
    let mut other_files = Vec::new();
    for file in files {
        deadline.check()?;
        let source = file.sniff()?;
        if source.head().trim_ascii().is_empty() && source.bytes.size() < 1000 {
            continue;
        }
        let may_be_log = source.format == Format::Text && !is_table_name(&file.path);
        let format = if may_be_log { detect_log_format(&source, deadline) } else { Ok(None) };
        match format.map_err(|error| file.add_read_context(error))? {
            Some(format) => {
                let (path, modified) =
                    (file.display_path().into(), file.entry_metadata().modified.map(time::to_epoch_seconds));
                logs.push(LogFile { path, source: source.into(), modified, format });
            }
            None => other_files.push((file, source)),
        }
    }
    match (logs.first(), other_files.first(), files.first()) {
        (Some(log), Some((file, _)), _) => {
            Err(file.add_read_context(TableError::NotLog { log_path: log.path.clone() }.into()))
        }
        (Some(_), None, _) => Ok(vec![Box::new(LogReader::new(logs, deadline)?)]),
        (None, Some(_), _) => combine_files(other_files, deadline),
        (None, None, Some(file)) => Err(file.add_read_context(TableError::Empty.into())),
        (None, None, None) => Err(TableError::NoFiles.into()),
    }
}

/// Joins the first tables of all files, the second tables, and so on.
fn combine_files(files: Vec<(&ResolvedPath, TextSource)>, deadline: &Deadline) -> Result<Vec<Box<dyn RowReader>>> {
    let mut unions: Vec<UnionReader> = Vec::new();
    for (file, source) in files {
        let add_context = |error| file.add_read_context(error);
        let readers = open_file(file, source, deadline).map_err(add_context)?;
        if readers.is_empty() {
            return Err(add_context(TableError::Empty.into()));
        }
        let members = readers.into_iter().map(|reader| Member::new(file.label(), reader));
        let Some(first_union) = unions.first() else {
            unions.extend(members.map(UnionReader::new));
            continue;
        };
        if members.len() != unions.len() {
            let (first_path, count, expected_count) = (first_union.first_path().into(), members.len(), unions.len());
            return Err(add_context(TableError::DifferentTableCount { first_path, count, expected_count }.into()));
        }
        for (union, member) in unions.iter_mut().zip(members) {
            union.add_member(member).map_err(|error| add_context(error.into()))?;
        }
    }
    Ok(unions.into_iter().map(|union| Box::new(union) as Box<dyn RowReader>).collect())
}

fn open_file(file: &ResolvedPath, source: TextSource, deadline: &Deadline) -> Result<Vec<Box<dyn RowReader>>> {
    match source.format {
        _ if source.head().starts_with(tables::sqlite::MAGIC) => sqlite::open_database(file, &source, deadline),
        Format::Binary if source.head().starts_with(tables::parquet::MAGIC) => {
            Ok(vec![Box::new(parquet::ParquetReader::open(source, deadline)?)])
        }
        Format::Document(format) => workbook::open_workbook(&source, format, deadline),
        _ => {
            source.require_text()?;
            if !is_table_name(&file.path) && json::starts_like_json(&source, deadline)? {
                return json::open_json(source, deadline);
            }
            let reader = CsvReader::open(source, deadline)?;
            Ok(if reader.schema().column_names.is_empty() { Vec::new() } else { vec![Box::new(reader)] })
        }
    }
}
