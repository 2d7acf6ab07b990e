//! The formats that `query_table` reads, and the counts of `file_info`.

use crate::support::*;

fn select_rows(server: &mut Server, path: &str, sql: &str) -> Value {
    server.call_complete("query_table", json!({"path": path, "sql": sql}))["rows"].clone()
}

#[test]
fn live_database_is_read_with_its_log() {
    let context = TestContext::new();
    let connection = rusqlite::Connection::open(context.get_absolute_path("live.db")).unwrap();
    connection.execute_batch("PRAGMA journal_mode = WAL; CREATE TABLE t(n); INSERT INTO t VALUES (1), (2)").unwrap();
    let mut server = context.start_server();
    assert_eq!(select_rows(&mut server, "live.db", "SELECT sum(n) FROM t"), json!([[3]]));
    connection.execute_batch("INSERT INTO t VALUES (4); BEGIN; INSERT INTO t VALUES (8)").unwrap();
    assert_eq!(select_rows(&mut server, "live.db", "SELECT sum(n) FROM t"), json!([[7]]));
}

#[test]
fn parquet_values() {
    let context = TestContext::new();
    context.write("types.parquet", read_fixture("types.parquet"));
    let rows = select_rows(&mut context.start_server(), "types.parquet", "SELECT price, day, name FROM data");
    assert_eq!(rows, json!([[-1200.05, "1969-12-31", "007"], [null, null, null]]));
}

#[test]
fn directory_is_one_table_if_columns_agree() {
    let context = TestContext::with_files(&[("parts/a.csv", "k,n\nx,1\n"), ("parts/b.csv", "N;K\n2;y\n")]);
    let mut server = context.start_server();
    assert_eq!(select_rows(&mut server, "parts", "SELECT sum(n) FROM data"), json!([[3]]));
    context.write("parts/c.csv", "k,cost\nz,4\n");
    let mut snapshot = Snapshot::new();
    let message = snapshot.add_error(server.call_failing("query_table", json!({"path": "parts"}), "invalid_argument"));
    assert_contains(&message, "missing: n; extra: cost");
}

#[test]
fn private_file_in_directory_is_refused() {
    let context = TestContext::with_files(&[("parts/a.csv", "k,n\nx,1\n"), ("parts/token.json", r#"{"k": 1}"#)]);
    context.start_server().call_failing("query_table", json!({"path": "parts"}), "private");
}

#[test]
fn file_info_skips_comments_and_reports_unclosed_quote() {
    let gauge = "# calibration note\n".repeat(30) + "day,level,flow\n1,2,3\n2,3,4\n3,5,6\n";
    let context =
        TestContext::with_files(&[("gauge.csv", &gauge), ("parts.csv", "id,part\n1,bolt\n2,\"nut\n3,clip\n")]);
    let mut server = context.start_server();
    let info = server.call_single_item("file_info", json!({"path": "gauge.csv"}));
    assert_json_includes(&info, json!({"rows": 3, "columns": ["day", "level", "flow"]}));
    let error = server.call_failing("file_info", json!({"path": "parts.csv"}), "unsupported");
    assert_contains(&Snapshot::new().add_error(error), "line 3");
}
