//! Checks the GeoIP databases and the crawl store.

use std::io;
use std::path::Path;

use super::report::Report;
use crate::base::phrase::format_count;
use crate::base::size::format_size;
use crate::base::{Result, time};
use crate::config::{Config, create_private_directory};
use crate::geoip::{Database, DatabaseLoader, SourceInfo};
use crate::web::crawl::Store;

const SECONDS_PER_DAY: i64 = 86_400;
/// An update is suggested for an older database.
const MAX_DATABASE_AGE_DAYS: i64 = 90;

pub fn check_databases(loader: &DatabaseLoader, report: &mut Report) {
    const TOPIC: &str = "database";
    let paths = loader.list_files().unwrap_or_else(|error| {
        report.add_fault(TOPIC, error);
        Vec::new()
    });
    for path in paths {
        match Database::open(&path) {
            Ok(database) => report.add_success(TOPIC, describe_database(&database.info)),
            Err(error) => report.add_fault(TOPIC, error),
        }
    }
    report.add_success(TOPIC, describe_database(&Database::built_in().info));
}

fn describe_database(info: &SourceInfo) -> String {
    let age_days = (time::get_epoch_seconds() - info.built) / SECONDS_PER_DAY;
    let hint = if age_days > MAX_DATABASE_AGE_DAYS { "; `lookout geoip update` fetches newer data" } else { "" };
    let build_date = time::get_date_part(&info.built_iso);
    format!("{}, built {build_date}, {} old{hint}", info.name, format_count(age_days.max(0), "day"))
}

pub fn check_crawl_store(config: &Config, report: &mut Report) {
    const TOPIC: &str = "crawl store";
    let Some(directory) = &config.data_dir else {
        return report.add_fault_with_remedy(TOPIC, "there is no home directory", "Name a directory with --data-dir.");
    };
    if let Err(error) = check_writable(directory) {
        let detail = format!("{} cannot be written: {error}", directory.display());
        let remedy = "Correct its permissions, or name another directory with --data-dir.";
        return report.add_fault_with_remedy(TOPIC, detail, remedy);
    }
    match inspect_store(directory, config.web.store_bytes) {
        Ok(detail) => report.add_success(TOPIC, detail),
        Err(error) => report.add_fault(TOPIC, error),
    }
}

fn check_writable(directory: &Path) -> io::Result<()> {
    create_private_directory(directory)?;
    tempfile::tempfile_in(directory).map(drop)
}

/// Checks the store's integrity and size, and describes it.
fn inspect_store(directory: &Path, max_bytes: u64) -> Result<String> {
    let path = Store::get_path(directory);
    if !path.exists() {
        return Ok(format!("none yet; it will be {}", path.display()));
    }
    let store = Store::open(directory)?;
    store.check_integrity()?;
    store.check_size(max_bytes)?;
    let (_, crawl_count) = store.list_crawls(0..0)?;
    let size = format_size(store.get_size_bytes()?);
    Ok(format!("{}: {}, {size} of {}", path.display(), format_count(crawl_count, "crawl"), format_size(max_bytes)))
}
