//! Gives the tables of unchanged files a cache key.

use std::hash::Hash;

use jiff::tz::TimeZone;

use super::key::TableKey;
use super::row::{ReadReport, RowReader, RowVisitor, TableSchema};
use crate::base::{Deadline, Result};
use crate::fs::ResolvedPath;

/// A database changes through its write-ahead log, which leaves the fingerprint of its file as it is.
const DATABASE_FORMAT: &str = "sqlite";

struct KeyedReader {
    reader: Box<dyn RowReader>,
    key: TableKey,
}

/// Calls `open`, which reads only `files`. Its tables get a key if each file has the same fingerprint before and after.
pub fn open_with_cache_keys(
    files: &[ResolvedPath],
    open: impl FnOnce() -> Result<Vec<Box<dyn RowReader>>>,
) -> Result<Vec<Box<dyn RowReader>>> {
    let files_key = compute_files_key(files);
    let readers = open()?;
    let Some(files_key) = files_key.filter(|&key| compute_files_key(files) == Some(key)) else {
        return Ok(readers);
    };
    let add_key = |(table_index, reader): (usize, Box<dyn RowReader>)| {
        if reader.schema().format.eq_ignore_ascii_case(DATABASE_FORMAT) {
            return reader;
        }
        let key = TableKey::new((files_key, table_index, &reader.schema().column_names));
        Box::new(KeyedReader { reader, key })
    };
    Ok(readers.into_iter().enumerate().map(add_key).collect())
}

/// Rows can also hold the paths of their files, and times in the system's zone.
fn compute_files_key(files: &[ResolvedPath]) -> Option<TableKey> {
    let identities: Option<Vec<_>> = files.iter().map(identify_file).collect();
    Some(TableKey::new((identities?, TimeZone::system().iana_name())))
}

fn identify_file(file: &ResolvedPath) -> Option<impl Hash> {
    Some((file.read_fingerprint()?, &file.path, file.label()))
}

impl RowReader for KeyedReader {
    fn schema(&self) -> &TableSchema {
        self.reader.schema()
    }

    fn cache_key(&self) -> Option<TableKey> {
        Some(self.key)
    }

    fn partition_count(&self) -> usize {
        self.reader.partition_count()
    }

    fn read_partition(
        &self,
        partition_index: usize,
        column_indexes: &[usize],
        visit: &mut RowVisitor,
        deadline: &Deadline,
    ) -> Result<ReadReport> {
        self.reader.read_partition(partition_index, column_indexes, visit, deadline)
    }
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    use std::time::Duration;

    use super::*;
    use crate::fs::testing::TestRoot;

    impl RowReader for TableSchema {
        fn schema(&self) -> &TableSchema {
            self
        }

        fn read_partition(&self, _: usize, _: &[usize], _: &mut RowVisitor, _: &Deadline) -> Result<ReadReport> {
            Ok(ReadReport::default())
        }
    }

    /// The keys of two sheets and of a database table. `while_opening` runs between the two fingerprints.
    fn list_keys(root: &TestRoot, name: &str, while_opening: impl FnOnce()) -> Vec<Option<TableKey>> {
        let files = [root.starts[0].sandbox().resolve(name, &root.deadline).unwrap()];
        let create_reader = |format: &str| Box::new(TableSchema { format: format.into(), ..Default::default() }) as _;
        let readers = open_with_cache_keys(&files, || {
            while_opening();
            Ok(["xlsx", "xlsx", "sqlite"].map(create_reader).into())
        });
        readers.unwrap().iter().map(|reader| reader.cache_key()).collect()
    }

    #[test]
    fn key_lasts_only_while_file_is_unchanged() {
        let root = TestRoot::new(&[("a.csv", "1"), ("b.csv", "1")]);
        let wait_until_cacheable = || std::thread::sleep(Duration::from_millis(2100));
        wait_until_cacheable();
        let keys = list_keys(&root, "a.csv", || {});
        assert!(matches!(keys[..], [Some(first), Some(second), None] if first != second));
        assert_eq!(list_keys(&root, "a.csv", || {}), keys);
        assert_ne!(list_keys(&root, "b.csv", || {}), keys);

        let rewrite = || root.write_file("a.csv", "2");
        assert_eq!(list_keys(&root, "a.csv", rewrite), [None; 3]);
        wait_until_cacheable();
        let new_key = list_keys(&root, "a.csv", || {})[0];
        assert!(new_key.is_some() && new_key != keys[0]);
    }
}
