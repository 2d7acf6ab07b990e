//! The tables of one or more files as one table. With several files, an error names its file.

use foldhash::HashMap;

use super::cell_buffer::CellBuffer;
use crate::base::{Deadline, Result};
use crate::table::error::TableError;
use crate::table::row::{Cell, ReadReport, Row, RowReader, RowVisitor, TableSchema};

pub struct Member {
    path: String,
    reader: Box<dyn RowReader>,
    /// By the column's name in lower case.
    column_indexes: HashMap<String, usize>,
}

impl Member {
    pub fn new(path: String, reader: Box<dyn RowReader>) -> Self {
        let column_indexes = reader.schema().column_names.iter().map(|name| name.to_lowercase()).zip(0..).collect();
        Self { path, reader, column_indexes }
    }

    fn find_column(&self, name: &str) -> Option<usize> {
        self.column_indexes.get(&name.to_lowercase()).copied()
    }
}

pub struct UnionReader {
    schema: TableSchema,
    members: Vec<Member>,
    /// For each partition, the index of its member and its index in that member.
    partitions: Vec<(usize, usize)>,
}

impl UnionReader {
    pub fn new(first_member: Member) -> Self {
        let schema = first_member.reader.schema().clone();
        let mut union = Self { schema, members: Vec::new(), partitions: Vec::new() };
        union.push_member(first_member);
        union
    }

    pub fn first_path(&self) -> &str {
        &self.members[0].path
    }

    /// Columns are matched by name, in any order. JSON files can differ in their keys, as their records can.
    pub fn add_member(&mut self, member: Member) -> Result<(), TableError> {
        let (schema, first_member) = (member.reader.schema(), &self.members[0]);
        let list_absent = |names: &[String], other: &Member| -> Vec<String> {
            names.iter().filter(|name| other.find_column(name).is_none()).cloned().collect()
        };
        let missing_names = list_absent(&self.schema.column_names, &member);
        let mut extra_names = list_absent(&schema.column_names, first_member);
        let shares_column = missing_names.len() < self.schema.column_names.len();
        let may_differ = shares_column && [schema, &self.schema].iter().all(|schema| schema.format.starts_with("json"));
        if !may_differ && !(missing_names.is_empty() && extra_names.is_empty()) {
            return Err(TableError::DifferentColumns {
                first_path: self.first_path().into(),
                missing_names,
                extra_names,
            });
        }
        extra_names.retain(|name| self.members.iter().all(|other| other.find_column(name).is_none()));
        self.schema.column_names.append(&mut extra_names);
        for (index, name) in self.schema.column_names.iter().enumerate() {
            let is_unreadable =
                member.find_column(name).is_some_and(|index| schema.unreadable_column_indexes.contains(&index));
            if is_unreadable && !self.schema.unreadable_column_indexes.contains(&index) {
                self.schema.unreadable_column_indexes.push(index);
            }
        }
        self.push_member(member);
        Ok(())
    }

    fn push_member(&mut self, member: Member) {
        let member_index = self.members.len();
        self.partitions.extend((0..member.reader.partition_count()).map(|index| (member_index, index)));
        self.members.push(member);
    }
}

impl RowReader for UnionReader {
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
        let (member_index, partition_index) = self.partitions[partition_index];
        let member = &self.members[member_index];
        let find_column = |&index: &usize| member.find_column(&self.schema.column_names[index]);
        let member_indexes: Vec<Option<usize>> = column_indexes.iter().map(find_column).collect();
        let present_indexes: Vec<usize> = member_indexes.iter().flatten().copied().collect();
        let result = if present_indexes.len() == column_indexes.len() {
            member.reader.read_partition(partition_index, &present_indexes, visit, deadline)
        } else {
            let mut buffer = CellBuffer::default();
            let mut add_nulls = |row: Row| {
                let mut present_cells = row.cells.iter().copied();
                let cells = member_indexes.iter().map(|index| index.and_then(|_| present_cells.next()));
                buffer.visit_row(row.line, cells.map(|cell| cell.unwrap_or(Cell::Null)), visit)
            };
            member.reader.read_partition(partition_index, &present_indexes, &mut add_nulls, deadline)
        };
        if self.members.len() == 1 {
            return result;
        }
        result.map_err(|error| error.with_context(|cause| format!("in {}, {cause}", member.path)))
    }
}
