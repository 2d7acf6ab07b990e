//! Which records of a log are counted, and by what besides their address.

use std::net::IpAddr;
use std::ops::{ControlFlow, Range};

use foldhash::HashSet;

use super::keyed_hits::RecordKey;
use super::status_filter::StatusFilter;
use crate::base::{Deadline, Result};
use crate::content::{TextSource, count_newlines};
use crate::search::pattern::Pattern;
use crate::table::logs::LineSelection;

#[derive(Clone, Default)]
pub struct LineFilter {
    /// Excludes every record that is not a request.
    pub statuses: Option<StatusFilter>,
    pub contains: Option<Pattern>,
    /// The status that requests must have, when `contains` is a bare status.
    pub contained_status: Option<u16>,
    /// In epoch seconds.
    pub start_time: Option<i64>,
    /// In epoch seconds, and exclusive.
    pub end_time: Option<i64>,
    pub addresses: Option<HashSet<IpAddr>>,
    pub key: Option<RecordKey>,
}

impl LineFilter {
    pub(super) fn accepts_status(&self, status: Option<u16>) -> bool {
        let Some(status) = status else { return self.statuses.is_none() };
        self.statuses.as_ref().is_none_or(|statuses| statuses.matches(status))
            && self.contained_status.is_none_or(|expected| expected == status)
    }

    pub(super) fn accepts_address(&self, address: Option<IpAddr>) -> bool {
        self.addresses.as_ref().is_none_or(|addresses| address.is_some_and(|address| addresses.contains(&address)))
    }

    pub(super) fn has_time_range(&self) -> bool {
        self.start_time.is_some() || self.end_time.is_some()
    }

    pub(super) fn accepts_time(&self, epoch_seconds: i64) -> bool {
        self.start_time.is_none_or(|start| epoch_seconds >= start)
            && self.end_time.is_none_or(|end| epoch_seconds < end)
    }

    /// For a `contains` that matches within one line.
    pub(super) fn get_line_selection(&self) -> LineSelection<'_> {
        match (&self.contains, self.key) {
            (Some(pattern), Some(RecordKey::Url | RecordKey::UserAgent)) => LineSelection::Matching(pattern),
            (None, Some(RecordKey::Url | RecordKey::UserAgent)) => LineSelection::All,
            // Only addresses, statuses and times are returned.
            (Some(pattern), _) => LineSelection::MatchingUnredacted(pattern),
            (None, _) => LineSelection::AllUnredacted,
        }
    }

    /// The numbers of the lines that `contains` matches, if it can match across lines.
    pub(super) fn find_multiline_matches(
        &self,
        source: &TextSource,
        deadline: &Deadline,
    ) -> Result<Option<Vec<Range<u64>>>> {
        let Some(matcher) = self.contains.as_ref().and_then(Pattern::as_multiline) else { return Ok(None) };
        let mut ranges: Vec<Range<u64>> = Vec::new();
        matcher.for_each_match(source.read_chunks(deadline), 0, deadline, |matched| {
            let end = matched.line_number + count_newlines(&matched.window[matched.lines]) + 1;
            match ranges.last_mut() {
                Some(last) if last.end >= matched.line_number => last.end = end,
                _ => ranges.push(matched.line_number..end),
            }
            ControlFlow::Continue(())
        })?;
        Ok(Some(ranges))
    }
}
