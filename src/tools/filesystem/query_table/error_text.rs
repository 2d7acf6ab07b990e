//! Adds the real names, or the way out, to the error of a query.

use super::sources::{DEFAULT_TABLE_NAME, Source};
use super::table_text::describe_ambiguity;
use crate::base::Error;
use crate::base::nearest::measure_similarity;
use crate::base::phrase::{join_truncated, truncate_chars};
use crate::table::columns::{Ambiguity, AmbiguityKind};
use crate::table::sql::{SqlError, format_name};

const MAX_NAMED_TABLES: usize = 12;
const MAX_NAMED_COLUMNS: usize = 60;
const MAX_NAME_CHARS: usize = 100;
const MIN_SUGGESTION_SIMILARITY: f64 = 0.6;

pub fn explain_query_error(error: Error, sources: &[Source]) -> Error {
    let explanation = match error.downcast_source() {
        Some(SqlError::Read { table_index, source }) => return sources[*table_index].add_read_context(source.clone()),
        Some(SqlError::Invalid { name, .. }) => {
            suggest_column(name.as_deref(), sources).unwrap_or_default() + &describe_tables(sources)
        }
        Some(SqlError::UnknownTable { .. }) => {
            describe_tables(sources) + " Another file is a table under its path in double quotes."
        }
        Some(SqlError::NotSelect) => describe_tables(sources),
        Some(SqlError::AmbiguousColumn { column, ambiguity }) => describe_remedy(&format_name(column), ambiguity),
        Some(SqlError::NotNumeric { .. }) => {
            " Filter such rows out or extract the number; for days between dates, subtract julianday(...) values."
                .into()
        }
        _ => return error,
    };
    error.with_context(|message| format!("{message}{explanation}"))
}

fn suggest_column(name: Option<&str>, sources: &[Source]) -> Option<String> {
    let name = name?;
    let columns = sources.iter().flat_map(|source| &source.reader.schema().column_names);
    let scored = columns.map(|column| (measure_similarity(name, column), column));
    let (similarity, nearest) = scored.min_by(|left, right| right.0.total_cmp(&left.0))?;
    let is_suggestion = similarity >= MIN_SUGGESTION_SIMILARITY && !nearest.eq_ignore_ascii_case(name);
    is_suggestion.then(|| format!(" The nearest column is {}.", format_name(nearest)))
}

fn describe_tables(sources: &[Source]) -> String {
    let has_default = sources.iter().any(|source| source.name.eq_ignore_ascii_case(DEFAULT_TABLE_NAME));
    let max_columns = (2 * MAX_NAMED_COLUMNS / sources.len()).clamp(10, MAX_NAMED_COLUMNS);
    let mut sentences = String::new();
    for (index, source) in sources.iter().take(MAX_NAMED_TABLES).enumerate() {
        let names = &source.reader.schema().column_names;
        let columns = names.iter().map(|name| format_name(&truncate_chars(name, MAX_NAME_CHARS)));
        let alias = if index == 0 && !has_default { " (or data)" } else { "" };
        let columns = join_truncated(columns, max_columns, names.len());
        sentences += &format!(" Table {}{alias} has the columns {columns}.", format_name(&source.name));
    }
    if let Some(others @ [_, ..]) = sources.get(MAX_NAMED_TABLES..) {
        let names = others.iter().map(|source| format_name(&source.name));
        sentences += &format!(" The other tables are {}.", join_truncated(names, MAX_NAMED_COLUMNS, others.len()));
    }
    let column = sources[0].reader.schema().column_names.first().map_or("1".into(), |name| format_name(name));
    sentences + &format!(" Example: SELECT {column}, count(*) FROM {} GROUP BY 1.", format_name(&sources[0].name))
}

fn describe_remedy(column: &str, ambiguity: &Ambiguity) -> String {
    let remedy = match ambiguity.kind {
        AmbiguityKind::DateOrder | AmbiguityKind::MixedDateOrders => {
            let separator = ambiguity.example.text.chars().find(|c| !c.is_ascii_digit()).unwrap_or('/');
            let [day_first, month_first] =
                [["%d", "%m", "%Y"], ["%m", "%d", "%Y"]].map(|parts| parts.join(&separator.to_string()));
            format!("parse_date({column}, '{day_first}') or parse_date({column}, '{month_first}')")
        }
        _ => format!(
            "parse_number({column}, '.') for a decimal point, or parse_number({column}, ',') for a decimal comma"
        ),
    };
    format!(" The cause: {}. Write {remedy}; CAST({column} AS TEXT) gives the text.", describe_ambiguity(ambiguity))
}
