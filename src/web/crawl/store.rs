//! The SQLite file that holds every crawl: opening and migrating it, and changing a crawl as a whole.

use std::hash::{BuildHasher, RandomState};
use std::path::{Path, PathBuf};
use std::time::Duration;

use rusqlite::{Connection, Transaction, TransactionBehavior, params};
use url::Url;

use super::error::StoreError;
use super::lock::{self, Lock};
use super::model::{Crawl, CrawlOptions, LimitIncrease, State, get_url_ids};
use crate::base::time;
use crate::config::create_private_directory;

const FILE_NAME: &str = "crawls.sqlite";
const FORMAT: i64 = 2;
/// "LOOK", which distinguishes this store from any other SQLite file.
const APPLICATION_ID: i64 = 0x4C4F_4F4B;
const BUSY_TIMEOUT: Duration = Duration::from_secs(20);

pub(super) type Result<T> = std::result::Result<T, StoreError>;

pub struct Store {
    db: Connection,
    directory: PathBuf,
}

impl Store {
    pub fn get_path(directory: &Path) -> PathBuf {
        directory.join(FILE_NAME)
    }

    /// `None` if nothing has been crawled yet.
    pub(super) fn open_existing(directory: &Path) -> Result<Option<Self>> {
        if matches!(Self::get_path(directory).try_exists(), Ok(false)) || !directory.is_dir() {
            return Ok(None);
        }
        Self::open(directory).map(Some)
    }

    /// Creates or migrates the file if necessary. One that is damaged, foreign or of a newer format is not modified.
    pub fn open(directory: &Path) -> Result<Self> {
        let path = Self::get_path(directory);
        // Closing the new file would drop the locks of a connection that another thread had opened meanwhile.
        static CREATION_LOCK: parking_lot::Mutex<()> = parking_lot::Mutex::new(());
        if let _guard = CREATION_LOCK.lock()
            && !path.exists()
        {
            create_private_directory(directory)
                .and_then(|()| create_private_file(&path))
                .map_err(|source| StoreError::Create { directory: directory.into(), source })?;
        }
        let convert_error = |source| StoreError::from_sqlite(path.clone(), source);
        let store = Self { db: connect(&path).map_err(convert_error)?, directory: directory.into() };
        match store.initialize().map_err(convert_error)? {
            (APPLICATION_ID, FORMAT) => Ok(store),
            (APPLICATION_ID, 1) => store.migrate_from_format_1().map(|()| store),
            (APPLICATION_ID, format) => Err(StoreError::NewerFormat { path, format }),
            _ => Err(StoreError::ForeignDatabase { path }),
        }
    }

    pub(super) fn reopen(&self) -> Result<Self> {
        Self::open(&self.directory)
    }

    /// Returns the file's application id and format, after creating the schema in an empty file.
    fn initialize(&self) -> rusqlite::Result<(i64, i64)> {
        const EMPTY: (i64, i64, i64) = (0, 0, 0);
        self.db.busy_timeout(BUSY_TIMEOUT)?;
        let read_identity = || {
            let sql = "SELECT application_id, user_version, (SELECT count(*) FROM sqlite_schema) \
                       FROM pragma_application_id, pragma_user_version";
            self.db.query_row(sql, [], |row| <(i64, i64, i64)>::try_from(row))
        };
        let mut identity = read_identity()?;
        if identity == EMPTY {
            // Two processes that change the journal mode at once would deadlock, and SQLite fails one of them.
            let _creation_lock = (0..100).find_map(|_| lock::acquire(&self.get_lock_path("store")).transpose());
            if read_identity()? == EMPTY {
                self.db.execute_batch("PRAGMA auto_vacuum = INCREMENTAL")?;
                self.db.execute_batch("PRAGMA journal_mode = WAL")?;
                let schema = include_str!("schema.sql");
                self.db.execute_batch(&format!(
                    "BEGIN IMMEDIATE; {schema} PRAGMA application_id = {APPLICATION_ID}; PRAGMA user_version = 1; COMMIT"
                ))?;
            }
            identity = read_identity()?;
        }
        // With a write-ahead log this survives any crash of the process; a power failure can lose the last pages.
        self.db.execute_batch("PRAGMA synchronous = NORMAL; PRAGMA temp_store = MEMORY")?;
        Ok((identity.0, identity.1))
    }

    /// A read-only store is migrated in memory, for this connection only.
    fn migrate_from_format_1(&self) -> Result<()> {
        let format_migration = |schema| include_str!("migration-2.sql").replace("{schema}", schema);
        if self.read(|db| db.is_readonly(rusqlite::MAIN_DB))? {
            return self.read(|db| db.execute_batch(&format_migration("temp")));
        }
        self.write(|db| {
            // Another process may have migrated it since the format was read.
            if db.query_row("PRAGMA user_version", [], |row| row.get::<_, i64>(0))? == 1 {
                db.execute_batch(&format_migration("main"))?;
                db.pragma_update(None, "user_version", FORMAT)?;
            }
            Ok(())
        })
    }

    pub(super) fn read<T>(&self, query: impl FnOnce(&Connection) -> rusqlite::Result<T>) -> Result<T> {
        self.run_transaction(TransactionBehavior::Deferred, query)
    }

    pub(super) fn write<T>(&self, change: impl FnOnce(&Connection) -> rusqlite::Result<T>) -> Result<T> {
        self.run_transaction(TransactionBehavior::Immediate, change)
    }

    fn run_transaction<T>(
        &self,
        behavior: TransactionBehavior,
        body: impl FnOnce(&Connection) -> rusqlite::Result<T>,
    ) -> Result<T> {
        let run = || {
            let transaction = Transaction::new_unchecked(&self.db, behavior)?;
            let result = body(&transaction)?;
            transaction.commit().map(|()| result)
        };
        run().map_err(|source| StoreError::from_sqlite(Self::get_path(&self.directory), source))
    }

    pub fn get_size_bytes(&self) -> Result<u64> {
        let sql = "SELECT (page_count - freelist_count) * page_size \
                   FROM pragma_page_count, pragma_freelist_count, pragma_page_size";
        let bytes: i64 = self.read(|db| db.prepare_cached(sql)?.query_row([], |row| row.get(0)))?;
        Ok(bytes as u64)
    }

    pub fn check_size(&self, max_bytes: u64) -> Result<()> {
        if self.get_size_bytes()? >= max_bytes {
            return Err(StoreError::SizeLimit { max_bytes });
        }
        Ok(())
    }

    /// Reads every page of the file.
    pub fn check_integrity(&self) -> Result<()> {
        let report: String = self.read(|db| db.query_row("PRAGMA quick_check(1)", [], |row| row.get(0)))?;
        if report != "ok" {
            return Err(StoreError::Damaged { path: Self::get_path(&self.directory), source: None });
        }
        Ok(())
    }

    pub(super) fn get_lock_path(&self, crawl_id: &str) -> PathBuf {
        self.directory.join("locks").join(crawl_id)
    }

    /// `None` if another crawler holds the lock.
    pub(super) fn lock_crawl(&self, crawl_id: &str) -> Result<Option<Lock>> {
        lock::acquire(&self.get_lock_path(crawl_id))
            .map_err(|source| StoreError::Lock { directory: self.directory.clone(), source })
    }

    /// Returns the new crawl's number. The lock is acquired first, so that the crawl never reads as interrupted.
    pub(super) fn create_crawl(&self, url: &Url, options: &CrawlOptions) -> Result<(i64, Lock)> {
        let max_depth = options.max_depth.unwrap_or(u32::MAX);
        loop {
            let id = generate_crawl_id();
            let Some(lock) = self.lock_crawl(&id)? else { continue };
            let number = self.write(|db| {
                let sql = "INSERT INTO crawls (id, url, glob, max_depth, budget, state, started, pending) \
                           VALUES (?, ?, ?, ?, ?, 'running', ?, 1) ON CONFLICT (id) DO NOTHING";
                let values = params![
                    id,
                    url.as_str(),
                    options.glob,
                    max_depth,
                    options.max_pages as i64,
                    time::get_epoch_seconds()
                ];
                if db.execute(sql, values)? == 0 {
                    return Ok(None);
                }
                let number = db.last_insert_rowid();
                let sql = "INSERT INTO urls (id, url, depth, outcome) VALUES (?, ?, 0, 'pending')";
                db.execute(sql, params![get_url_ids(number).start(), url.as_str()])?;
                Ok(Some(number))
            })?;
            if let Some(number) = number {
                return Ok((number, lock));
            }
        }
    }

    /// A running crawl gets the additional pages on top of its budget, and a stopped one on top of its requests.
    pub(super) fn raise_limits(&self, crawl: &Crawl, increase: &LimitIncrease) -> Result<()> {
        let sql = "UPDATE crawls SET budget = coalesce(iif(?, budget, requests) + ?, budget), \
                   max_depth = max(max_depth, ?) WHERE number = ?";
        let additional_pages = increase.additional_pages.map(|pages| pages as i64);
        let values =
            params![crawl.state == State::Running, additional_pages, increase.max_depth.unwrap_or(0), crawl.number];
        self.write(|db| db.execute(sql, values))?;
        Ok(())
    }

    pub(super) fn set_state(&self, number: i64, state: State, problem: Option<&str>) -> Result<()> {
        let sql = "UPDATE crawls SET state = ?, problem = ? WHERE number = ?";
        self.write(|db| db.execute(sql, params![state.as_str(), problem, number]))?;
        Ok(())
    }

    pub fn remove_crawl(&self, crawl: &Crawl) -> Result<()> {
        let Some(_lock) = self.lock_crawl(&crawl.crawl_id)? else {
            return Err(StoreError::CrawlRunning { id: crawl.crawl_id.clone() });
        };
        let ids = get_url_ids(crawl.number);
        self.write(|db| {
            let keys =
                [("search", "rowid"), ("contents", "id"), ("links", "target"), ("url_tags", "id"), ("urls", "id")];
            for (table, key) in keys {
                db.execute(&format!("DELETE FROM {table} WHERE {key} BETWEEN ? AND ?"), [ids.start(), ids.end()])?;
            }
            db.execute("DELETE FROM sitemaps WHERE crawl = ?", [crawl.number])?;
            db.execute("DELETE FROM crawls WHERE number = ?", [crawl.number])?;
            // If a merge is in progress, the first pass only finishes it, and its output still holds deleted rows.
            for _ in 0..2 {
                db.execute("INSERT INTO search (search) VALUES ('optimize')", [])?;
            }
            db.prepare("PRAGMA incremental_vacuum")?.query_map([], |_| Ok(()))?.try_for_each(|step| step)
        })?;
        #[expect(clippy::disallowed_methods, reason = "the data directory is Lookout's own")]
        let _ = std::fs::remove_file(self.get_lock_path(&crawl.crawl_id));
        Ok(())
    }
}

/// Even to read, SQLite creates files beside the store, unless it is opened as immutable.
fn connect(path: &Path) -> rusqlite::Result<Connection> {
    let db = Connection::open(path)?;
    let is_immutable = db.is_readonly(rusqlite::MAIN_DB)? && !path.with_extension("sqlite-wal").exists();
    match Url::from_file_path(path) {
        Ok(url) if is_immutable => Connection::open(format!("{url}?immutable=1")),
        _ => Ok(db),
    }
}

/// Three letters and two digits, which a small model copies reliably and never takes for a number.
fn generate_crawl_id() -> String {
    let mut random = RandomState::new().hash_one(time::get_epoch_seconds());
    let (consonants, vowels, digits) = ("bdfgjkmnprstvz", "aeu", "23456789");
    let pick_character = |alphabet: &str| {
        let byte = alphabet.as_bytes()[(random % alphabet.len() as u64) as usize];
        random /= alphabet.len() as u64;
        char::from(byte)
    };
    [consonants, vowels, consonants, digits, digits].map(pick_character).into_iter().collect()
}

/// Whether `text` is three letters and two digits.
pub fn has_crawl_id_format(text: &str) -> bool {
    let Some((letters, digits)) = text.trim().split_at_checked(3) else { return false };
    letters.chars().all(char::is_alphabetic) && digits.len() == 2 && digits.parse::<u8>().is_ok()
}

/// SQLite gives its other files the permissions of this one.
#[expect(clippy::disallowed_methods, reason = "the data directory is Lookout's own")]
fn create_private_file(path: &Path) -> std::io::Result<()> {
    let mut options = std::fs::File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    match options.create_new(true).write(true).open(path) {
        Err(error) if error.kind() != std::io::ErrorKind::AlreadyExists => Err(error),
        _ => Ok(()),
    }
}
