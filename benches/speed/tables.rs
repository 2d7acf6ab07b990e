//! `query_table` beside DuckDB on CSV files, and beside pandas on a workbook.

use std::fmt;
use std::fs::File;
use std::io::{BufWriter, Write};
use std::path::Path;
use std::process::Command;

use fastrand::Rng;
use harness::client::Client;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::inputs;
use crate::measure::{build_lookout_command, format_miss, measure_time};

/// `LOOKOUT_BENCH_ROWS`, a comma-separated list, replaces these.
const DEFAULT_ROW_COUNTS: &str = "1000,2000000,20000000";
/// A slow query is measured instead of timing out.
const CONFIG: &str = "[limits]\ncall_seconds = 300\n";
const WORKBOOK_ROW_COUNT: usize = 50_000;
const PRODUCT_COUNT: usize = 1000;
const MAX_RUN_COUNT: usize = 3;
const MAX_TOTAL_SECONDS: f64 = 2.0;
const COUNTRIES: [&str; 8] = ["Canada", "Chile", "France", "Germany", "India", "Japan", "Mexico", "Norway"];
const GROUPED_SUM: &str = "SELECT country, sum(amount) FROM data GROUP BY 1 ORDER BY 1";
const QUERIES: [(&str, &str); 10] = [
    ("Total", "SELECT sum(amount), avg(quantity) FROM data"),
    ("Filter", "SELECT count(*), sum(amount) FROM data WHERE country = 'Norway' AND quantity > 15"),
    ("Grouped sum", GROUPED_SUM),
    ("Two keys", "SELECT country, channel, count(*), avg(amount) FROM data GROUP BY 1, 2 ORDER BY 1, 2"),
    ("Top customers", "SELECT customer, sum(quantity) AS n FROM data GROUP BY 1 ORDER BY n DESC, 1 LIMIT 10"),
    ("Top rows", "SELECT id, amount FROM data ORDER BY amount DESC, id LIMIT 10"),
    ("By month", "SELECT month(ordered), sum(amount * quantity) FROM data GROUP BY 1 ORDER BY 1"),
    ("Median", "SELECT channel, median(amount) FROM data GROUP BY 1 ORDER BY 1"),
    ("Text match", "SELECT count(DISTINCT product) FROM data WHERE note LIKE '%late%'"),
    ("Join", "SELECT category, sum(amount) FROM data JOIN \"products.csv\" USING (product) GROUP BY 1 ORDER BY 1"),
];

#[derive(Clone, Deserialize)]
struct Measurement {
    wall_seconds: f64,
    cpu_seconds: f64,
    peak_kilobytes: u64,
    rows: Value,
}

impl fmt::Display for Measurement {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let decimals = usize::from(self.wall_seconds < 0.1);
        let (wall, cpu, megabytes) = (self.wall_seconds * 1e3, self.cpu_seconds * 1e3, self.peak_kilobytes / 1000);
        write!(formatter, "{wall:.decimals$} ms, {cpu:.0} ms CPU, {megabytes} MB")
    }
}

pub fn run(work_directory: &Path) {
    println!("| Rows | Query | First | Later | Peer | First, times as fast | Later, times as fast |");
    println!("|---|---|---|---|---|---|---|");
    let row_counts = std::env::var("LOOKOUT_BENCH_ROWS").unwrap_or(DEFAULT_ROW_COUNTS.into());
    for row_count in row_counts.split(',').map(|count| count.parse().expect("a row count")) {
        let root = inputs::prepare_directory(work_directory, &format!("orders-{row_count}"), |directory, rng| {
            write_orders(directory, rng, row_count).expect("room");
        });
        harness::files::write(&root.with_extension("home").join(".config/lookout/tools.toml"), CONFIG);
        let targets = if row_count <= 1000 { [10.0, 10.0] } else { [1.0, 2.0] };
        for (label, sql) in QUERIES {
            let peer_output = run_peer(&root, &["duckdb", &sql.replace("FROM data", "FROM 'orders.csv'")]);
            let arguments = json!({"path": "orders.csv", "sql": sql});
            print_comparison(&format!("{row_count} | {label}"), &root, &arguments, &peer_output, targets);
        }
    }
    let root = inputs::prepare_directory(work_directory, "orders-workbook", |directory, rng| {
        write_orders(directory, rng, WORKBOOK_ROW_COUNT).expect("room");
        run_peer(directory, &["convert", "orders.csv", "orders.xlsx"]);
    });
    let peer_output = run_peer(&root, &["pandas", "orders.xlsx"]);
    let arguments = json!({"path": "orders.xlsx", "sql": GROUPED_SUM});
    print_comparison(&format!("{WORKBOOK_ROW_COUNT} | Workbook"), &root, &arguments, &peer_output, [10.0, 10.0]);
}

fn write_orders(directory: &Path, rng: &mut Rng, row_count: usize) -> std::io::Result<()> {
    const NOTES: [&str; 4] = ["", "delivered on time", "\"arrived late, refunded\"", "gift wrapped"];
    let mut orders = BufWriter::new(File::create(directory.join("orders.csv"))?);
    writeln!(orders, "id,ordered,customer,country,channel,product,quantity,amount,note")?;
    for id in 1..=row_count {
        let ordered = format_args!("2025-{:02}-{:02}", rng.u8(1..=12), rng.u8(1..=28));
        let (customer, country) = (rng.u32(..100_000), COUNTRIES[rng.usize(..COUNTRIES.len())]);
        let (channel, product) = (["web", "shop", "phone"][rng.usize(..3)], rng.usize(..PRODUCT_COUNT));
        let (quantity, cents, note) = (rng.u8(1..=20), rng.u32(100..100_000), NOTES[rng.usize(..NOTES.len())]);
        let amount = format_args!("{}.{:02}", cents / 100, cents % 100);
        writeln!(orders, "{id},{ordered},C{customer},{country},{channel},P{product},{quantity},{amount},{note}")?;
    }
    let products = (0..PRODUCT_COUNT).map(|product| format!("P{product},category {}\n", product % 12));
    std::fs::write(directory.join("products.csv"), format!("product,category\n{}", products.collect::<String>()))?;
    orders.flush()
}

fn run_peer(directory: &Path, arguments: &[&str]) -> Vec<u8> {
    let mut command = Command::new("python3");
    command.args(["-c", include_str!("table_peers.py")]).args(arguments).current_dir(directory);
    let output = command.output().expect("Python is installed");
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    output.stdout
}

fn print_comparison(label: &str, root: &Path, arguments: &Value, peer_output: &[u8], targets: [f64; 2]) {
    let peer: Measurement = serde_json::from_slice(peer_output).expect("the peer's report");
    let [first, later] = match measure_first_and_later(root, arguments) {
        Ok(measurements) => measurements,
        Err(code) => return println!("| {label} | `{code}` | | {peer} | **missed** | **missed** |"),
    };
    let format_ratio = |own: &Measurement, target: f64| {
        assert!(are_equal(&own.rows, &peer.rows), "{label}: {} differs from {}", own.rows, peer.rows);
        let ratio = peer.wall_seconds / own.wall_seconds;
        format!("{ratio:.2}{}", format_miss(ratio < target))
    };
    let (first_ratio, later_ratio) = (format_ratio(&first, targets[0]), format_ratio(&later, targets[1]));
    println!("| {label} | {first} | {later} | {peer} | {first_ratio} | {later_ratio} |");
}

/// The medians of the first and of the second call of a new process, or the code of an error.
fn measure_first_and_later(root: &Path, arguments: &Value) -> Result<[Measurement; 2], String> {
    let (mut first, mut later) = (Vec::<Measurement>::new(), Vec::new());
    while first.len() < MAX_RUN_COUNT && first.iter().map(|run| run.wall_seconds).sum::<f64>() < MAX_TOTAL_SECONDS {
        let mut server = Client::connect(&mut build_lookout_command(root));
        first.push(measure_query(&mut server, arguments)?);
        later.push(measure_query(&mut server, arguments)?);
    }
    Ok([first, later].map(|mut runs| {
        runs.sort_by(|left, right| left.wall_seconds.total_cmp(&right.wall_seconds));
        runs.swap_remove(runs.len() / 2)
    }))
}

fn measure_query(server: &mut Client, arguments: &Value) -> Result<Measurement, String> {
    let cpu_start = read_cpu_seconds(server);
    let (time, line) = measure_time(|| {
        server.send_tool_call("query_table", arguments.clone());
        server.receive_line().expect("a reply")
    });
    let mut reply: Value = serde_json::from_str(&line).expect("JSON");
    if reply["result"]["isError"] == true {
        return Err(reply["result"]["_meta"]["lookout/error"].to_string());
    }
    Ok(Measurement {
        wall_seconds: time.as_secs_f64(),
        cpu_seconds: read_cpu_seconds(server) - cpu_start,
        peak_kilobytes: server.read_proc_value("status", "VmHWM"),
        rows: reply["result"]["structuredContent"]["rows"].take(),
    })
}

/// The user and system time of the server and of its children that have exited, in ticks of 10 ms.
fn read_cpu_seconds(server: &Client) -> f64 {
    let stat = std::fs::read_to_string(format!("/proc/{}/stat", server.child.id())).expect("a running server");
    stat.split(' ').skip(13).take(4).map(|ticks| ticks.parse::<f64>().expect("a tick count") / 100.0).sum()
}

/// The peers add reals in floating point, so their last digits may differ.
fn are_equal(left: &Value, right: &Value) -> bool {
    match (left, right) {
        (Value::Array(left), Value::Array(right)) => {
            left.len() == right.len() && left.iter().zip(right).all(|(left, right)| are_equal(left, right))
        }
        _ => match left.as_f64().zip(right.as_f64()) {
            Some((left, right)) => (left - right).abs() <= right.abs() * 1e-11,
            None => left == right,
        },
    }
}
