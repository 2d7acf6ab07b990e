//! Finds the user's database files, and keeps each in memory until it changes.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use parking_lot::Mutex;

use super::database::Database;
use super::database_set::DatabaseSet;
use super::error::GeoIpError;
use crate::base::Result;

/// The directories that `geoipupdate` writes to.
const SYSTEM_DIRECTORIES: &[&str] = if cfg!(windows) {
    &[r"C:\ProgramData\MaxMind\GeoIPUpdate\GeoIP"]
} else {
    &["/usr/share/GeoIP", "/var/lib/GeoIP", "/usr/local/share/GeoIP", "/usr/local/var/GeoIP", "/opt/homebrew/var/GeoIP"]
};
/// Search depth in a configured directory. A default directory is searched without its subdirectories.
const MAX_CONFIGURED_DEPTH: usize = 3;

pub struct DatabaseLoader {
    configured_paths: Vec<PathBuf>,
    data_dir: Option<PathBuf>,
    loaded: Mutex<Vec<Arc<Database>>>,
}

/// The directory that `lookout geoip update` writes to.
pub fn get_download_directory(data_dir: &Path) -> PathBuf {
    data_dir.join("geoip")
}

impl DatabaseLoader {
    pub fn new(configured_paths: Vec<PathBuf>, data_dir: Option<PathBuf>) -> Self {
        Self { configured_paths, data_dir, loaded: Mutex::default() }
    }

    /// The user's database files, in order of preference.
    pub fn list_files(&self) -> Result<Vec<PathBuf>> {
        let mut files = Vec::new();
        for path in &self.configured_paths {
            let found = if path.is_dir() { find_databases(path, MAX_CONFIGURED_DEPTH) } else { vec![path.clone()] };
            if found.is_empty() {
                return Err(GeoIpError::EmptyDirectory { path: path.clone() }.into());
            }
            files.extend(found);
        }
        if let Some(data_dir) = &self.data_dir {
            files.extend(find_databases(data_dir, 1));
            files.extend(find_databases(&get_download_directory(data_dir), 1));
        }
        for directory in SYSTEM_DIRECTORIES {
            files.extend(find_databases(Path::new(directory), 1));
        }
        let mut seen = HashSet::new();
        files.retain(|file| seen.insert(file.clone()));
        Ok(files)
    }

    /// Reads only the files that are new or have changed since the last call.
    pub fn load_databases(&self) -> Result<DatabaseSet> {
        let files = self.list_files()?;
        let mut loaded = self.loaded.lock();
        loaded.retain(|database| database.is_current(&files));
        let mut databases = Vec::new();
        for file in &files {
            let database = match loaded.iter().find(|database| database.path() == Some(file)) {
                Some(database) => database.clone(),
                None => loaded.push_mut(Arc::new(Database::open(file)?)).clone(),
            };
            databases.push(database);
        }
        Ok(DatabaseSet::new(databases))
    }
}

fn find_databases(directory: &Path, max_depth: usize) -> Vec<PathBuf> {
    let walk = walkdir::WalkDir::new(directory).min_depth(1).max_depth(max_depth).sort_by_file_name();
    let mut paths = Vec::new();
    for entry in walk.into_iter().flatten() {
        let name = entry.file_name().to_string_lossy().to_lowercase();
        if !name.starts_with('.') && (name.ends_with(".mmdb") || name.ends_with(".mmdb.gz")) {
            paths.push(entry.into_path());
        }
    }
    paths
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn configured_directory_must_hold_a_database() {
        let directory = tempfile::tempdir().unwrap();
        let loader = DatabaseLoader::new(vec![directory.path().into()], None);
        harness::files::write(&directory.path().join(".partial.mmdb"), "");
        let error = loader.list_files().unwrap_err();
        assert!(matches!(error.downcast_source(), Some(GeoIpError::EmptyDirectory { .. })));

        let file = directory.path().join("2027").join("City.MMDB");
        harness::files::write(&file, "");
        assert_eq!(loader.list_files().unwrap()[0], file);
    }
}
