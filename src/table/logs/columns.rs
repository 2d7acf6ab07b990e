//! The columns of a log.

use foldhash::{HashMap, HashSet};

use super::record::Role;

/// Maximum number of columns for a log's own fields. Further fields are left out, and reported.
pub(super) const MAX_FIELD_COUNT: usize = 1000;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Column {
    File,
    Line,
    Time,
    Message,
    Template,
    Ip,
    Url,
    Text(Role),
    Integer(Role),
    /// One of the log's own fields.
    Field,
}

const COMMON_COLUMNS: [(&str, Column); 6] = [
    ("line", Column::Line),
    ("time", Column::Time),
    ("level", Column::Text(Role::Level)),
    ("message", Column::Message),
    ("template", Column::Template),
    ("ip", Column::Ip),
];
const REQUEST_COLUMNS: [(&str, Column); 7] = [
    ("method", Column::Text(Role::Method)),
    ("url", Column::Url),
    ("status", Column::Integer(Role::Status)),
    ("bytes", Column::Integer(Role::Bytes)),
    ("referrer", Column::Text(Role::Referrer)),
    ("user_agent", Column::Text(Role::UserAgent)),
    ("forwarded_for", Column::Text(Role::ForwardedFor)),
];
const EXTRA_COLUMNS: [(&str, Role, Column); 3] = [
    ("host", Role::Host, Column::Text(Role::Host)),
    ("source", Role::Source, Column::Text(Role::Source)),
    ("pid", Role::ProcessId, Column::Integer(Role::ProcessId)),
];

/// What the files of a table hold.
#[derive(Default)]
pub(super) struct LogContents {
    pub has_requests: bool,
    pub extra_roles: Vec<Role>,
    /// In the order of their first occurrence.
    keys: Vec<String>,
    known_keys: HashSet<String>,
    pub exceeds_field_limit: bool,
}

impl LogContents {
    pub fn add_key(&mut self, key: &str) {
        if self.known_keys.contains(key) {
            return;
        }
        if self.keys.len() == MAX_FIELD_COUNT {
            self.exceeds_field_limit = true;
            return;
        }
        self.known_keys.insert(key.into());
        self.keys.push(key.into());
    }

    pub fn append(&mut self, other: Self) {
        self.has_requests |= other.has_requests;
        self.exceeds_field_limit |= other.exceeds_field_limit;
        other.keys.iter().for_each(|key| self.add_key(key));
    }
}

#[derive(Default)]
pub(super) struct ColumnSet {
    pub names: Vec<String>,
    pub columns: Vec<Column>,
    pub indexes_by_key: HashMap<String, usize>,
}

impl ColumnSet {
    pub fn new(contents: &LogContents, has_file_column: bool) -> Self {
        let mut columns = Vec::from_iter(has_file_column.then_some(("file", Column::File)));
        columns.extend(COMMON_COLUMNS);
        if contents.has_requests {
            columns.extend(REQUEST_COLUMNS);
        }
        // A field with the name of one of these columns is what that column shows.
        let is_derived = |column| matches!(column, Column::File | Column::Line | Column::Template);
        let shown_keys: Vec<_> =
            columns.iter().filter(|(_, column)| !is_derived(*column)).map(|(name, _)| *name).collect();
        let extra_columns = EXTRA_COLUMNS.into_iter().filter(|(_, role, _)| contents.extra_roles.contains(role));
        columns.extend(extra_columns.map(|(name, _, column)| (name, column)));

        let mut set = Self::default();
        columns.into_iter().for_each(|(name, column)| set.push(name, column));
        for key in contents.keys.iter().filter(|key| !shown_keys.iter().any(|name| name.eq_ignore_ascii_case(key))) {
            set.indexes_by_key.insert(key.clone(), set.columns.len());
            set.push(if key.is_empty() { "field" } else { key }, Column::Field);
        }
        set
    }

    /// A name that is taken gets a suffix: `line_2`.
    fn push(&mut self, name: &str, column: Column) {
        let (mut unique_name, mut suffix) = (name.to_owned(), 1);
        while self.names.iter().any(|taken| taken.eq_ignore_ascii_case(&unique_name)) {
            suffix += 1;
            unique_name = format!("{name}_{suffix}");
        }
        self.names.push(unique_name);
        self.columns.push(column);
    }
}
