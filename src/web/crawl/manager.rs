//! Starts, continues, cancels and waits for the crawls of this process.

use std::collections::HashMap;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;
use tokio::sync::{OwnedSemaphorePermit, Semaphore};
use tokio_util::sync::CancellationToken;

use super::crawler::{CrawlEnvironment, run_crawl};
use super::error::{CrawlError, StoreError};
use super::lock::Lock;
use super::model::{Crawl, CrawlOptions, LimitIncrease, State};
use super::rate_limit::RateLimiters;
use super::site::Site;
use super::store::Store;
use crate::base::Deadline;
use crate::config::WebConfig;
use crate::web::client::Client;
use crate::web::target::Target;

const MAX_RUNNING_CRAWLS: usize = 8;
const MAX_POLL_INTERVAL: Duration = Duration::from_millis(40);

pub struct CrawlManager {
    data_dir: Option<PathBuf>,
    environment: Arc<CrawlEnvironment>,
    /// By crawl number, for the crawls that run in this process.
    cancel_tokens: Arc<Mutex<HashMap<i64, CancellationToken>>>,
    /// A permit is acquired before a crawl's first request.
    run_permits: Arc<Semaphore>,
}

impl CrawlManager {
    pub(in crate::web) fn new(client: Arc<Client>, config: &WebConfig, data_dir: Option<PathBuf>) -> Self {
        let limiters = RateLimiters::new(config.connections_per_host);
        Self {
            data_dir,
            environment: Arc::new(CrawlEnvironment { client, limiters, max_store_bytes: config.store_bytes }),
            cancel_tokens: Arc::default(),
            run_permits: Semaphore::new(MAX_RUNNING_CRAWLS).into(),
        }
    }

    /// `None` if nothing has been crawled yet.
    pub fn open_existing_store(&self) -> Result<Option<Store>, StoreError> {
        self.data_dir.as_deref().map_or(Ok(None), Store::open_existing)
    }

    /// The store and the crawl with this id, or the newest.
    pub fn find_crawl(&self, id: Option<&str>) -> Result<(Store, Crawl), StoreError> {
        let store = self.open_existing_store()?.ok_or(StoreError::NoCrawls)?;
        let crawl = store.find_crawl(id)?;
        Ok((store, crawl))
    }

    pub(in crate::web) fn start(
        &self,
        target: Target,
        options: &CrawlOptions,
        deadline: &Deadline,
    ) -> Result<(Store, Crawl), CrawlError> {
        let store = Store::open(self.data_dir.as_deref().ok_or(CrawlError::NoDataDirectory)?)?;
        let permit = self.acquire_permit(&store)?;
        let site = match self.environment.load_site(&target, deadline) {
            Err(error @ CrawlError::Start { .. }) => return Err(error),
            site => site,
        };
        let (number, lock) = store.create_crawl(&target.url, options)?;
        match site {
            Ok(site) => self.spawn_crawler(&store, number, (lock, permit), Some((target, site)))?,
            Err(error) => store.set_state(number, State::Interrupted, Some(&error.to_string()))?,
        }
        let crawl = store.get_crawl(number)?;
        Ok((store, crawl))
    }

    /// Raises the limits and resumes the crawl. One that stopped at a limit is resumed only if `increase` sets one.
    pub fn continue_crawl(&self, store: &Store, crawl: &Crawl, increase: &LimitIncrease) -> Result<(), CrawlError> {
        match crawl.state {
            State::Complete => return Ok(()),
            State::LimitReached if increase.additional_pages.is_none() && increase.max_depth.is_none() => return Ok(()),
            State::Running => return Ok(store.raise_limits(crawl, increase)?),
            State::LimitReached | State::Interrupted | State::Cancelled => {}
        }
        let permit = self.acquire_permit(store)?;
        let lock = store.lock_crawl(&crawl.crawl_id)?;
        store.raise_limits(crawl, increase)?;
        // Without the lock, another call has just resumed it.
        if let Some(lock) = lock {
            store.set_state(crawl.number, State::Running, None)?;
            self.spawn_crawler(store, crawl.number, (lock, permit), None)?;
        }
        Ok(())
    }

    /// Returns the crawl when it ends or `deadline` expires. Cancelling the wait cancels a crawl of this process.
    pub fn wait_for_crawl(&self, store: &Store, number: i64, deadline: &Deadline) -> Result<Crawl, StoreError> {
        let mut poll_interval = Duration::from_millis(2);
        loop {
            if deadline.is_cancelled()
                && let Some(token) = self.cancel_tokens.lock().get(&number)
            {
                token.cancel();
            }
            let crawl = store.get_crawl(number)?;
            deadline.set_progress(crawl.request_count, crawl.budget.min(crawl.request_count + crawl.counts.pending));
            let is_stopping = deadline.is_cancelled() && self.cancel_tokens.lock().contains_key(&number);
            if crawl.state != State::Running || (deadline.is_expired() && !is_stopping) {
                return Ok(crawl);
            }
            std::thread::sleep(poll_interval);
            poll_interval = (poll_interval + poll_interval / 4).min(MAX_POLL_INTERVAL);
        }
    }

    fn acquire_permit(&self, store: &Store) -> Result<OwnedSemaphorePermit, CrawlError> {
        store.check_size(self.environment.max_store_bytes)?;
        let permit = self.run_permits.clone().try_acquire_owned();
        permit.map_err(|_| CrawlError::TooManyRunning { max_count: MAX_RUNNING_CRAWLS })
    }

    /// `guards` are released when the crawl's thread ends.
    fn spawn_crawler(
        &self,
        store: &Store,
        number: i64,
        guards: (Lock, OwnedSemaphorePermit),
        start: Option<(Target, Site)>,
    ) -> Result<(), CrawlError> {
        let (store, environment, cancel_tokens) =
            (store.reopen()?, self.environment.clone(), self.cancel_tokens.clone());
        let token = CancellationToken::new();
        let deadline = Deadline::unbounded(token.clone());
        self.cancel_tokens.lock().insert(number, token);
        let run = move || {
            let _ = catch_unwind(AssertUnwindSafe(|| run_crawl(&environment, &store, number, start, &deadline)));
            cancel_tokens.lock().remove(&number);
            drop(guards);
        };
        if let Err(error) = std::thread::Builder::new().name("crawl".into()).spawn(run) {
            self.cancel_tokens.lock().remove(&number);
            return Err(CrawlError::Spawn(error));
        }
        Ok(())
    }
}
