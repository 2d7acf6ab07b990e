//! Opens the tables at a path, and finds the table that each name in a statement means.

use std::sync::Arc;

use crate::base::phrase::{format_count, quote};
use crate::base::{Error, ErrorCode, Result};
use crate::hints;
use crate::table::keyed::open_with_cache_keys;
use crate::table::readers::{list_table_files, open_tables};
use crate::table::row::RowReader;
use crate::table::sql::{NamedTable, SqlError, Statement, TableReference};
use crate::tool_api::Context;

/// The name of the first table at `path`.
pub const DEFAULT_TABLE_NAME: &str = "data";
/// Separates another file's path from the name of one of its tables.
const TABLE_SEPARATOR: char = '#';

#[derive(Clone)]
pub struct Source {
    /// What a statement calls the table.
    pub name: String,
    pub path: String,
    pub file_count: usize,
    /// The number of tables at `path`.
    pub sibling_count: usize,
    pub reader: Arc<dyn RowReader>,
}

impl Source {
    /// Such as `sales.csv`, `Costs in book.xlsx` or `logs (3 files)`.
    pub fn format_label(&self) -> String {
        let mut label = self.path.clone();
        if self.file_count > 1 {
            label += &format!(" ({})", format_count(self.file_count, "file"));
        }
        if self.sibling_count > 1 { format!("{} in {label}", quote(&self.reader.schema().name)) } else { label }
    }

    pub fn add_read_context(&self, error: Error) -> Error {
        error.with_context(|cause| format!("Cannot read {} because {cause}.", self.format_label()))
    }
}

/// Never empty.
pub fn open_path(path: &str, cx: &Context) -> Result<Vec<Source>> {
    let scope = hints::resolve_scope(Some(path), None, cx)?;
    let display_path = if scope.glob.is_some() { path.into() } else { scope.starts[0].label() };
    let mut files = Vec::new();
    for start in scope.starts {
        files.extend(list_table_files(start, scope.glob.as_ref(), &cx.deadline)?);
    }
    if files.is_empty() {
        return Err(ErrorCode::NotFound.error(format!("path {} matches no file.", quote(path))));
    }
    let readers = open_with_cache_keys(&files, || open_tables(&files, &cx.deadline))?;
    let sibling_count = readers.len();
    let build_source = |reader: Box<dyn RowReader>| {
        let name = Some(reader.schema().name.as_str()).filter(|name| !name.is_empty()).unwrap_or(DEFAULT_TABLE_NAME);
        let (name, path) = (name.into(), display_path.clone());
        Source { name, path, file_count: files.len(), sibling_count, reader: reader.into() }
    };
    Ok(readers.into_iter().map(build_source).collect())
}

/// Appends the other files that `statement` names to `sources`, and returns one table for each source.
pub fn bind_tables(statement: &Statement, sources: &mut Vec<Source>, cx: &Context) -> Result<Vec<NamedTable>> {
    let mut names = vec![Vec::new(); sources.len()];
    for reference in statement.list_table_references() {
        let own_index = sources.iter().position(|source| source.name.eq_ignore_ascii_case(reference.name));
        let default_index = reference.name.eq_ignore_ascii_case(DEFAULT_TABLE_NAME).then_some(0);
        match own_index.or(default_index) {
            Some(index) => names[index].push(reference.name.to_owned()),
            None => {
                sources.push(open_reference(&reference, &sources[0].path, cx)?);
                names.push(vec![reference.name.to_owned()]);
            }
        }
    }
    Ok(sources.iter().zip(names).map(|(source, names)| NamedTable { names, reader: source.reader.clone() }).collect())
}

/// A relative path that names nothing below the roots is looked for beside `main_path`.
fn open_reference(reference: &TableReference, main_path: &str, cx: &Context) -> Result<Source> {
    let name = reference.name;
    let unknown_table = || Error::from(SqlError::UnknownTable { name: name.into() });
    if !reference.is_quoted {
        return Err(unknown_table());
    }
    let directory = &main_path[..main_path.rfind('/').map_or(0, |slash| slash + 1)];
    let locate = |path: &str| {
        let mut candidates = [path.to_owned(), format!("{directory}{path}")].into_iter();
        candidates.find(|candidate| candidate.contains('*') || !cx.sandbox().is_absent(candidate, &cx.deadline))
    };
    let source = if let Some(path) = locate(name) {
        open_path(&path, cx)?.swap_remove(0)
    } else {
        let (path, table) = name.rsplit_once(TABLE_SEPARATOR).ok_or_else(unknown_table)?;
        let sources = open_path(&locate(path).ok_or_else(unknown_table)?, cx)?;
        sources.into_iter().find(|source| source.name.eq_ignore_ascii_case(table)).ok_or_else(unknown_table)?
    };
    Ok(Source { name: name.into(), ..source })
}
