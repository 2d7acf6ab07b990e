//! Reading any text as a log never panics, and gives rows whose lines ascend.
#![no_main]

use std::ops::ControlFlow;
use std::sync::Arc;

use lookout::base::Deadline;
use lookout::content::{RawContent, TextSource};
use lookout::table::logs::{LogFile, LogReader, detect_log_format};
use lookout::table::row::{Row, RowReader};

/// One of each format. The input is parsed in the format of the sample that its first byte selects.
const SAMPLES: [&str; 10] = [
    r#"8.8.8.8 - - [03/Mar/2026:10:00:00 +0000] "GET / HTTP/1.1" 200 1"#,
    "#Fields: c-ip sc-status\n8.8.8.8 200",
    r#"h2 2026-03-03T10:00:00Z x 8.8.8.8:1 - 0 0 0 200 200 1 1 "GET / HTTP/2.0""#,
    r#"{"ip":"8.8.8.8","status":200}"#,
    "level=info msg=a",
    "2026/03/03 10:00:00 [error] 7#0: a",
    "[Tue Mar 03 10:00:00 2026] [error] a",
    "<165>1 - - - - - - a",
    "Mar  3 10:00:00 gw cron: a",
    "2026-03-03 10:00:00 INFO a",
];

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let deadline = Deadline::unbounded(Default::default());
    let open = |bytes: &[u8]| TextSource::sniff(RawContent::from_vec(bytes.into()), "a.log");
    let Some((&selector, text)) = bytes.split_first() else { return };
    let Ok(source) = open(text) else { return };
    let _ = detect_log_format(&source, &deadline);

    let sample = open(SAMPLES[usize::from(selector) % SAMPLES.len()].as_bytes()).unwrap();
    let format = detect_log_format(&sample, &deadline).unwrap().unwrap();
    let file = LogFile { path: "a.log".into(), source: Arc::new(source), modified: Some(0), format };
    let Ok(reader) = LogReader::new(vec![file], &deadline) else { return };
    let column_indexes: Vec<_> = (0..reader.schema().column_names.len()).collect();
    let mut previous_line = 1;
    let mut visit = |row: Row| {
        assert!(row.line >= previous_line && row.cells.len() == column_indexes.len());
        previous_line = row.line;
        ControlFlow::Continue(())
    };
    let _ = reader.read_partition(0, &column_indexes, &mut visit, &deadline);
});
