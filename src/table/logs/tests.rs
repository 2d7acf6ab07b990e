use std::ops::{ControlFlow, Range};
use std::sync::Arc;

use super::*;
use crate::base::Deadline;
use crate::base::merge::Merge;
use crate::content::{RawContent, TextSource};
use crate::table::row::{Cell, Row, RowReader};

fn open_log(path: &str, text: &str) -> Option<LogFile> {
    let source = Arc::new(TextSource::sniff(RawContent::from_vec(text.into()), path).unwrap());
    let format = detect_log_format(&source, &Deadline::unbounded(Default::default())).unwrap()?;
    // 2026-03-10.
    Some(LogFile { path: path.into(), source, modified: Some(1_773_100_000), format })
}

fn build_reader(files: &[(&str, &str)]) -> LogReader {
    let files = files.iter().map(|(path, text)| open_log(path, text).expect(text)).collect();
    LogReader::new(files, &Deadline::unbounded(Default::default())).unwrap()
}

fn format_cell(cell: &Cell) -> String {
    match cell {
        Cell::Null => String::new(),
        Cell::Text(text) | Cell::Untyped(text) => (*text).into(),
        Cell::Integer(number) => number.to_string(),
        Cell::Timestamp(time) => time.to_string(),
        other => format!("{other:?}"),
    }
}

/// Each row as its cells in the columns `names`, joined with bars.
fn read_rows(reader: &LogReader, names: &str) -> (Vec<String>, LogReport) {
    let find_column = |name| reader.schema().column_names.iter().position(|column| column == name).expect(name);
    let indexes: Vec<_> = names.split(' ').map(find_column).collect();
    let (mut rows, mut report) = (Vec::new(), LogReport::default());
    for partition_index in 0..reader.partition_count() {
        let mut visit = |row: Row| {
            rows.push(row.cells.iter().map(format_cell).collect::<Vec<_>>().join("|"));
            ControlFlow::Continue(())
        };
        let result =
            reader.read_partition(partition_index, &indexes, &mut visit, &Deadline::unbounded(Default::default()));
        report.merge(result.unwrap().log.unwrap());
    }
    (rows, report)
}

#[track_caller]
fn assert_row(text: &str, format: &str, names: &str, expected: &str) {
    let reader = build_reader(&[("a.log", text)]);
    assert_eq!(reader.schema().format, format, "{text}");
    assert_eq!(read_rows(&reader, names).0, [expected], "{text}");
}

#[test]
fn access_prefixes() {
    let rest = r#"[02/Jan/2027:10:00:00 +0000] "GET /a\" 500 b HTTP/1.1" 404 12 "http://9.9.9.9/" "x y""#;
    let prefixes = [
        ("8.8.8.8 - -", "8.8.8.8|"),
        ("site.example:443 8.8.8.8 - -", "8.8.8.8|site.example:443"),
        ("8.8.8.8 - Ann Lee", "8.8.8.8|"),
        ("Jan 2 web nginx[7]: 8.8.8.8 - -", "8.8.8.8|"),
        ("8.8.8.8, 10.0.0.1 - -", "8.8.8.8|"),
        ("10.0.0.1 8.8.8.8 - -", "8.8.8.8|"),
        ("crawler.example - -", "crawler.example|"),
    ];
    for (prefix, client) in prefixes {
        let expected = format!(r#"{client}|GET|/a\" 500 b|404|12|http://9.9.9.9/|x y"#);
        let names = "ip host method url status bytes referrer user_agent";
        assert_row(&format!("{prefix} {rest}"), "combined access log", names, &expected);
    }
}

#[test]
fn forwarded_address_replaces_only_a_private_peer() {
    for (peer, expected) in [("10.0.0.5", "8.8.8.8"), ("1.1.1.1", "1.1.1.1")] {
        let line =
            format!(r#"{peer} - - [02/Jan/2027:10:00:00 +0000] "GET / HTTP/1.1" 200 1 "-" "x" "10.1.1.1, 8.8.8.8""#);
        assert_row(&line, "combined access log", "ip", expected);
    }
}

#[test]
fn keyed_formats() {
    let nginx = r#"{"time":"17/May/2015:08:05:32 +0000","remote_ip":"8.8.8.8","request":"GET /a HTTP/1.1","response":304,"agent":"APT (0.9.7.9)","line":7}"#;
    assert_row(nginx, "JSON log", "ip url status user_agent line line_2", "8.8.8.8|/a|304|APT (0.9.7.9)|1|7");
    let pino = r#"{"level":50,"time":1772532000123,"msg":"a\"b","db":{"rows":3}}"#;
    assert_row(pino, "JSON log", "level message db.rows", "error|a\"b|3");
    let logfmt = r#"ts=2026-03-03T10:00:00Z level=warn msg="slow query 12" took=5"#;
    assert_row(logfmt, "logfmt log", "level template took", "warn|slow query <num>|5");
    let alb = r#"h2 2026-03-03T10:00:00.1Z app/x 2001:db8::1:4321 10.0.0.1:80 0.0 -1 0.0 502 - 34 366 "GET http://a.example/ HTTP/2.0" "curl 8" - -"#;
    let names = "ip status bytes user_agent target_processing_time";
    assert_row(alb, "AWS load balancer log", names, "2001:db8::1|502|366|curl 8|");
}

#[test]
fn w3c_header_can_change() {
    let text = "#Fields: c-ip sc-status cs-uri-stem cs-uri-query\n8.8.8.8 200 /a b=1\n#Fields: sc-status c-ip\n404 1.1.1.1\nx\n";
    let (rows, report) = read_rows(&build_reader(&[("a.log", text)]), "line ip status url");
    assert_eq!(rows, ["2|8.8.8.8|200|/a?b=1", "4|1.1.1.1|404|"]);
    assert_eq!(report.first_unparsed_line, Some(LineLocation { path: "a.log".into(), line: 5 }));
}

#[test]
fn message_formats() {
    let sshd = "Mar  3 10:00:00 gw sshd[4]: Invalid user 9.9.9.9 from 8.8.8.8 port 22";
    assert_row(sshd, "syslog", "time host source pid ip", "2026-03-03T10:00:00|gw|sshd|4|8.8.8.8");
    let rfc5424 = r#"<165>1 2026-03-03T10:00:00Z gw app - ID47 [a b="\]"][c] Listening on 9.9.9.9"#;
    assert_row(rfc5424, "syslog (RFC 5424)", "level message ip", "notice|Listening on 9.9.9.9|");
    let nginx = r#"2026/03/03 10:00:00 [error] 7#0: *5 timed out, client: 8.8.8.8, upstream: "http://9.9.9.9/""#;
    assert_row(nginx, "nginx error log", "level template ip", "error|timed out|8.8.8.8");
    let apache = "[Tue Mar 03 10:00:00.5 2026] [core:error] [pid 7:tid 8] [client 2001:db8::1:4321] denied";
    assert_row(apache, "Apache error log", "level source message ip", "error|core|denied|2001:db8::1");
    for prefix in
        ["2026-03-03 10:00:00,000 - app - ERROR -", "[2026-03-03 10:00:00] prod.ERROR:", "ERROR 2026-03-03T10:00:00"]
    {
        assert_row(
            &format!("{prefix} no disk"),
            "application log",
            "time level message",
            "2026-03-03T10:00:00|ERROR|no disk",
        );
    }
}

#[test]
fn client_in_message() {
    let cases = [
        ("Failed password for invalid user x from 9.9.9.9 port 1 from 8.8.8.8 port 22", "8.8.8.8"),
        ("Connection from 8.8.8.8 port 1 on 9.9.9.9 port 22", "8.8.8.8"),
        ("ruleset=check_rcpt, relay=[8.8.8.8], reject=553", "8.8.8.8"),
        ("to=<a@a.example>, relay=mx.a.example[9.9.9.9]:25, status=sent", ""),
    ];
    for (message, expected) in cases {
        assert_row(&format!("Mar  3 10:00:00 gw daemon: {message}"), "syslog", "ip", expected);
    }
}

#[test]
fn data_files_are_not_logs() {
    let texts = [
        "time,level,message\n2026-03-03 10:00:00,INFO,a\n2026-03-03 10:00:01,INFO,b\n",
        "time\tlevel\tmessage\n2026-03-03 10:00:00\tINFO\ta\n2026-03-03 10:00:01\tINFO\tb\n",
        "2026-03-03 10:00:00 12.5 13.5\n",
        r#"{"timestamp":"2026-03-03T10:00:00Z","user":"ann","message":"hello"}"#,
        r#"{"time":"2026-03-03T10:00:00Z","level":30,"status":200}"#,
        r#"{"client":"Acme","code":200}"#,
    ];
    for text in texts {
        assert!(open_log("a.log", text).is_none(), "{text}");
    }
}

#[test]
fn every_partitioning_gives_the_same_rows() {
    let trace = "2026-03-03 10:00:00 ERROR a\n\tat b\n\tat c\n2026-03-03 10:00:01 INFO d\n";
    let repeats =
        "Mar  3 10:00:00 gw cron: a\nMar  3 10:00:01 gw last message repeated 2 times\nMar  3 10:00:02 gw cron: b\n";
    for (text, expected) in [(trace, &["1|a\n\tat b\n\tat c", "4|d"][..]), (repeats, &["1|a", "2|a", "2|a", "3|b"])] {
        let ends: Vec<_> = text.match_indices('\n').map(|(index, _)| index as u64 + 1).collect();
        for mask in 0..1 << (ends.len() - 1) {
            let inner = ends.iter().enumerate().filter(|(index, _)| mask >> index & 1 == 1).map(|(_, end)| *end);
            let bounds: Vec<_> = [0].into_iter().chain(inner).chain([text.len() as u64]).collect();
            let ranges: Vec<Range<u64>> = bounds.windows(2).map(|pair| pair[0]..pair[1]).collect();
            let files = vec![(open_log("a.log", text).unwrap(), LogPartitions::from_ranges(ranges))];
            let reader = LogReader::from_partitioned_files(files, &Deadline::unbounded(Default::default())).unwrap();
            assert_eq!(read_rows(&reader, "line message").0, expected, "{bounds:?}");
        }
    }
}

#[test]
fn rotated_files_span_a_year_end() {
    let reader =
        build_reader(&[("a.log.1", "Dec 31 23:00:00 gw cron: a\n"), ("a.log", "Jan  1 01:00:00 gw cron: b\n")]);
    let (rows, report) = read_rows(&reader, "file time");
    assert_eq!(rows, ["a.log.1|2025-12-31T23:00:00", "a.log|2026-01-01T01:00:00"]);
    assert_eq!((Vec::from_iter(report.assumed_years), report.is_zone_assumed), (vec![2025, 2026], true));
}
