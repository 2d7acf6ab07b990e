//! One `.mmdb` database, held in memory. With a memory map, overwriting the file would be undefined behaviour.

use std::io::{self, Read};
use std::net::IpAddr;
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock, OnceLock};
use std::time::SystemTime;

use foldhash::HashMap;
use ipnet::IpNet;
use maxminddb::{MaxMindDbError, Reader};
use schemars::JsonSchema;
use serde::Serialize;

use super::error::{DatabaseError, GeoIpError};
use super::record::Record;
use crate::base::{ErrorCode, Result, time};
use crate::content::gzip;

const BUILT_IN_GZIP: &[u8] = include_bytes!("../../data/dbip-country-lite.mmdb.gz");
/// Maximum size of a database, before and after decompression. A larger one is an error.
const MAX_DATABASE_BYTES: u64 = 4_000_000_000;
/// How many records are read to find out which fields a database has.
const SAMPLE_RECORD_COUNT: usize = 500;

pub struct Database {
    reader: Reader<Vec<u8>>,
    /// `None` for the built-in database.
    file: Option<(PathBuf, FileVersion)>,
    pub info: SourceInfo,
    /// Computed on first use.
    details: OnceLock<Vec<Detail>>,
}

#[derive(Clone, PartialEq, Serialize, JsonSchema)]
pub struct SourceInfo {
    /// The name of the database, with its attribution.
    pub name: String,
    /// When the database was built, in Unix seconds.
    pub built: i64,
    /// The same time in ISO 8601.
    pub built_iso: String,
}

/// Data that only some databases have.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Detail {
    City,
    Asn,
}

/// Changes whenever the file does.
#[derive(PartialEq)]
struct FileVersion {
    size: u64,
    modified: Option<SystemTime>,
    /// The inode number, and the ctime in seconds and nanoseconds.
    identity: (u64, i64, i64),
}

impl FileVersion {
    fn from_path(path: &Path) -> io::Result<Self> {
        let metadata = path.metadata()?;
        #[cfg(unix)]
        let identity = {
            use std::os::unix::fs::MetadataExt;
            (metadata.ino(), metadata.ctime(), metadata.ctime_nsec())
        };
        #[cfg(not(unix))]
        let identity = (0, 0, 0);
        Ok(Self { size: metadata.len(), modified: metadata.modified().ok(), identity })
    }
}

/// Decoded records by their offset, since many networks share one.
pub(super) type RecordCache = HashMap<usize, Arc<Record>>;

impl Database {
    pub fn built_in() -> &'static Self {
        static DATABASE: LazyLock<Database> = LazyLock::new(|| {
            let bytes = decompress_database(BUILT_IN_GZIP).expect("the built-in database is valid gzip");
            let reader = Reader::from_source(bytes).expect("the built-in database is valid");
            Database::new(reader, None, "IP to Country Lite by DB-IP (db-ip.com, CC BY 4.0), built in".into())
        });
        &DATABASE
    }

    pub fn open(path: &Path) -> Result<Self> {
        let (reader, version) =
            read_database(path).map_err(|source| GeoIpError::Database { path: path.into(), source })?;
        let database_type = &reader.metadata().database_type;
        let attribution = if database_type.to_lowercase().starts_with("dbip") { ", by DB-IP (db-ip.com)" } else { "" };
        let name = format!("{} ({database_type}){attribution}", path.file_name().unwrap_or_default().display());
        Ok(Self::new(reader, Some((path.into(), version)), name))
    }

    fn new(reader: Reader<Vec<u8>>, file: Option<(PathBuf, FileVersion)>, name: String) -> Self {
        let built = reader.metadata().build_epoch as i64;
        let info = SourceInfo { name, built, built_iso: time::format_iso(built) };
        Self { reader, file, info, details: OnceLock::new() }
    }

    pub(super) fn path(&self) -> Option<&PathBuf> {
        self.file.as_ref().map(|(path, _)| path)
    }

    /// Whether its file is one of `files` and has not changed since it was read.
    pub(super) fn is_current(&self, files: &[PathBuf]) -> bool {
        let Some((path, version)) = &self.file else { return false };
        files.contains(path) && FileVersion::from_path(path).is_ok_and(|current| current == *version)
    }

    /// The record of `address`, and the network that shares it.
    pub(super) fn lookup_record(
        &self,
        address: IpAddr,
        cache: &mut RecordCache,
    ) -> Result<Option<(Arc<Record>, IpNet)>> {
        if address.is_ipv6() && self.reader.metadata().ip_version == 4 {
            return Ok(None);
        }
        self.decode_record(address, cache).map_err(|error| {
            let path = self.path().cloned().unwrap_or_else(|| "built in".into());
            GeoIpError::Database { path, source: error.into() }.into()
        })
    }

    fn decode_record(
        &self,
        address: IpAddr,
        cache: &mut RecordCache,
    ) -> Result<Option<(Arc<Record>, IpNet)>, MaxMindDbError> {
        let entry = self.reader.lookup(address)?;
        let Some(offset) = entry.offset() else { return Ok(None) };
        let record = match cache.get(&offset) {
            Some(record) => record.clone(),
            None => cache.entry(offset).or_insert(Arc::new(entry.decode()?.unwrap_or_default())).clone(),
        };
        let network = entry.network()?;
        Ok(IpNet::new(network.ip(), network.prefix()).ok().map(|network| (record, network)))
    }

    /// Decided from a sample of records, since database type names follow no standard.
    pub(super) fn has_detail(&self, detail: Detail) -> bool {
        let details = self.details.get_or_init(|| {
            let records = self.read_sample().unwrap_or_default();
            let mut details = Vec::new();
            if records.iter().any(|record| record.geolocation.city.is_some()) {
                details.push(Detail::City);
            }
            if records.iter().any(|record| record.owner.asn.is_some()) {
                details.push(Detail::Asn);
            }
            details
        });
        details.contains(&detail)
    }

    /// Fails unless a sample of records decodes and has a country or an ASN. The message follows "because".
    pub fn validate(&self) -> Result<()> {
        let records = self.read_sample().map_err(DatabaseError::Damaged)?;
        if records.iter().any(|record| record.geolocation.country_code.is_some() || record.owner.asn.is_some()) {
            return Ok(());
        }
        Err(DatabaseError::NoUsableRecords.into())
    }

    fn read_sample(&self) -> Result<Vec<Record>, MaxMindDbError> {
        let networks = self.reader.networks(Default::default())?.take(SAMPLE_RECORD_COUNT);
        networks.map(|network| Ok(network?.decode()?.unwrap_or_default())).collect()
    }
}

fn read_database(path: &Path) -> Result<(Reader<Vec<u8>>, FileVersion), DatabaseError> {
    let version = FileVersion::from_path(path)?;
    if version.size > MAX_DATABASE_BYTES || !path.is_file() {
        return Err(DatabaseError::UnsupportedFile { max_bytes: MAX_DATABASE_BYTES });
    }
    #[expect(clippy::disallowed_methods, reason = "a database is named by the configuration, not by a caller")]
    let mut bytes = std::fs::read(path)?;
    if FileVersion::from_path(path)? != version {
        return Err(DatabaseError::ChangedDuringRead);
    }
    if gzip::is_gzip(&bytes) {
        bytes = decompress_database(&bytes)?;
    }
    Ok((Reader::from_source(bytes)?, version))
}

fn decompress_database(compressed: &[u8]) -> Result<Vec<u8>, DatabaseError> {
    let mut bytes = Vec::with_capacity(compressed.len() * 2);
    match gzip::decompress(compressed, MAX_DATABASE_BYTES).read_to_end(&mut bytes).map_err(DatabaseError::from) {
        Ok(_) => Ok(bytes),
        Err(DatabaseError::Read(error)) if error.code == ErrorCode::TooLarge => {
            Err(DatabaseError::UnsupportedFile { max_bytes: MAX_DATABASE_BYTES })
        }
        Err(error) => Err(error),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn built_in_database_has_only_countries() {
        let database = Database::built_in();
        database.validate().unwrap();
        assert!(!database.has_detail(Detail::City) && !database.has_detail(Detail::Asn));
    }

    #[test]
    fn read_failure_has_its_cause() {
        let directory = tempfile::tempdir().unwrap();
        let path = directory.path().join("city.mmdb");
        assert!(matches!(read_database(&path), Err(DatabaseError::NotFound(_))));
        assert!(matches!(read_database(directory.path()), Err(DatabaseError::UnsupportedFile { .. })));
        harness::files::write(&path, "not a database");
        assert!(matches!(read_database(&path), Err(DatabaseError::Damaged(_))));
        assert!(matches!(decompress_database(&BUILT_IN_GZIP[..1000]), Err(DatabaseError::Read(_))));
    }
}
