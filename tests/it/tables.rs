//! `query_table`: answers, profiles, table names, paging and wording.

use crate::support::*;

pub const SALES: &str = "country,product,units,profit,sold\n\
    Canada,Bike,3,10.10,2024-01-05\n\
    Canada,Helmet,4,0.20,2024-02-10\n\
    Germany,Bike,1,n/a,2024-02-11\n\
    Germany,Helmet,2,7.05,2025-03-01\n\
    Mexico,Bike,5,-3.30,2025-03-09\n";

pub fn start_with_sales() -> (TestContext, Server) {
    let context = TestContext::with_files(&[("sales.csv", SALES)]);
    let server = context.start_server();
    (context, server)
}

pub fn build_query(sql: &str) -> Value {
    json!({"path": "sales.csv", "sql": sql})
}

pub fn select_rows(server: &mut Server, sql: &str) -> Value {
    server.call_complete("query_table", build_query(sql))["rows"].clone()
}

#[test]
fn answer_fields_and_summaries() {
    let (_context, mut server) = start_with_sales();
    let sql = "SELECT country, sum(profit) AS profit, min(sold) FROM data GROUP BY country";
    let result = server.call_complete("query_table", build_query(sql));
    assert_eq!(
        result["rows"],
        json!([["Canada", 10.3, "2024-01-05"], ["Germany", 7.05, "2024-02-11"], ["Mexico", -3.3, "2025-03-09"]])
    );
    assert_eq!(collect_strings(&result["columns"], "name"), ["country", "profit", "min(sold)"]);
    assert_eq!(collect_strings(&result["columns"], "type"), ["text", "real", "date"]);
    assert_eq!(result["total"], 3);
    assert_json_includes(
        &result["tables"][0],
        json!({"name": "data", "path": "sales.csv", "format": "csv", "delimiter": ",", "row_count": 5}),
    );
    let mut snapshot = Snapshot::new();
    snapshot.add_text(&result);
    for sql in ["SELECT sum(units) FROM data WHERE product = 'Bike';", "SELECT a.product, b.units FROM data a, data b"]
    {
        snapshot.add_text(&server.call_complete("query_table", build_query(sql)));
    }
    assert_snapshot!(snapshot);
}

#[test]
fn profiles() {
    let (context, mut server) = start_with_sales();
    context.write("costs.xlsx", read_fixture("costs.xlsx"));
    context.write(
        "access.log",
        format_access_line("8.8.8.8", "/", 200).repeat(2) + &format_access_line("1.1.1.1", "/a", 404),
    );
    let result = server.call_complete("query_table", json!({"path": "sales.csv"}));
    assert_json_includes(
        &result["tables"][0]["columns"][3],
        json!({"name": "profit", "type": "real", "null_count": 1, "min": -3.3, "max": 10.1, "sum": 14.05, "mean": 3.5125}),
    );
    let mut snapshot = Snapshot::new();
    snapshot.add_text(&result);
    for path in ["costs.xlsx", "access.log"] {
        snapshot.add_text(&server.call_complete("query_table", json!({"path": path})));
    }
    assert_snapshot!(snapshot);
}

#[test]
fn sheets_files_and_globs_are_tables() {
    let (context, mut server) = start_with_sales();
    context.write("costs.xlsx", read_fixture("costs.xlsx"));
    context.write("more/regions.csv", "country,region\nCanada,America\nMexico,America\nGermany,Europe\n");
    context.write("parts/a.csv", SALES);
    context.write("parts/b.csv.gz", compress_gzip(SALES));
    let join = "SELECT region, sum(units) FROM data JOIN \"more/regions.csv\" USING (country) GROUP BY 1";
    assert_eq!(select_rows(&mut server, join), json!([["America", 12], ["Europe", 3]]));
    assert_eq!(select_rows(&mut server, "SELECT count(*) FROM \"costs.xlsx#Costs\""), json!([[2]]));
    let cases =
        [("costs.xlsx", "costs", 2), ("costs.xlsx", "data", 2), ("parts", "data", 10), ("parts/*.csv", "data", 5)];
    for (path, table, expected) in cases {
        let arguments = json!({"path": path, "sql": format!("SELECT count(*) FROM {table}")});
        assert_eq!(server.call_complete("query_table", arguments)["rows"], json!([[expected]]), "{path}");
    }
}

#[test]
fn wrong_names_get_real_ones() {
    let (_context, mut server) = start_with_sales();
    let mut snapshot = Snapshot::new();
    for sql in ["SELECT sum(proft) FROM data", "SELECT \"Land\" FROM data", "SELECT * FROM sales", "SELECT FROM"] {
        let text = snapshot.add_error(server.call_failing("query_table", build_query(sql), "invalid_argument"));
        let (_, example) = text.split_once("Example: ").unwrap();
        assert_eq!(select_rows(&mut server, example.split('.').next().unwrap())[0], json!(["Canada", 2]));
    }
    assert_snapshot!(snapshot);
}

#[test]
fn unmatched_filter_names_nearest_values() {
    let (_context, mut server) = start_with_sales();
    let mut snapshot = Snapshot::new();
    let conditions = [
        "country = 'germany'",
        "country IN ('Canada', 'Mexiko')",
        "product LIKE '%helmut%'",
        "units > 50",
        "sold = '2024-02-12'",
        "country = 'Mexico' AND product = 'Helmet'",
    ];
    for condition in conditions {
        let sql = format!("SELECT count(*) FROM data WHERE {condition}");
        snapshot.add_summary(&server.call_complete("query_table", build_query(&sql)));
    }
    assert_snapshot!(snapshot);
}

#[test]
fn rows_and_columns_are_paged_within_byte_cap() {
    let names: Vec<String> = (0..2500).map(|index| format!("c{index}")).collect();
    let long_rows: String = (0..300).map(|index| format!("{index},{}\n", "text ".repeat(40))).collect();
    let context = TestContext::with_files(&[
        ("wide.csv", &format!("{}\n{}\n", names.join(","), vec!["7"; names.len()].join(","))),
        ("long.csv", &format!("id,note\n{long_rows}")),
    ]);
    let mut server = context.write_config("[limits]\nresult_bytes = 8000").start_server();
    let pages = server.call_all_pages("query_table", json!({"path": "long.csv", "sql": "SELECT * FROM data"}));
    assert!(pages.iter().all(|page| page.text.len() <= 8000 && page["total"] == 300));
    let ids = pages.iter().flat_map(|page| page["rows"].as_array().unwrap()).map(|row| row[0].as_i64().unwrap());
    assert!(ids.eq(0..300));

    let pages = server.call_all_pages("query_table", json!({"path": "wide.csv", "limit": 400}));
    let listed_names = pages.iter().flat_map(|page| collect_strings(&page["tables"][0]["columns"], "name"));
    assert_eq!(listed_names.collect::<Vec<_>>(), names);
    let sum = json!({"path": "wide.csv", "sql": "SELECT c70 + c2499 FROM data"});
    assert_eq!(server.call_complete("query_table", sum)["rows"], json!([[14]]));
    server.assert_call_fails(
        "query_table",
        json!({"path": "wide.csv", "sql": "SELECT * FROM data"}),
        "too_large",
        "2500",
    );
}

#[test]
fn excluded_and_hidden_rows_are_reported() {
    let context = TestContext::with_files(&[("sales.csv", "item,price\na,1.50\nb,2.25\nTotal,3.75\n")]);
    context.write("hidden.xlsx", read_fixture("documents/hidden_merged.xlsx"));
    let mut server = context.start_server();
    let result = server.call_complete("query_table", build_query("SELECT sum(price) FROM data"));
    assert_eq!(result["rows"], json!([[3.75]]));
    assert_eq!(result["tables"][0]["excluded_rows"], json!([{"line": 4, "reason": "total"}]));
    assert_contains(&result.summary, "line 4 (total)");
    let result =
        server.call_complete("query_table", json!({"path": "hidden.xlsx", "sql": "SELECT count(*) FROM data"}));
    assert_contains(&result.summary, "1 hidden row is included");
}

#[test]
fn ip_country_needs_a_geoip_tool() {
    let (context, mut server) = start_with_sales();
    let sql = "SELECT ip_country('8.8.8.8'), ip_country('10.0.0.1') IS NULL";
    assert_eq!(select_rows(&mut server, sql), json!([["US", 1]]));
    let mut server = context.start_server_with(&["--tools", "filesystem"]);
    server.assert_call_fails("query_table", build_query(sql), "invalid_argument", "ip_country");
}

#[test]
fn changed_file_is_read_again() {
    let (context, mut server) = start_with_sales();
    context.set_modified("sales.csv", 1_700_000_000);
    assert_eq!(select_rows(&mut server, "SELECT sum(units) FROM data"), json!([[15]]));
    context.write("sales.csv", SALES.replace("Bike,5", "Bike,9"));
    assert_eq!(select_rows(&mut server, "SELECT sum(units) FROM data"), json!([[19]]));
}

#[test]
fn dash_row_is_not_data_and_full_width_digits_are_numbers() {
    let context = TestContext::with_files(&[("sales.csv", "item,units,price\n,-,-\na,1,１２．５０\nb,2,0.25\n")]);
    assert_eq!(select_rows(&mut context.start_server(), "SELECT count(*), sum(price) FROM data"), json!([[2, 12.75]]));
}
