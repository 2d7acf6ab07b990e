//! The SQL of `query_table`: its functions, the silent errors that it closes, and its limits.

use crate::support::*;
use crate::tables::{build_query, select_rows, start_with_sales};

#[test]
fn functions_and_arithmetic() {
    let (_context, mut server) = start_with_sales();
    let cases = [
        ("SELECT 7/2, sum(units)/2, '1/2' /* a/b */ FROM data", json!([[3.5, 7.5, "1/2"]])),
        ("SELECT count(profit), avg(profit) FROM data", json!([[4, 3.5125]])),
        ("SELECT sum(column1), sum(column1) = 0.1 FROM (VALUES (1000000.1), (-1000000.0))", json!([[0.1, 1]])),
        (
            "SELECT median(units), percentile(units, 25), percentile_cont(units, 0.9) FROM data",
            json!([[3.0, 2.0, 4.6]]),
        ),
        ("SELECT percentile_disc(units, 0.5), variance(units), var_pop(units) FROM data", json!([[3.0, 2.5, 2.0]])),
        ("SELECT sum(units) OVER (ORDER BY sold ROWS 1 PRECEDING) FROM data", json!([[3], [7], [5], [3], [7]])),
        (
            "SELECT median(units) OVER (ORDER BY sold ROWS 2 PRECEDING) FROM data",
            json!([[3.0], [3.5], [3.0], [2.0], [2.0]]),
        ),
        ("SELECT count(*) FROM data WHERE country REGEXP '^(C|M)'", json!([[3]])),
        (
            "SELECT regexp_extract('a=12', '=(\\d+)', 1), regexp_replace('a1', '\\d', '#'), upper('é')",
            json!([["12", "a#", "É"]]),
        ),
        ("SELECT year(sold), count(*) FROM data GROUP BY 1", json!([[2024, 3], [2025, 2]])),
        ("SELECT date_trunc('week', '2024-02-11'), quarter('2024-04-01 10:00:00')", json!([["2024-02-05", 2]])),
        ("SELECT count(*) FROM data WHERE strftime('%m', sold) = 2", json!([[2]])),
        ("SELECT count(*) FROM data WHERE sold >= '2024-02-10T00:00:00' AND units <> '5'", json!([[3]])),
        ("SELECT count(*) FROM data WHERE country = 'canada' COLLATE NOCASE", json!([[2]])),
        ("SELECT count(*) FROM data a LEFT JOIN data b ON b.units = a.units + 3 WHERE b.units IS NULL", json!([[3]])),
    ];
    for (sql, expected) in cases {
        assert_eq!(select_rows(&mut server, sql), expected, "{sql}");
    }
}

#[test]
fn determined_bare_columns_are_allowed() {
    let (_context, mut server) = start_with_sales();
    let cases = [
        ("SELECT country, max(profit) FROM data", json!([["Canada", 10.1]])),
        ("SELECT country, sum(units) FROM data WHERE country = 'Canada'", json!([["Canada", 7]])),
        ("SELECT year(sold) y, count(*) n FROM data GROUP BY y HAVING n > 2 ORDER BY n", json!([[2024, 3]])),
        ("SELECT year(sold) FROM data GROUP BY strftime('%Y', sold) ORDER BY 1 DESC", json!([[2025], [2024]])),
        (
            "WITH t AS (SELECT d.product, count(*) FROM data d GROUP BY product) SELECT max(product) FROM t",
            json!([["Helmet"]]),
        ),
        (
            "SELECT sum(units) / sum(sum(units)) OVER () AS units FROM data GROUP BY product ORDER BY units",
            json!([[0.4], [0.6]]),
        ),
        (
            "SELECT CASE WHEN units > 2 THEN 'many' ELSE 'few' END size, count(*) FROM data GROUP BY size",
            json!([["few", 2], ["many", 3]]),
        ),
        (
            "SELECT (SELECT count(*) + a.units FROM data b WHERE b.units > a.units) FROM data a LIMIT 2",
            json!([[5], [5]]),
        ),
    ];
    for (sql, expected) in cases {
        assert_eq!(select_rows(&mut server, sql), expected, "{sql}");
    }
}

#[test]
fn silently_wrong_queries_fail() {
    let (_context, mut server) = start_with_sales();
    let mut snapshot = Snapshot::new();
    let statements = [
        "SELECT sum(country) FROM data",
        "SELECT sum(units * product) FROM data",
        "SELECT avg(CAST(product AS REAL)) FROM data",
        "SELECT max(sold) - min(sold) FROM data",
        "SELECT count(*) FROM data WHERE sold > '02/10/2024'",
        "SELECT count(*) FROM data WHERE sold > 2024",
        "SELECT country, sum(units) FROM data",
        "SELECT country, sum(units) FROM data GROUP BY country ORDER BY profit DESC",
        "SELECT country, sum(units) AS units FROM data GROUP BY country HAVING units > 3",
        "SELECT country, min(units), max(units) FROM data",
        "SELECT * FROM data GROUP BY country",
        "SELECT percentile(units, 0.95) FROM data",
    ];
    for sql in statements {
        snapshot.add_error(server.call_failing("query_table", build_query(sql), "invalid_argument"));
    }
    assert_snapshot!(snapshot);
}

#[test]
fn ambiguous_column_fails_only_when_used() {
    let context =
        TestContext::with_files(&[("sales.csv", "day;amount;units\n01/02/2024;1,200;2\n03/04/2024;3,400;5\n")]);
    let mut server = context.start_server();
    let mut snapshot = Snapshot::new();
    assert_eq!(select_rows(&mut server, "SELECT sum(units) FROM data"), json!([[7]]));
    for sql in ["SELECT max(day) FROM data", "SELECT sum(amount) FROM data"] {
        snapshot.add_error(server.call_failing("query_table", build_query(sql), "ambiguous"));
    }
    let sql = "SELECT max(parse_date(day, '%d/%m/%Y')), sum(parse_number(amount, ',')) FROM data";
    assert_eq!(select_rows(&mut server, sql), json!([["2024-04-03", 4.6]]));
    assert_snapshot!(snapshot);
}

#[test]
fn only_select_runs() {
    let (context, mut server) = start_with_sales();
    let output_path = context.get_absolute_path("output.db");
    let statements = [
        &format!("ATTACH '{output_path}' AS other"),
        &format!("VACUUM INTO '{output_path}'"),
        "DELETE FROM data",
        "WITH t AS (SELECT 1) DELETE FROM data",
        "PRAGMA temp_store = FILE",
        "SELECT * FROM pragma_database_list()",
        "SELECT load_extension('missing')",
        "SELECT 1; SELECT 2",
    ];
    for sql in statements {
        server.call_failing("query_table", build_query(sql), "invalid_argument");
    }
    assert!(!std::path::Path::new(&output_path).exists());
    context.write(".env", "name,value\nhush,1\n");
    server.call_failing("query_table", build_query("SELECT * FROM \".env\""), "private");
    server.call_failing("query_table", build_query("SELECT * FROM \"../outside.csv\""), "outside_roots");
}

const ENDLESS_ROWS: &str = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n)";

#[test]
fn deadline_stops_query() {
    let (context, _) = start_with_sales();
    let mut server = context.write_config("[limits]\ncall_seconds = 1").start_server();
    let sql = format!("{ENDLESS_ROWS} SELECT count(*) FROM n");
    server.assert_call_fails("query_table", build_query(&sql), "timeout", "each recursion ends");
}

#[test]
fn memory_limit_stops_query_and_spares_crawl_store() {
    let (context, _) = start_with_sales();
    let site = start_branching_site(2, std::time::Duration::ZERO);
    let mut server = context.start_server_for(&site);
    let sql = format!("{ENDLESS_ROWS} SELECT i, zeroblob(1000000) || i FROM n ORDER BY -i");
    server.assert_call_fails("query_table", build_query(&sql), "too_large", "memory limit of 1 GB");
    server.call_complete("crawl_website", json!({"url": site.url("/")}));
    assert_eq!(select_rows(&mut server, "SELECT count(*) FROM data"), json!([[5]]));
}
