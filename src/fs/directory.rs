//! A handle on a directory. Every operation takes one name and never follows a link.

use std::ffi::{OsStr, OsString};
use std::io;
use std::path::{Path, PathBuf};

use cap_fs_ext::DirExt;
use cap_std::fs::{Dir, Metadata};
#[cfg(unix)]
use rustix::fs::OFlags;

use super::EntryKind;
use super::error::AccessError;
use crate::base::Result;

#[cfg(unix)]
const READ: OFlags = OFlags::RDONLY.union(OFlags::NOFOLLOW).union(OFlags::CLOEXEC);
#[cfg(unix)]
const READ_FILE: OFlags = READ.union(OFlags::NONBLOCK).union(OFlags::NOCTTY);
#[cfg(unix)]
const READ_DIRECTORY: OFlags = READ.union(OFlags::DIRECTORY);

/// Needs no permission to list the directory, so that a named file in it can still be read.
#[cfg(target_os = "linux")]
const HOLD_DIRECTORY: OFlags = READ_DIRECTORY.union(OFlags::PATH);
#[cfg(all(unix, not(target_os = "linux")))]
const HOLD_DIRECTORY: OFlags = READ_DIRECTORY;

pub struct DirectoryHandle(Dir);

pub struct DirectoryEntry {
    pub name: OsString,
    pub kind: EntryKind,
}

impl DirectoryHandle {
    /// Opens a root by its real path. A symlink at that path is refused.
    #[expect(clippy::disallowed_methods, reason = "this is where access begins")]
    pub fn open_root(path: &Path) -> io::Result<Self> {
        #[cfg(unix)]
        return Ok(Self(Dir::from_std_file(rustix::fs::open(path, HOLD_DIRECTORY, rustix::fs::Mode::empty())?.into())));
        #[cfg(not(unix))]
        Dir::open_ambient_dir(path, cap_std::ambient_authority()).map(Self)
    }

    pub fn open_directory(&self, name: &OsStr) -> io::Result<Self> {
        self.0.open_dir_nofollow(name).map(Self)
    }

    /// Opens a directory and lists it. On Linux that takes one handle, where cap-std takes three.
    #[cfg(target_os = "linux")]
    pub fn open_and_list(&self, name: &OsStr) -> io::Result<(Self, Vec<DirectoryEntry>)> {
        use std::os::unix::ffi::OsStrExt;

        use rustix::fs::{FileType, Mode, RawDir};
        let directory =
            Self(Dir::from_std_file(rustix::fs::openat(&self.0, name, READ_DIRECTORY, Mode::empty())?.into()));
        let (mut buffer, mut children) = ([std::mem::MaybeUninit::uninit(); 32 * 1024], Vec::new());
        let mut entries = RawDir::new(&directory.0, &mut buffer);
        while let Some(entry) = entries.next().transpose()? {
            let name = OsStr::from_bytes(entry.file_name().to_bytes());
            let kind = match entry.file_type() {
                _ if name == "." || name == ".." => continue,
                FileType::RegularFile => EntryKind::File,
                FileType::Directory => EntryKind::Directory,
                _ => directory.get_kind(name),
            };
            children.push(DirectoryEntry { name: name.into(), kind });
        }
        Ok((directory, children))
    }

    #[cfg(not(target_os = "linux"))]
    pub fn open_and_list(&self, name: &OsStr) -> io::Result<(Self, Vec<DirectoryEntry>)> {
        let directory = self.open_directory(name)?;
        let entries = directory.list_entries()?;
        Ok((directory, entries))
    }

    /// Some file systems do not give the type with the name.
    fn get_kind(&self, name: &OsStr) -> EntryKind {
        self.metadata(name).map_or(EntryKind::Other, |metadata| EntryKind::from_file_type(metadata.file_type()))
    }

    /// Opens a regular file. It does not block, as it would if a FIFO had taken the file's place.
    pub fn open_file(&self, name: &OsStr) -> Result<(std::fs::File, Metadata)> {
        #[cfg(unix)]
        let file: cap_std::fs::File =
            rustix::fs::openat(&self.0, name, READ_FILE, rustix::fs::Mode::empty()).map_err(io::Error::from)?.into();
        #[cfg(not(unix))]
        let file = {
            use cap_fs_ext::{FollowSymlinks, OpenOptionsFollowExt};
            self.0.open_with(name, cap_std::fs::OpenOptions::new().read(true).follow(FollowSymlinks::No))?
        };
        let metadata = file.metadata()?;
        if !metadata.is_file() {
            return Err(AccessError::NotRegularFile.into());
        }
        Ok((file.into_std(), metadata))
    }

    pub fn metadata(&self, name: &OsStr) -> io::Result<Metadata> {
        self.0.symlink_metadata(name)
    }

    pub fn own_metadata(&self) -> io::Result<Metadata> {
        self.0.dir_metadata()
    }

    pub fn read_link(&self, name: &OsStr) -> io::Result<PathBuf> {
        self.0.read_link_contents(name)
    }

    pub fn list_entries(&self) -> io::Result<Vec<DirectoryEntry>> {
        let mut entries = Vec::new();
        for entry in self.0.entries()? {
            let entry = entry?;
            let name = entry.file_name();
            let kind = match entry.file_type().map(EntryKind::from_file_type) {
                Ok(EntryKind::Other) | Err(_) => self.get_kind(&name),
                Ok(kind) => kind,
            };
            entries.push(DirectoryEntry { name, kind });
        }
        Ok(entries)
    }

    /// Fails for what a cloud drive would have to download.
    pub fn require_local(&self, name: &OsStr) -> Result<()> {
        let bytes = name.as_encoded_bytes();
        if (bytes.starts_with(b".") && bytes.ends_with(b".icloud")) || self.is_dataless(name) {
            return Err(AccessError::CloudPlaceholder.into());
        }
        Ok(())
    }

    #[cfg(target_os = "macos")]
    fn is_dataless(&self, name: &OsStr) -> bool {
        const SF_DATALESS: u32 = 0x4000_0000;
        rustix::fs::statat(&self.0, name, rustix::fs::AtFlags::SYMLINK_NOFOLLOW)
            .is_ok_and(|stat| stat.st_flags & SF_DATALESS != 0)
    }

    #[cfg(windows)]
    fn is_dataless(&self, name: &OsStr) -> bool {
        const OFFLINE_OR_RECALLED: u32 = 0x1000 | 0x4_0000 | 0x40_0000;
        self.metadata(name)
            .is_ok_and(|metadata| cap_std::fs::MetadataExt::file_attributes(&metadata) & OFFLINE_OR_RECALLED != 0)
    }

    #[cfg(not(any(target_os = "macos", windows)))]
    fn is_dataless(&self, _name: &OsStr) -> bool {
        false
    }
}
