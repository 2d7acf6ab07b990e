//! One run of a crawl: keeps a few fetches in flight, and commits their results as they arrive.

use std::sync::Arc;
use std::time::SystemTime;

use parking_lot::Mutex;
use rusqlite::Connection;
use tokio::task::JoinSet;
use url::Url;

use super::error::CrawlError;
use super::fetch::{ConvertedPage, FetchOutcome, Fetched, Fetcher, PAGE_TIMEOUT, RedirectMode, is_same_host};
use super::model::State;
use super::rate_limit::RateLimiters;
use super::recorder::Recorder;
use super::robots::Robots;
use super::scope::SkipReason;
use super::site::Site;
use super::sitemap::{Sitemap, parse_sitemap};
use super::sitemap_queue::{self, PendingSitemap, SitemapState};
use super::store::Store;
use super::tags::UrlTag;
use crate::base::{Deadline, get_thread_count};
use crate::web::client::Client;
use crate::web::error::RequestError;
use crate::web::redirect::MAX_REDIRECTS;
use crate::web::runtime::{block_on_with_deadline, get_runtime};
use crate::web::target::Target;

/// Sitemap requests in one run. Continuing the crawl allows as many again.
const MAX_SITEMAP_REQUESTS: usize = 50;

type Result<T> = std::result::Result<T, CrawlError>;
type FetchTasks = JoinSet<(i64, Result<Fetched<Box<ConvertedPage>>>)>;

/// What all crawls of this process share.
pub struct CrawlEnvironment {
    pub client: Arc<Client>,
    pub limiters: RateLimiters,
    pub max_store_bytes: u64,
}

impl CrawlEnvironment {
    pub fn load_site(&self, target: &Target, deadline: &Deadline) -> Result<Site> {
        let request_deadline = deadline.with_margin();
        let load = async { Ok(Site::load(&self.client, &self.limiters, target, &request_deadline).await) };
        block_on_with_deadline(deadline, load)
            .map_err(|source| CrawlError::Start { url: target.url.to_string(), source })?
    }
}

/// Runs the crawl until it ends, and stores its final state. `start` is `None` for a crawl that is continued.
pub fn run_crawl(
    environment: &CrawlEnvironment,
    store: &Store,
    number: i64,
    start: Option<(Target, Site)>,
    deadline: &Deadline,
) {
    let (state, problem) = match Crawler::load(environment, store, number, start, deadline).and_then(Crawler::run) {
        Ok(state) => (state, None),
        Err(_) if deadline.is_cancelled() => (State::Cancelled, None),
        Err(error) => (State::Interrupted, Some(error.to_string())),
    };
    // If this write fails too, the crawl reads as interrupted once its lock is released.
    if let Err(error) = store.set_state(number, state, problem.as_deref()) {
        eprintln!("lookout: a crawl stopped: {}", problem.unwrap_or_else(|| error.to_string()));
    }
}

struct Crawler<'a> {
    environment: &'a CrawlEnvironment,
    store: &'a Store,
    number: i64,
    /// Holds the credentials, if this process was given any.
    start: Target,
    fetcher: Fetcher,
    recorder: Recorder,
    tasks: FetchTasks,
    /// Zero also when no sitemap is left.
    remaining_sitemap_requests: usize,
}

impl<'a> Crawler<'a> {
    fn load(
        environment: &'a CrawlEnvironment,
        store: &'a Store,
        number: i64,
        start: Option<(Target, Site)>,
        deadline: &Deadline,
    ) -> Result<Self> {
        let recorder = store.read(|db| Recorder::load(db, number))?;
        let frontier = &recorder.frontier;
        let base_target = frontier.scope.base_url.clone().map(Target::from_url);
        let (start, site) = match (start, &base_target) {
            (Some(start), _) => start,
            (None, Some(target)) => (target.clone(), environment.load_site(target, deadline)?),
            (None, None) => {
                let target = Target::from_url(frontier.get_url(frontier.start_id()).parse()?);
                (target.clone(), environment.load_site(&target, deadline)?)
            }
        };
        let probe_target = Arc::new(Mutex::new(base_target));
        let fetcher = Fetcher { client: environment.client.clone(), site, deadline: deadline.clone(), probe_target };
        let (tasks, remaining_sitemap_requests) = (JoinSet::new(), MAX_SITEMAP_REQUESTS);
        Ok(Self { environment, store, number, start, fetcher, recorder, tasks, remaining_sitemap_requests })
    }

    /// Fetches linked pages first, then those of the sitemaps, which are in no useful order, and then query variants.
    /// An error abandons the requests in flight, whose URLs stay pending.
    fn run(mut self) -> Result<State> {
        self.commit(|db, recorder, _| recorder.frontier.requeue_skipped_urls(db))?;
        while !self.fetcher.deadline.is_cancelled() {
            self.start_fetches()?;
            let has_pending_urls = self.recorder.frontier.counts.pending > 0;
            if !self.tasks.is_empty() {
                self.record_finished_fetches()?;
            } else if has_pending_urls && !self.can_start_fetch() {
                return Ok(State::LimitReached);
            } else if self.remaining_sitemap_requests > 0 {
                self.read_next_sitemap()?;
            } else if !has_pending_urls {
                return Ok(State::Complete);
            }
            if self.recorder.frontier.counts.pending > 0 {
                self.store.check_size(self.environment.max_store_bytes)?;
            }
        }
        Err(CrawlError::Cancelled)
    }

    fn can_start_fetch(&self) -> bool {
        let Recorder { frontier, budget, request_count, .. } = &self.recorder;
        // The start URL's redirects may exceed the budget, so that a budget of one always yields a page.
        let is_starting = frontier.scope.base_url.is_none() && *request_count <= MAX_REDIRECTS as u64;
        !frontier.is_full() && (request_count + (self.tasks.len() as u64) < *budget || is_starting)
    }

    fn start_fetches(&mut self) -> Result<()> {
        // More than the connections, so that pages are converted while others download.
        let max_tasks = self.environment.limiters.connections_per_host + 3 * get_thread_count();
        let include_variants = self.remaining_sitemap_requests == 0 || self.recorder.frontier.scope.base_url.is_none();
        while self.tasks.len() < max_tasks
            && self.can_start_fetch()
            && let Some(id) = self.recorder.frontier.pop_next(include_variants)
        {
            let target = self.start.with_url(self.recorder.frontier.get_url(id).parse()?);
            if !self.fetcher.site.has_rules_for(&target.url, SystemTime::now()) {
                self.fetcher.site = self.environment.load_site(&target, &self.fetcher.deadline)?;
            }
            if !self.fetcher.site.robots.is_allowed(&target.url) {
                self.commit(|db, recorder, _| recorder.frontier.skip_url(db, id, &SkipReason::Disallowed))?;
                continue;
            }
            let fetcher = self.fetcher.clone();
            self.tasks.spawn_on(async move { (id, fetcher.fetch_page(&target).await) }, get_runtime().handle());
        }
        Ok(())
    }

    /// Waits for one fetch, and records all that have finished in one transaction.
    fn record_finished_fetches(&mut self) -> Result<()> {
        let first = block_on(&self.fetcher.deadline, self.tasks.join_next())?;
        let mut results = Vec::new();
        let mut interruption = None;
        for task_result in first.into_iter().chain(std::iter::from_fn(|| self.tasks.try_join_next())) {
            match task_result? {
                (id, Ok(fetched)) => results.push((id, fetched)),
                (_, Err(error)) => interruption = Some(error),
            }
        }
        self.commit(|db, recorder, robots| {
            results.into_iter().try_for_each(|(id, fetched)| recorder.record_fetch(db, id, fetched, robots))
        })?;
        interruption.map_or(Ok(()), Err)
    }

    fn read_next_sitemap(&mut self) -> Result<()> {
        let Some(pending) = self.find_pending_sitemap()? else {
            self.remaining_sitemap_requests = 0;
            return Ok(());
        };
        self.remaining_sitemap_requests -= 1;
        let url: Url = pending.url.parse()?;
        let sitemap = self.fetch_sitemap(&url, &pending)?;
        let state = match &sitemap {
            Some(sitemap) if sitemap.has_more => {
                SitemapState::Pending { entry_offset: pending.entry_offset + sitemap.urls.len() as u32 }
            }
            Some(sitemap) if !sitemap.is_truncated => SitemapState::Read,
            _ => SitemapState::Unread,
        };
        let (number, Sitemap { urls, is_index, .. }) = (self.number, sitemap.unwrap_or_default());
        self.commit(|db, Recorder { frontier, .. }, robots| {
            for entry_url in urls.iter().filter_map(|entry| url.join(entry).ok()) {
                let entry_url = frontier.scope.normalize_url(entry_url);
                if is_index {
                    sitemap_queue::add(db, number, &entry_url, false)?;
                } else if frontier.scope.check_location(&entry_url).is_ok() {
                    frontier.discover_url(db, entry_url, 1, None, robots)?;
                }
            }
            sitemap_queue::set_state(db, &pending, state)
        })
    }

    /// The first call of a run queues the sitemaps that robots.txt names, or else `/sitemap.xml`.
    fn find_pending_sitemap(&self) -> Result<Option<PendingSitemap>> {
        let frontier = &self.recorder.frontier;
        let Some(base_url) = &frontier.scope.base_url else { return Ok(None) };
        let default_url = base_url.join("/sitemap.xml")?;
        let named_urls = &self.fetcher.site.robots.sitemaps;
        Ok(self.store.write(|db| {
            if self.remaining_sitemap_requests == MAX_SITEMAP_REQUESTS {
                for url in named_urls {
                    sitemap_queue::add(db, self.number, &frontier.scope.normalize_url(url.clone()), false)?;
                }
                if named_urls.is_empty() {
                    sitemap_queue::add(db, self.number, &default_url, true)?;
                }
                UrlTag::SitemapLimit.remove(db, frontier.start_id())?;
            }
            sitemap_queue::find_pending(db, self.number)
        })?)
    }

    /// An absent sitemap is empty. `None` if it may exist but could not be read. Only the crawl's own host is
    /// contacted, since its robots.txt is the one that is known.
    fn fetch_sitemap(&self, url: &Url, pending: &PendingSitemap) -> Result<Option<Sitemap>> {
        let base_url = self.recorder.frontier.scope.base_url.as_ref();
        if !base_url.is_some_and(|base_url| is_same_host(url, base_url)) || !self.fetcher.site.robots.is_allowed(url) {
            return Ok(pending.is_guess.then(Sitemap::default));
        }
        let (target, deadline) = (self.start.with_url(url.clone()), &self.fetcher.deadline);
        let sitemap = match block_on(deadline, self.fetcher.fetch_with_retries(&target, RedirectMode::All))??.outcome {
            FetchOutcome::Content(download) => {
                parse_sitemap(download.body, pending.entry_offset as usize, &deadline.with_timeout(PAGE_TIMEOUT)).ok()
            }
            FetchOutcome::Failed { error: RequestError::Status(404 | 410), .. } => Some(Sitemap::default()),
            // It exists, even if it was a guess.
            FetchOutcome::Failed { status: Some(200..300), .. } => return Ok(None),
            _ => None,
        };
        // A cancelled parse must leave the sitemap pending.
        if deadline.is_cancelled() {
            return Err(CrawlError::Cancelled);
        }
        Ok(sitemap.or_else(|| pending.is_guess.then(Sitemap::default)))
    }

    /// Saves the counts in the same transaction as `change`, so that what is reported is always stored.
    fn commit(
        &mut self,
        change: impl FnOnce(&Connection, &mut Recorder, &Robots) -> rusqlite::Result<()>,
    ) -> Result<()> {
        Ok(self.store.write(|db| {
            change(db, &mut self.recorder, &self.fetcher.site.robots)?;
            self.recorder.sync_progress(db)
        })?)
    }
}

/// A crawl's deadline expires only by cancellation.
fn block_on<T>(deadline: &Deadline, future: impl Future<Output = T>) -> Result<T> {
    block_on_with_deadline(deadline, async { Ok(future.await) }).map_err(|_| CrawlError::Cancelled)
}
