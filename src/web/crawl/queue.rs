//! The order of a crawl's requests: breadth first, with query variants of a known path after all other URLs.
//!
//! Calendars, facets and session ids give a path endless queries, while a wiki keeps all its pages under one path. So
//! no variant is dropped. Each gets a rank that grows with the number of similar URLs before it, and lower ranks are
//! fetched first.

use std::collections::BTreeSet;

use foldhash::HashMap;

/// Ordered by priority.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct QueueEntry {
    pub rank: u32,
    pub depth: u32,
    pub id: i64,
}

#[derive(Default)]
pub struct Queue {
    waiting: BTreeSet<QueueEntry>,
    in_flight: BTreeSet<QueueEntry>,
}

impl Queue {
    /// Adds a new entry, or returns one that is in flight.
    pub fn push(&mut self, entry: QueueEntry) {
        self.in_flight.remove(&entry);
        self.waiting.insert(entry);
    }

    /// Marks the next entry as in flight, unless its rank exceeds `max_rank`.
    ///
    /// A request in flight may discover URLs of its own rank. Entries of over twice that rank wait for it, or they
    /// would use up the page budget through the idle connections.
    pub fn pop(&mut self, max_rank: u32) -> Option<i64> {
        let in_flight_limit = self.in_flight.first().map_or(u32::MAX, |entry| entry.rank.saturating_mul(2));
        let entry = self.waiting.first().copied().filter(|entry| entry.rank <= max_rank.min(in_flight_limit))?;
        self.waiting.remove(&entry);
        self.in_flight.insert(entry);
        Some(entry.id)
    }

    pub fn is_waiting(&self, entry: QueueEntry) -> bool {
        self.waiting.contains(&entry)
    }

    pub fn remove(&mut self, entry: QueueEntry) {
        self.waiting.remove(&entry);
        self.in_flight.remove(&entry);
    }

    pub fn set_depth(&mut self, entry: QueueEntry, depth: u32) {
        for entries in [&mut self.waiting, &mut self.in_flight] {
            if entries.remove(&entry) {
                entries.insert(QueueEntry { depth, ..entry });
            }
        }
    }
}

/// The queries of each path, grouped by their parameter names.
#[derive(Default)]
pub struct VariantRanker(HashMap<Box<str>, HashMap<String, VariantGroup>>);

struct VariantGroup {
    /// Its position among the groups of its path, from 1.
    position: u32,
    url_count: u32,
}

impl VariantRanker {
    /// 0 for a URL with no query and for the first query of a path. Otherwise the rank grows with the URL's position
    /// in its group and with the group's position, so neither endless values nor endless combinations of parameters
    /// delay another group for long.
    pub fn assign_rank(&mut self, url: &str) -> u32 {
        let Some((path, query)) = url.split_once('?') else { return 0 };
        let names: Vec<&str> = query.split('&').map(|pair| pair.split_once('=').unwrap_or_default().0).collect();
        let groups = self.0.entry(path.into()).or_default();
        let position = groups.len() as u32 + 1;
        let group = groups.entry(names.join("&")).or_insert(VariantGroup { position, url_count: 0 });
        group.url_count += 1;
        group.position.saturating_mul(group.url_count) - 1
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rank_grows_within_a_path_and_parameter_group() {
        let mut ranker = VariantRanker::default();
        let urls = ["/w", "/w?title=a", "/w?title=a&day=1", "/w?title=a&day=2", "/w?title=b", "/other?title=a"];
        assert_eq!(urls.map(|url| ranker.assign_rank(url)), [0, 0, 1, 3, 1, 0]);
    }

    #[test]
    fn variant_waits_for_deeper_pages_and_for_requests_in_flight() {
        let page = QueueEntry { rank: 0, depth: 9, id: 1 };
        let mut queue = Queue::default();
        queue.push(QueueEntry { rank: 1, depth: 1, id: 2 });
        queue.push(page);

        assert_eq!([queue.pop(u32::MAX), queue.pop(u32::MAX)], [Some(1), None]);
        queue.remove(page);
        assert_eq!([queue.pop(0), queue.pop(u32::MAX)], [None, Some(2)]);
    }
}
