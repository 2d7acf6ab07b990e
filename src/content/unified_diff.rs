//! The differences between two texts, as a unified diff that `patch` applies.

use std::time::Instant;

use foldhash::HashMap;
use similar::udiff::UnifiedHunkHeader;
use similar::{Algorithm, DiffTag};

#[derive(Default)]
pub struct UnifiedDiff {
    /// Without the two header lines.
    pub hunks: String,
    pub added: usize,
    pub removed: usize,
}

/// One side of a diff. Both forms have the same lines.
#[derive(Clone, Copy)]
pub struct Side<'a> {
    /// Lines are compared in this form, so that a changed secret counts as a change.
    pub original: &'a str,
    pub redacted: &'a str,
}

/// Past `deadline` the diff is still right, but longer than it need be.
pub fn compute_diff(old: Side, new: Side, context: usize, deadline: Instant) -> UnifiedDiff {
    // Only `\n` ends a line, as for `patch`; the library's own splitter also ends one at `\r`.
    let split_lines = |text| str::split_inclusive(text, '\n');
    let mut ids = HashMap::default();
    let [old_ids, new_ids]: [Vec<u32>; 2] = [old, new].map(|side| {
        let intern_line = |line| {
            let next = ids.len() as u32;
            *ids.entry(line).or_insert(next)
        };
        split_lines(side.original).map(intern_line).collect()
    });
    let [old, new]: [Vec<&str>; 2] = [old, new].map(|side| split_lines(side.redacted).collect());
    let ops = similar::capture_diff_slices_deadline(Algorithm::Myers, &old_ids, &new_ids, Some(deadline));

    let mut unified = UnifiedDiff::default();
    for hunk in similar::group_diff_ops(ops, context) {
        unified.hunks.push_str(&format!("{}\n", UnifiedHunkHeader::new(&hunk)));
        for (tag, old_range, new_range) in hunk.iter().map(similar::DiffOp::as_tag_tuple) {
            if tag == DiffTag::Equal {
                unified.write(' ', &old[old_range]);
            } else {
                unified.removed += old_range.len();
                unified.added += new_range.len();
                unified.write('-', &old[old_range]);
                unified.write('+', &new[new_range]);
            }
        }
    }
    unified
}

impl UnifiedDiff {
    /// The old line and the new, if one short line replaced another and nothing else changed.
    pub fn get_single_change(&self) -> Option<(&str, &str)> {
        let mut changed =
            self.hunks.lines().skip_while(|line| !line.starts_with('-')).filter(|line| !line.starts_with('\\'));
        let (old, new) = (&changed.next()?[1..], changed.next()?.strip_prefix('+')?);
        ((self.added, self.removed) == (1, 1) && old.len().max(new.len()) <= 120).then_some((old, new))
    }

    fn write(&mut self, sign: char, lines: &[&str]) {
        for line in lines {
            self.hunks.push(sign);
            self.hunks.push_str(line);
            if !line.ends_with('\n') {
                self.hunks.push_str("\n\\ No newline at end of file\n");
            }
        }
    }
}
