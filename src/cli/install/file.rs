//! A client's configuration file, read completely and replaced atomically.
#![expect(clippy::disallowed_methods, reason = "the user requested a change to this file")]

use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use crate::cli::error::ClientFileError;

const BYTE_ORDER_MARK: &str = "\u{feff}";
const MAX_SYMLINK_DEPTH: usize = 40;

pub struct ClientFile {
    path: PathBuf,
    /// `path` with symlinks followed. This is what gets replaced, so a symlink stays a symlink.
    target_path: PathBuf,
    /// `None` if the file does not exist.
    original_text: Option<String>,
}

impl ClientFile {
    pub fn read(path: &Path) -> Result<Self, ClientFileError> {
        let original_text = match std::fs::read(path) {
            Ok(bytes) => Some(String::from_utf8(bytes).map_err(ClientFileError::Encoding)?),
            Err(error) if error.kind() == ErrorKind::NotFound => None,
            Err(error) => return Err(ClientFileError::Read(error)),
        };
        Ok(Self { path: path.into(), target_path: follow_symlinks(path), original_text })
    }

    /// Without a byte order mark, and empty if the file does not exist.
    pub fn text(&self) -> &str {
        self.original_text.as_deref().unwrap_or_default().trim_start_matches(BYTE_ORDER_MARK)
    }

    /// Returns the path of the backup, if the file existed.
    pub fn replace_text(&self, text: &str) -> io::Result<Option<PathBuf>> {
        let Some(original_text) = &self.original_text else {
            self.write_atomically(&self.target_path, text)?;
            return Ok(None);
        };
        let backup_path = self.choose_backup_path(original_text);
        self.write_atomically(&backup_path, original_text)?;
        let prefix = if original_text.starts_with(BYTE_ORDER_MARK) { BYTE_ORDER_MARK } else { "" };
        self.write_atomically(&self.target_path, &format!("{prefix}{text}"))?;
        Ok(Some(backup_path))
    }

    /// Skips backups with other content, since one may be the only copy of the file from before the first install.
    fn choose_backup_path(&self, original_text: &str) -> PathBuf {
        let mut path = self.path.with_added_extension("bak");
        let mut number = 1;
        while path.symlink_metadata().is_ok() && !std::fs::read_to_string(&path).is_ok_and(|text| text == original_text)
        {
            number += 1;
            path = self.path.with_added_extension(format!("{number}.bak"));
        }
        path
    }

    /// The new file gets the owner and permissions of the client's file.
    fn write_atomically(&self, path: &Path, text: &str) -> io::Result<()> {
        let directory = path.parent().expect("the path is absolute");
        std::fs::create_dir_all(directory)?;
        let mut temporary = tempfile::NamedTempFile::new_in(directory)?;
        temporary.write_all(text.as_bytes())?;
        if let Ok(metadata) = self.target_path.metadata() {
            #[cfg(unix)]
            {
                use std::os::unix::fs::MetadataExt;
                // Needed, and permitted, only under sudo.
                let _ = std::os::unix::fs::fchown(temporary.as_file(), Some(metadata.uid()), Some(metadata.gid()));
            }
            temporary.as_file().set_permissions(metadata.permissions())?;
        }
        temporary.as_file().sync_all()?;
        temporary.persist(path)?;
        Ok(())
    }
}

/// Unlike `canonicalize`, also follows a symlink whose target does not exist yet.
fn follow_symlinks(path: &Path) -> PathBuf {
    let mut path = path.to_owned();
    for _ in 0..MAX_SYMLINK_DEPTH {
        let (Some(directory), Ok(target)) = (path.parent(), path.read_link()) else { break };
        path = directory.join(target);
    }
    path
}
