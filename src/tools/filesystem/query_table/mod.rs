mod answer;
mod error_text;
mod output;
mod profile;
mod report;
mod result_text;
mod sources;
mod table_text;

use schemars::JsonSchema;
use serde::Deserialize;

use crate::base::Result;
use crate::tool_api::{CompactDefinition, Context, NetworkAccess, Paging, Tool, ToolMetadata};
use output::QueryTableOutput;

pub struct QueryTable;

#[derive(Deserialize, JsonSchema)]
pub struct QueryTableArgs {
    /// A table file or log, or a directory or glob of files with the same columns.
    path: String,
    /// One SELECT in SQLite's dialect. The table is `data`; a sheet also goes by its name, and another file by its
    /// path in double quotes. Omit it to get the columns with their types, sums and commonest values.
    sql: Option<String>,
    #[serde(flatten)]
    paging: Paging,
}

impl Tool for QueryTable {
    const METADATA: ToolMetadata = ToolMetadata {
        name: "query_table",
        title: "Query a table",
        description: "Computes totals, groups, top rows and joins over all rows of a CSV file, workbook, JSON file, \
            SQLite database, Parquet file or log, such as SELECT country, sum(profit) FROM data GROUP BY 1. Has \
            median, percentile, REGEXP, year, month and date_trunc. A log has the columns time, level, message and \
            template, and an access log also ip, url, status and bytes.",
        related_tools: &[("get_stats", "ip_country(ip) gives a country code, as in get_stats.")],
        compact: CompactDefinition {
            description: "Sum, count, average or rank the rows of a CSV file, spreadsheet, JSON file, database or log.",
            related_tools: &[],
            arguments: &[
                ("path", "The file"),
                ("sql", "Like SELECT city, sum(price) FROM data GROUP BY city. Omit to see the columns and totals"),
            ],
        },
        network_access: NetworkAccess::Local,
    };
    type Args = QueryTableArgs;
    type Output = QueryTableOutput;

    fn run(args: QueryTableArgs, cx: &Context) -> Result<QueryTableOutput> {
        let sources = sources::open_path(&args.path, cx)?;
        match args.sql.as_deref().filter(|sql| !sql.trim().is_empty()) {
            Some(sql) => answer::answer_query(sql, sources, args.paging, cx),
            None => profile::profile_sources(&sources, args.paging, cx),
        }
    }
}
