//! The one walker: parallel, on directory handles, never through a link.
//!
//! A directory's children are a [`Listing`], from which threads claim one child at a time. Each thread goes depth first
//! through its own listings and, when it has none, joins the oldest unfinished one. So few handles are open at once,
//! and one huge directory is shared as well as many small ones. Visits come in any order; callers sort what they keep.

use std::collections::VecDeque;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Weak};
use std::time::{Duration, Instant};

use parking_lot::{Condvar, Mutex};

use super::directory::DirectoryEntry;
use super::walk_entry::Listing;
use super::{EntryKind, ResolvedPath, WalkEntry, WalkErrors, ignore};
use crate::base::deadline::timeout_error;
use crate::base::merge::Merge;
use crate::base::{Deadline, Result, get_thread_count};

/// A walk that ends sooner than this starts no thread.
const THREAD_SPAWN_DELAY: Duration = Duration::from_micros(300);

/// What to do with `.git` and with what a repository ignores.
#[derive(Clone, Copy, PartialEq)]
pub enum IgnoreMode {
    /// Visit everything.
    Disabled,
    /// Visit everything, and mark what is ignored.
    Mark,
    Skip,
    /// Visit what `Skip` skips, except `.git`.
    Only,
    /// Visit everything but `.git`.
    Include,
}

#[derive(Clone, Copy)]
pub struct Walk<'a> {
    pub starts: &'a [ResolvedPath],
    pub ignore_mode: IgnoreMode,
    pub deadline: &'a Deadline,
    /// How many levels to visit.
    pub max_depth: usize,
    /// After listing more entries than this, the walk stops and records a timeout.
    pub max_entries: usize,
}

#[derive(Default)]
pub struct WalkOutcome {
    pub errors: WalkErrors,
    /// Files and directories that were skipped as ignored.
    pub ignored_count: usize,
    pub skipped_git: bool,
    /// Ignored files were visited because the others had no hit.
    pub searched_ignored: bool,
}

impl<'a> Walk<'a> {
    pub fn new(starts: &'a [ResolvedPath], ignore_mode: IgnoreMode, deadline: &'a Deadline) -> Self {
        Self { starts, ignore_mode, deadline, max_depth: usize::MAX, max_entries: usize::MAX }
    }

    /// Visits everything below the starts; a start that is not a directory is visited itself. Each thread has its own
    /// accumulator, and they are merged at the end. An error that `visit` returns is recorded for its entry.
    pub fn run<A: Merge>(
        &self,
        new_accumulator: impl Fn() -> A + Sync,
        visit: impl Fn(&mut A, &WalkEntry) -> Result<()> + Sync,
    ) -> (A, WalkOutcome) {
        let shared = Shared {
            walk: self,
            pool: Mutex::default(),
            wake: Condvar::new(),
            next_id: self.starts.len().into(),
            listed_count: 0.into(),
            stop: false.into(),
        };
        let new_worker = || Worker {
            shared: &shared,
            stack: Vec::new(),
            accumulator: new_accumulator(),
            outcome: WalkOutcome::default(),
            visit: &visit,
        };
        let mut first = new_worker();
        shared.pool.lock().busy_count = 1;
        self.starts.iter().enumerate().rev().for_each(|(index, start)| first.push_start(index, start));

        let start_time = Instant::now();
        if first.work_while(|| start_time.elapsed() < THREAD_SPAWN_DELAY) {
            return first.finish();
        }
        std::thread::scope(|scope| {
            let run_worker = || {
                shared.pool.lock().busy_count += 1;
                new_worker().finish()
            };
            let threads: Vec<_> = (1..get_thread_count())
                .flat_map(|_| std::thread::Builder::new().spawn_scoped(scope, run_worker))
                .collect();
            let mut result = first.finish();
            threads.into_iter().for_each(|thread| result.merge(thread.join().expect("a walker panicked")));
            result
        })
    }

    /// Like [`Self::run`], but continues into what was ignored unless `has_hit`, so that "none" is true.
    pub fn run_with_ignored_fallback<A: Merge>(
        &self,
        new_accumulator: impl Fn() -> A + Sync,
        visit: impl Fn(&mut A, &WalkEntry) -> Result<()> + Sync,
        has_hit: impl Fn(&A) -> bool,
    ) -> (A, WalkOutcome) {
        let mut result = self.run(&new_accumulator, &visit);
        if result.1.ignored_count > 0 && !has_hit(&result.0) {
            result.merge(Self { ignore_mode: IgnoreMode::Only, ..*self }.run(new_accumulator, visit));
            (result.1.ignored_count, result.1.searched_ignored) = (0, true);
        }
        result
    }
}

impl Merge for WalkOutcome {
    fn merge(&mut self, other: Self) {
        self.errors.merge(other.errors);
        self.ignored_count += other.ignored_count;
        self.skipped_git |= other.skipped_git;
    }
}

struct Shared<'a> {
    walk: &'a Walk<'a>,
    pool: Mutex<Pool>,
    wake: Condvar,
    next_id: AtomicUsize,
    listed_count: AtomicUsize,
    stop: AtomicBool,
}

#[derive(Default)]
struct Pool {
    /// Oldest first. The threads that work on a listing keep it alive.
    listings: VecDeque<Weak<Listing>>,
    busy_count: usize,
}

struct Worker<'a, A, V> {
    shared: &'a Shared<'a>,
    stack: Vec<Arc<Listing>>,
    accumulator: A,
    outcome: WalkOutcome,
    visit: &'a V,
}

impl<A, V: Fn(&mut A, &WalkEntry) -> Result<()>> Worker<'_, A, V> {
    fn push_start(&mut self, index: usize, start: &ResolvedPath) {
        let mut listing = Listing {
            directory: start.directory.clone(),
            children: Vec::new(),
            claimed: 0.into(),
            start: index,
            id: index,
            depth: 1,
            path: start.path.clone(),
            real: start.real.clone(),
            rules: None,
            is_ignored: false,
            is_name_sufficient: Default::default(),
        };
        if start.kind() == EntryKind::Directory {
            listing.rules =
                if self.shared.walk.ignore_mode.reads_rules() { ignore::load_ancestor_rules(start) } else { None };
            match start.directory.list_entries() {
                Ok(children) => self.publish_listing(Listing { children, ..listing }),
                Err(error) => self.outcome.errors.add(listing.path, error.into()),
            }
        } else if let Some(name) = start.parts.last().filter(|_| self.shared.walk.ignore_mode != IgnoreMode::Only) {
            listing.real.pop();
            listing.children.push(DirectoryEntry { name: name.clone(), kind: start.kind() });
            self.stack.push(Arc::new(Listing { depth: 0, ..listing }));
        }
    }

    fn publish_listing(&mut self, mut listing: Listing) {
        if listing.children.is_empty() {
            return;
        }
        // With directories last, a listing's handle is closed before its last directory is entered.
        listing.children.sort_by_key(|child| child.kind == EntryKind::Directory);
        if self.shared.walk.ignore_mode.reads_rules() && !listing.is_ignored {
            let has_entry = |name: &str| listing.children.iter().any(|child| child.name == name);
            listing.rules = ignore::load_rules(&listing.rules, &listing.directory, &listing.real, has_entry);
        }
        self.shared.walk.deadline.advance(listing.children.len() as u64);
        let listed_count = self.shared.listed_count.fetch_add(listing.children.len(), Relaxed) + listing.children.len();
        if listed_count > self.shared.walk.max_entries {
            self.shared.stop.store(true, Relaxed);
            return self.outcome.errors.add(listing.path, timeout_error());
        }
        let listing = Arc::new(listing);
        let mut pool = self.shared.pool.lock();
        while pool.listings.pop_back_if(|last| last.strong_count() == 0).is_some() {}
        pool.listings.push_back(Arc::downgrade(&listing));
        drop(pool);
        self.shared.wake.notify_all();
        self.stack.push(listing);
    }

    /// Works through this thread's listings. False if it stopped early because `should_continue` returned false.
    fn work_while(&mut self, should_continue: impl Fn() -> bool) -> bool {
        while let Some(listing) = self.stack.pop() {
            let height = self.stack.len();
            while let index = listing.claimed.fetch_add(1, Relaxed)
                && let Some(child) = listing.children.get(index)
            {
                let is_expired =
                    (index % 16 == 0 || child.kind == EntryKind::Directory) && self.shared.walk.deadline.is_expired();
                if is_expired || self.shared.stop.load(Relaxed) {
                    self.abort_on_timeout(&listing);
                    return true;
                }
                self.visit_entry(&listing, child);
                let pause = !should_continue();
                if pause || self.stack.len() > height {
                    if index + 1 < listing.children.len() {
                        self.stack.insert(height, listing);
                    }
                    if pause {
                        return false;
                    }
                    break;
                }
            }
        }
        true
    }

    fn abort_on_timeout(&mut self, current: &Listing) {
        self.shared.stop.store(true, Relaxed);
        let outermost = self.stack.iter().find(|listing| !listing.is_done()).map_or(current, |listing| listing);
        let get_label = |listing: &Listing| {
            if listing.depth <= 1 { self.shared.walk.starts[listing.start].label() } else { listing.path.clone() }
        };
        let unstarted =
            self.stack.iter().filter(|listing| listing.depth <= 1 && !listing.is_done()).map(|listing| &**listing);
        for listing in unstarted.chain([outermost]) {
            self.outcome.errors.add(get_label(listing), timeout_error());
        }
        self.stack.clear();
    }

    fn visit_entry(&mut self, listing: &Listing, child: &DirectoryEntry) {
        let Walk { starts, ignore_mode: mode, max_depth, .. } = *self.shared.walk;
        let is_directory = child.kind == EntryKind::Directory;
        let is_git = is_directory && child.name == ".git";
        let is_ignored = listing.is_ignored
            || (is_git && mode == IgnoreMode::Mark)
            || listing
                .rules
                .as_ref()
                .is_some_and(|rules| !is_git && ignore::is_ignored(rules, &listing.real.join(&child.name), child.kind));
        if is_ignored && mode == IgnoreMode::Skip {
            self.outcome.ignored_count += 1;
            return;
        }
        let id = if is_directory { self.shared.next_id.fetch_add(1, Relaxed) } else { 0 };
        let entry = WalkEntry { start: &starts[listing.start], listing, child, is_ignored, id, attachment_names: &[] };
        if (is_ignored || mode != IgnoreMode::Only)
            && let Err(error) = (self.visit)(&mut self.accumulator, &entry)
        {
            self.outcome.errors.add(entry.path(), error);
        }
        if is_git && !matches!(mode, IgnoreMode::Disabled | IgnoreMode::Mark) {
            self.outcome.skipped_git = true;
        } else if is_directory && listing.depth < max_depth {
            match entry.open_listing() {
                Ok(inner) => self.publish_listing(inner),
                Err(error) => self.outcome.errors.add(entry.path(), error),
            }
        }
    }

    /// Works, and helps the other threads, until all are done.
    fn finish(mut self) -> (A, WalkOutcome) {
        let shared = self.shared;
        let _guard = StopOnPanic(shared);
        loop {
            self.work_while(|| true);
            let mut pool = shared.pool.lock();
            pool.busy_count -= 1;
            while self.stack.is_empty() {
                if pool.busy_count == 0 || shared.stop.load(Relaxed) {
                    shared.wake.notify_all();
                    return (self.accumulator, self.outcome);
                }
                match pool.listings.front().map(|oldest| oldest.upgrade().filter(|listing| !listing.is_done())) {
                    Some(Some(listing)) => self.stack.push(listing),
                    Some(None) => drop(pool.listings.pop_front()),
                    None => shared.wake.wait(&mut pool),
                }
            }
            pool.busy_count += 1;
        }
    }
}

/// Without it the other threads would wait indefinitely for one that panicked.
struct StopOnPanic<'a>(&'a Shared<'a>);

impl Drop for StopOnPanic<'_> {
    fn drop(&mut self) {
        if std::thread::panicking() {
            let _pool = self.0.pool.lock();
            self.0.stop.store(true, Relaxed);
            self.0.wake.notify_all();
        }
    }
}

impl IgnoreMode {
    fn reads_rules(self) -> bool {
        matches!(self, Self::Mark | Self::Skip | Self::Only)
    }
}
