//! Tells from a `stat` that a file has not changed.

use std::ffi::OsStr;

use cap_std::fs::Metadata;

/// Device, inode, and a hash of the name, on which the format and privacy depend.
pub(super) type FileKey = (u64, u64, u64);

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct FileFingerprint {
    pub key: FileKey,
    size: u64,
    modified: (i64, i64),
    pub changed: (i64, i64),
}

impl FileFingerprint {
    #[cfg(unix)]
    pub(super) fn new(metadata: &Metadata, name: &OsStr) -> Option<Self> {
        use std::hash::BuildHasher;

        use cap_std::fs::MetadataExt;
        Some(Self {
            key: (metadata.dev(), metadata.ino(), foldhash::quality::FixedState::default().hash_one(name)),
            size: metadata.len(),
            modified: (metadata.mtime(), metadata.mtime_nsec()),
            changed: (metadata.ctime(), metadata.ctime_nsec()),
        })
    }

    /// Without a change time that programs cannot set, every file is read every time.
    #[cfg(not(unix))]
    pub(super) fn new(_metadata: &Metadata, _name: &OsStr) -> Option<Self> {
        None
    }
}

/// Network, FUSE and FAT file systems cache or invent change times, so only well-known local ones count.
#[cfg(target_os = "linux")]
pub(super) fn keeps_change_times(file: &std::fs::File) -> bool {
    // ext2 to ext4, XFS, Btrfs, tmpfs, ZFS, F2FS, overlayfs and bcachefs.
    const LOCAL: [u32; 8] =
        [0xEF53, 0x5846_5342, 0x9123_683E, 0x0102_1994, 0x2FC1_2FC1, 0xF2F5_2010, 0x794C_7630, 0xCA45_1A4E];
    rustix::fs::fstatfs(file).is_ok_and(|info| LOCAL.contains(&(info.f_type as u32)))
}

#[cfg(target_os = "macos")]
pub(super) fn keeps_change_times(file: &std::fs::File) -> bool {
    rustix::fs::fstatfs(file).is_ok_and(|info| info.f_fstypename.map(|c| c as u8).starts_with(b"apfs\0"))
}

#[cfg(not(any(target_os = "linux", target_os = "macos")))]
pub(super) fn keeps_change_times(_file: &std::fs::File) -> bool {
    false
}
