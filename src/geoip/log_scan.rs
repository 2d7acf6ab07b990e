//! Counts the addresses in a log file, or in every file below a directory.

use super::error::GeoIpError;
use super::hit_counter::HitCounter;
use super::hit_counts::HitCounts;
use super::line_filter::LineFilter;
use crate::base::merge::Merge;
use crate::base::phrase::join_with_and;
use crate::base::time::to_epoch_seconds;
use crate::base::{Deadline, Error, ErrorCode, Result, map_in_parallel};
use crate::content::TextSource;
use crate::fs::{EntryKind, FileContent, IgnoreMode, ResolvedPath, Scan, ScanStats, Walk};
use crate::table::logs::{Clock, LineSelection, LogPartitions, LogScanner, detect_log_format};

#[derive(Default)]
pub struct LogScan {
    pub counts: HitCounts,
    /// What the scan of a directory skipped or could not read.
    pub stats: ScanStats,
    /// Why a single file was read only in part. The message follows "because".
    pub partial_read_error: Option<Error>,
}

struct InputFile<'a> {
    path: String,
    source: &'a TextSource,
    /// In epoch seconds.
    modified: Option<i64>,
}

/// `starts` is one file, or one or more directories.
pub fn scan_logs(starts: &[ResolvedPath], filter: &LineFilter, deadline: &Deadline) -> Result<LogScan> {
    let scan = match starts[0].kind() {
        EntryKind::Directory => scan_directories(starts, filter, deadline)?,
        _ => scan_file(&starts[0], filter, deadline)?,
    };
    // An empty file has no format, and with `contains` most lines are not parsed.
    let is_format_known = starts[0].entry_metadata().size != Some(0) && filter.contains.is_none();
    if is_format_known && !scan.counts.has_access_line {
        let path = join_with_and(starts.iter().map(ResolvedPath::label));
        if filter.statuses.is_some() {
            return Err(GeoIpError::NotAccessLog { path }.into());
        }
        if let Some(key) = filter.key.filter(|key| !key.is_time()) {
            return Err(GeoIpError::NoRequestsToGroup { path, key: key.as_str() }.into());
        }
    }
    Ok(scan)
}

fn scan_directories(starts: &[ResolvedPath], filter: &LineFilter, deadline: &Deadline) -> Result<LogScan> {
    // Repositories usually ignore their logs.
    let walk = Walk::new(starts, IgnoreMode::Include, deadline);
    let (counts, stats) = Scan { walk, glob: None, trigram_query: None }.run(
        HitCounts::default,
        |counts, entry, content| match content {
            FileContent::Text(source) => {
                let modified = entry.read_metadata()?.modified.map(to_epoch_seconds);
                count_file(&InputFile { path: entry.path(), source, modified }, filter, counts, deadline)
            }
            FileContent::NoMatch { .. } | FileContent::Withheld => Ok(()),
        },
        |_| true,
    );
    counts.check_size().map_err(|error| starts[0].add_read_context(error))?;
    Ok(LogScan { counts, stats, partial_read_error: None })
}

fn scan_file(file: &ResolvedPath, filter: &LineFilter, deadline: &Deadline) -> Result<LogScan> {
    let mut counts = HitCounts::default();
    let modified = file.entry_metadata().modified.map(to_epoch_seconds);
    let input = InputFile { path: file.label(), source: &file.open_text(deadline)?, modified };
    match count_file(&input, filter, &mut counts, deadline) {
        Err(error) if error.code == ErrorCode::TooLarge || counts.by_address.is_empty() => {
            Err(file.add_read_context(error))
        }
        result => Ok(LogScan { counts, partial_read_error: result.err(), ..LogScan::default() }),
    }
}

/// Adds to `counts` what was read, even if it returns an error. A large file is counted in parallel partitions.
fn count_file(file: &InputFile, filter: &LineFilter, counts: &mut HitCounts, deadline: &Deadline) -> Result<()> {
    let InputFile { path, source, modified } = file;
    let format = detect_log_format(source, deadline)?;
    counts.has_access_line |= format.is_some_and(|format| format.has_requests);
    counts.unrecognized_file_count += usize::from(format.is_none() && !source.head().is_empty());
    let line_ranges = filter.find_multiline_matches(source, deadline)?;
    let partitions = match line_ranges {
        // The numbers count from the start of the file.
        Some(_) => LogPartitions::single(source),
        None => LogPartitions::new(source, format),
    };
    let count_partition = |index| {
        // Threads that share a regex contend for its cache.
        let filter = filter.clone();
        let selection = line_ranges.as_deref().map_or(filter.get_line_selection(), LineSelection::Numbered);
        let mut counter = HitCounter::new(&filter, Clock::new(source, *modified));
        let result = match format {
            Some(format) => {
                let scanner = LogScanner { path, source, format, partitions: &partitions, deadline };
                counter.count_records(&scanner, index, selection)
            }
            None => counter.count_lines(partitions.read_chunks(source, index, deadline), selection),
        };
        (counter.into_counts(), result)
    };
    let mut first_failure = Ok(());
    for (partition_counts, result) in map_in_parallel(partitions.count(), count_partition) {
        counts.merge(partition_counts);
        first_failure = first_failure.and(result);
    }
    counts.check_size()?;
    first_failure
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fs::testing::TestRoot;
    use crate::search::pattern::Pattern;

    const ACCESS_LOG: &str = "8.8.8.8 - - [02/Jan/2027:10:00:00 +0000] \"GET /9.9.9.9 HTTP/1.1\" 200 404\n\
        1.1.1.1 - - [02/Jan/2027:10:00:01 +0000] \"GET / HTTP/1.1\" 404 12\n\
        crawler.example - - [02/Jan/2027:10:00:02 +0000] \"GET / HTTP/1.1\" 404 12\n";
    const AUTH_LOG: &str = "Failed password from 8.8.8.8 (8.8.8.8)\n";

    fn count_hits(filter: &LineFilter) -> Vec<String> {
        let root = TestRoot::new(&[("access.log", ACCESS_LOG), ("old/auth.log", AUTH_LOG)]);
        let counts = scan_logs(&root.starts, filter, &root.deadline).unwrap().counts;
        let mut hits: Vec<_> = counts.by_address.iter().map(|(address, count)| format!("{address}={count}")).collect();
        hits.sort();
        hits
    }

    fn build_status_filter() -> LineFilter {
        LineFilter { statuses: Some("4xx".to_owned().try_into().unwrap()), ..LineFilter::default() }
    }

    #[test]
    fn counts_clients_and_distinct_addresses_of_other_lines() {
        assert_eq!(count_hits(&LineFilter::default()), ["1.1.1.1=1", "8.8.8.8=2"]);
    }

    #[test]
    fn filters_by_status_or_pattern() {
        assert_eq!(count_hits(&build_status_filter()), ["1.1.1.1=1"]);
        let contains = Some(Pattern::new("failed", None, None).unwrap());
        assert_eq!(count_hits(&LineFilter { contains, ..LineFilter::default() }), ["8.8.8.8=1"]);
    }

    #[test]
    fn status_filter_requires_an_access_log() {
        let root = TestRoot::new(&[("auth.log", AUTH_LOG)]);
        let error = scan_logs(&root.starts, &build_status_filter(), &root.deadline).err().unwrap();
        assert!(matches!(error.downcast_source(), Some(GeoIpError::NotAccessLog { .. })));
    }
}
