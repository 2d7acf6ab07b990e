//! Timing a call or a command, and printing one beside the other.

use std::fmt;
use std::path::Path;
use std::process::Command;
use std::time::{Duration, Instant};

use harness::client::{Client, extract_text};
use serde_json::Value;

pub const LOOKOUT: &str = env!("CARGO_BIN_EXE_lookout");

#[derive(Clone, Copy)]
pub struct Cost {
    pub time: Duration,
    pub peak_kilobytes: u64,
}

impl fmt::Display for Cost {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let milliseconds = self.time.as_secs_f64() * 1000.0;
        let decimals = if milliseconds < 1.0 { 2 } else { usize::from(milliseconds < 20.0) };
        write!(f, "{milliseconds:.decimals$} ms, {} MB", (self.peak_kilobytes * 1024).div_ceil(1_000_000))
    }
}

/// The median of the runs that fit in half a second, five at least. Work that takes over five seconds runs once.
pub fn measure_median(mut run: impl FnMut() -> Duration) -> Duration {
    let (start_time, mut times) = (Instant::now(), vec![run()]);
    while times[0] < Duration::from_secs(5) && (times.len() < 5 || start_time.elapsed() < Duration::from_millis(500)) {
        times.push(run());
    }
    times.sort();
    times[times.len() / 2]
}

pub fn measure_time<T>(operation: impl FnOnce() -> T) -> (Duration, T) {
    let start_time = Instant::now();
    let result = operation();
    (start_time.elapsed(), result)
}

/// Lookout with its defaults, whatever the user's configuration says, and its data beside the root.
pub fn build_lookout_command(root: &Path) -> Command {
    let mut command = Command::new(LOOKOUT);
    command.arg("--root").arg(root).env_clear().env("HOME", root.with_extension("home"));
    command
}

/// The time from sending a call to having read its reply, and the reply.
fn measure_round_trip(server: &mut Client, tool: &str, arguments: &Value) -> (Duration, Value) {
    let (time, line) = measure_time(|| {
        server.send_tool_call(tool, arguments.clone());
        server.receive_line().expect("a reply")
    });
    let reply: Value = serde_json::from_str(&line).expect("JSON");
    let is_complete = reply["result"].is_object()
        && reply["result"]["isError"] != true
        && reply["result"]["structuredContent"]["partial"] != true;
    assert!(is_complete, "{tool} {arguments}: {}", extract_text(&reply));
    (time, reply)
}

/// The result of an MCP call, as the fields of Lookout's or the text of a peer's.
pub struct CallMeasurement {
    pub cost: Cost,
    pub fields: Value,
    pub text: String,
}

impl CallMeasurement {
    pub fn new(time: Duration, server: &Client, mut reply: Value) -> Self {
        let cost = Cost { time, peak_kilobytes: server.read_proc_value("status", "VmHWM") };
        Self { cost, text: extract_text(&reply), fields: reply["result"]["structuredContent"].take() }
    }

    pub fn get_number(&self, pointer: &str) -> u64 {
        self.fields.pointer(pointer).and_then(Value::as_u64).unwrap_or_else(|| panic!("no {pointer} in {}", self.text))
    }
}

/// Measures a call repeated in one process.
pub fn measure_repeated_call(server: &mut Client, tool: &str, arguments: &Value) -> CallMeasurement {
    let mut last = Value::Null;
    let time = measure_median(|| {
        let time;
        (time, last) = measure_round_trip(server, tool, arguments);
        time
    });
    CallMeasurement::new(time, server, last)
}

/// Measures the first call of a new process, so that nothing is cached.
pub fn measure_first_call(command: &mut Command, tool: &str, arguments: &Value) -> CallMeasurement {
    let mut last = None;
    let time = measure_median(|| {
        let mut server = Client::connect(command);
        let (time, reply) = measure_round_trip(&mut server, tool, arguments);
        last.insert(CallMeasurement::new(time, &server, reply)).cost.time
    });
    let last = last.expect("one run at least");
    CallMeasurement { cost: Cost { time, ..last.cost }, ..last }
}

/// Measures the call as `lookout call`, with the arguments and environment of `server`.
pub fn measure_cli_call(server: &Command, tool: &str, arguments: &Value) -> Duration {
    let mut command = Command::new(LOOKOUT);
    command
        .args(server.get_args())
        .args(["call", tool])
        .env_clear()
        .envs(server.get_envs().filter_map(|(key, value)| Some((key, value?))));
    for (key, value) in arguments.as_object().expect("arguments are an object") {
        command.arg(format!("{key}={}", value.as_str().map_or(value.to_string(), Into::into)));
    }
    measure_median(|| {
        let (time, output) = measure_time(|| command.output().expect("Lookout starts"));
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        time
    })
}

/// A shell line's cost, with the memory of its largest process, and its output.
pub fn measure_shell(directory: &Path, line: &str) -> (Cost, String) {
    let mut command = Command::new("/usr/bin/time");
    command.args(["-f", "%M", "sh", "-c", line]).current_dir(directory).env("LC_ALL", "C");
    let mut last = None;
    let time = measure_median(|| {
        let (time, output) = measure_time(|| command.output().expect("GNU time is installed"));
        last = Some(output);
        time
    });
    let output = last.expect("one run at least");
    let errors = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success(), "{line}: {errors}");
    let peak_kilobytes = errors.lines().last().and_then(|line| line.parse().ok()).expect("time's report");
    (Cost { time, peak_kilobytes }, String::from_utf8_lossy(&output.stdout).into())
}

/// The sum of the numbers that end the lines, as `rg -c` prints them.
pub fn sum_counts(output: &str) -> u64 {
    output
        .lines()
        .map(|line| line.rsplit(':').next().and_then(|count| count.trim().parse::<u64>().ok()).expect("a count"))
        .sum()
}

/// One workload, measured for Lookout and then for each peer.
pub struct Row {
    label: String,
    pub lookout_call: CallMeasurement,
    cli_time: Option<Duration>,
}

impl Row {
    pub fn print_header() {
        println!(
            "| Work | Lookout over stdio | `lookout call` | Peer | Its cost | Times as fast | Target |\n|---|---|---|---|---|---|---|"
        );
    }

    /// Times a first call over stdio, and the same through `lookout call`.
    pub fn measure(label: &str, command: &mut Command, tool: &str, arguments: Value) -> Self {
        let lookout_call = measure_first_call(command, tool, &arguments);
        Self { label: label.into(), lookout_call, cli_time: Some(measure_cli_call(command, tool, &arguments)) }
    }

    pub fn new(label: &str, lookout_call: CallMeasurement) -> Self {
        Self { label: label.into(), lookout_call, cli_time: None }
    }

    pub fn with_cli_time(self, cli_time: Duration) -> Self {
        Self { cli_time: Some(cli_time), ..self }
    }

    fn print(&self, peer_columns: &str, target: &str) {
        let cli_time = self.cli_time.map_or(String::new(), |time| format!("{:.0} ms", time.as_secs_f64() * 1000.0));
        println!("| {} | {} | {cli_time} | {peer_columns} | {target} |", self.label, self.lookout_call.cost);
    }

    pub fn print_comparison(&self, peer: &str, cost: Cost, target: Option<f64>) -> &Self {
        let ratio = cost.time.as_secs_f64() / self.lookout_call.cost.time.as_secs_f64();
        let target = target.map_or(String::new(), |target| format!("{target}{}", format_miss(ratio < target)));
        self.print(&format!("{peer} | {cost} | {ratio:.2}"), &target);
        self
    }

    pub fn print_time_target(&self, milliseconds: f64) {
        self.print(
            "| |",
            &format!(
                "{milliseconds} ms{}",
                format_miss(self.lookout_call.cost.time.as_secs_f64() * 1000.0 > milliseconds)
            ),
        );
    }

    pub fn print_memory_target(&self, megabytes: u64) -> &Self {
        self.print(
            "| |",
            &format!(
                "{megabytes} MB{}",
                format_miss(self.lookout_call.cost.peak_kilobytes * 1024 > megabytes * 1_000_000)
            ),
        );
        self
    }

    /// Compares with the shell command `line`, whose printed counts must add up to the field at `pointer`.
    pub fn print_count_comparison(
        &self,
        peer: &str,
        directory: &Path,
        line: &str,
        pointer: &str,
        target: Option<f64>,
    ) -> &Self {
        let (cost, output) = measure_shell(directory, line);
        assert_eq!(self.lookout_call.get_number(pointer), sum_counts(&output), "{} differs from {peer}", self.label);
        self.print_comparison(peer, cost, target)
    }
}

pub fn format_miss(is_missed: bool) -> &'static str {
    if is_missed { ", **missed**" } else { "" }
}
