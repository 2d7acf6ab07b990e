//! `lookout geoip update`

use std::fs::File;
use std::io::{self, Seek, Write};
use std::path::Path;
use std::process::ExitCode;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use jiff::ToSpan;
use jiff::civil::Date;
use url::Url;

use super::error::CliError;
use super::terminal::{print_line, print_warning};
use crate::base::size::format_size;
use crate::base::{self, Deadline, ErrorCode, time};
use crate::config::{Config, HostPattern, Options, WebConfig, create_private_directory};
use crate::content::gzip;
use crate::geoip::{Database, get_download_directory};
use crate::web::{Response, Target, Web};

const DATABASE_KINDS: [&str; 3] = ["city", "asn", "country"];
/// Limits on one database, before and after decompression. A larger one is not installed.
const MAX_DOWNLOAD_BYTES: usize = 1_000_000_000;
const MAX_DECOMPRESSED_BYTES: u64 = 4_000_000_000;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Download DB-IP's free city, ASN and country databases into the data directory
    Update,
}

#[derive(Debug, thiserror::Error)]
enum UpdateError {
    #[error("the download failed: {0}")]
    Download(#[source] base::Error),
    #[error("decompressing the download failed: {0}")]
    Decompress(#[source] io::Error),
    /// The source is not displayed, because it names a temporary file.
    #[error("the download is not an MMDB database")]
    InvalidFormat(#[source] base::Error),
    #[error("the downloaded database is unusable: {0}")]
    InvalidRecords(#[source] base::Error),
    #[error("writing to the data directory failed: {0}")]
    Write(#[from] io::Error),
}

pub fn update_databases(options: &Options) -> Result<ExitCode, CliError> {
    let config = Config::load(options)?;
    let directory = get_download_directory(&config.data_dir.ok_or(CliError::PathRequired { option: "--data-dir" })?);
    create_private_directory(&directory).map_err(|source| CliError::Create { path: directory.clone(), source })?;
    let base_url = config.geoip.update_url;
    let web = create_client(config.web, &base_url);

    let mut exit_code = ExitCode::SUCCESS;
    for kind in DATABASE_KINDS {
        if let Err(error) = update_database(&web, &base_url, kind, &directory) {
            print_warning(format!("the {kind} database was not updated: {error}"));
            exit_code = ExitCode::FAILURE;
        }
    }
    print_line("IP geolocation by DB-IP (https://db-ip.com), under CC BY 4.0.");
    Ok(exit_code)
}

/// The host lists restrict what a model requests. `base_url` is the user's own setting, and may be a local mirror.
fn create_client(mut config: WebConfig, base_url: &Url) -> Web {
    config.allow_hosts.clear();
    if let Some(host) = base_url.host_str()
        && let Some(port) = base_url.port_or_known_default()
    {
        config.allow_private.extend(HostPattern::parse(&format!("{host}:{port}")));
    }
    Web::new(config, None)
}

/// Replaces the existing file only with a complete and readable database.
fn update_database(web: &Web, base_url: &Url, kind: &str, directory: &Path) -> Result<(), UpdateError> {
    let file_name = format!("dbip-{kind}-lite.mmdb");
    let response = request_latest_release(web, base_url, kind).map_err(UpdateError::Download)?;
    let mut compressed = tempfile::tempfile_in(directory)?;
    download_body(web, response, &file_name, &mut compressed).map_err(UpdateError::Download)?;
    compressed.rewind()?;

    let mut temporary = tempfile::NamedTempFile::new_in(directory)?;
    let mut decoder = gzip::decompress(compressed, MAX_DECOMPRESSED_BYTES);
    let size_bytes = io::copy(&mut decoder, &mut temporary).map_err(UpdateError::Decompress)?;
    let database = Database::open(temporary.path()).map_err(UpdateError::InvalidFormat)?;
    database.validate().map_err(UpdateError::InvalidRecords)?;

    let path = directory.join(file_name);
    temporary.as_file().sync_all()?;
    temporary.persist(&path).map_err(io::Error::from)?;
    let build_date = time::get_date_part(&database.info.built_iso);
    print_line(format!("Updated {} ({}, built {build_date}).", path.display(), format_size(size_bytes)));
    Ok(())
}

/// Requests this month's release, or last month's if that is not published yet.
fn request_latest_release(web: &Web, base_url: &Url, kind: &str) -> base::Result<Response> {
    let base_url = base_url.as_str().trim_end_matches('/');
    let request_release = |date: Date| -> base::Result<Response> {
        let url = format!("{base_url}/dbip-{kind}-lite-{:04}-{:02}.mmdb.gz", date.year(), date.month());
        Ok(web.get(&Target::parse(&url)?, &Deadline::unbounded(Default::default()))?)
    };
    let today = jiff::Timestamp::now().to_zoned_datetime(jiff::tz::TimeZone::UTC).date();
    let mut response = request_release(today)?;
    if matches!(response.status, 403 | 404) {
        response = request_release(today.saturating_sub(1.month()))?;
    }
    response.require_success()?;
    Ok(response)
}

/// Writes the body to `file`, with a progress bar on a terminal.
fn download_body(web: &Web, response: Response, label: &str, file: &mut File) -> base::Result<()> {
    let style = ProgressStyle::with_template("{msg} {wide_bar} {bytes}/{total_bytes}").expect("a valid template");
    let bar = ProgressBar::new(response.content_length().unwrap_or(0))
        .with_style(style)
        .with_message(label.to_owned())
        .with_finish(ProgressFinish::AndClear);
    let write_chunk = |chunk: &[u8]| {
        bar.inc(chunk.len() as u64);
        file.write_all(chunk).map_err(|error| ErrorCode::Internal.error(format!("it could not be written ({error})")))
    };
    Ok(web.stream_body(response, MAX_DOWNLOAD_BYTES, &Deadline::unbounded(Default::default()), write_chunk)?)
}
