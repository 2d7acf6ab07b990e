//! Second walks that look for entries by name.

use crate::base::Deadline;
use crate::base::top_k::TopK;
use crate::content::fold;
use crate::fs::{EntryCounts, IgnoreMode, Walk, WalkEntry};
use crate::tool_api::Context;

pub struct EntryMatches {
    pub counts: EntryCounts,
    /// The first few, in order.
    pub paths: Vec<String>,
}

/// `None` if nothing is selected, or the walk did not finish.
pub fn find_entries(
    walk: Walk,
    max_paths: usize,
    is_selected: impl Fn(&WalkEntry) -> bool + Sync,
) -> Option<EntryMatches> {
    let ((counts, paths), outcome) = walk.run(
        || (EntryCounts::default(), TopK::new(max_paths)),
        |(counts, paths), entry| {
            if is_selected(entry) {
                counts.add(entry.kind(), entry.raw_name());
                paths.push(entry.path());
            }
            Ok(())
        },
    );
    (counts.total > 0 && outcome.errors.is_empty()).then(|| EntryMatches { counts, paths: paths.into_sorted_vec() })
}

/// Up to three paths with the same last component as `input`, the shallowest first.
pub fn find_same_name(input: &str, deadline: &Deadline, cx: &Context) -> Vec<String> {
    let name = fold::normalize_name(input.trim_end_matches('/').rsplit(['/', '\\']).next().unwrap_or(input));
    let (roots, _) = cx.sandbox().resolve_roots(deadline);
    let (paths, _) = Walk::new(&roots, IgnoreMode::Skip, deadline).run(
        || TopK::new(3),
        |paths, entry| {
            if fold::normalize_name(&entry.name()) == name {
                paths.push((entry.depth(), entry.path()));
            }
            Ok(())
        },
    );
    paths.into_sorted_vec().into_iter().map(|(_, path)| path).collect()
}
