//! The dialect, header and totals of a CSV file. The reader must visit the rows that the summary counts.
#![no_main]

use std::ops::ControlFlow;

use lookout::base::Deadline;
use lookout::content::{RawContent, TextSource};
use lookout::table::readers::csv::{CsvReader, CsvStructure};
use lookout::table::row::RowReader;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let deadline = Deadline::unbounded(Default::default());
    let Ok(source) = TextSource::sniff(RawContent::from_vec(bytes.into()), "table.csv") else { return };
    let summary =
        CsvStructure::detect(&source, &deadline).and_then(|structure| structure.summarize(&source, &deadline));
    let (Ok(summary), Ok(reader)) = (summary, CsvReader::open(source, &deadline)) else { return };
    let column_indexes: Vec<usize> = (0..reader.schema().column_names.len()).collect();
    let mut row_count = 0;
    let result = reader.read_partition(
        0,
        &column_indexes,
        &mut |_| {
            row_count += 1;
            ControlFlow::Continue(())
        },
        &deadline,
    );
    assert!(result.is_err() || row_count == summary.data_row_count);
});
