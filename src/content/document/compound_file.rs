//! An OLE compound file ([MS-CFB]), the container of the binary Office formats and of Outlook items.

use std::io::{Cursor, Read};
use std::ops::Deref;
use std::path::Path;

use super::error::{DocumentError, Result};

/// Dereferences to the directory, which lists the streams and storages.
pub struct CompoundFile<'a> {
    file: cfb::CompoundFile<Cursor<&'a [u8]>>,
    /// Streams that share sectors could add up to more than the file, so reading fails beyond its size.
    remaining_bytes: u64,
}

impl<'a> CompoundFile<'a> {
    /// Fails with `Encrypted` if the file is the wrapper of an encrypted Office Open XML package.
    pub fn open(bytes: &'a [u8]) -> Result<Self> {
        let file = cfb::CompoundFile::open(Cursor::new(bytes))?;
        if file.is_stream("EncryptedPackage") {
            return Err(DocumentError::Encrypted);
        }
        Ok(Self { file, remaining_bytes: bytes.len() as u64 })
    }

    pub fn read_stream(&mut self, path: impl AsRef<Path>) -> Result<Vec<u8>> {
        let path = path.as_ref();
        let Ok(mut stream) = self.file.open_stream(path) else {
            return Err(DocumentError::from_parser(format_args!(
                "the {} stream is missing or invalid",
                path.display()
            )));
        };
        let remaining_bytes = self.remaining_bytes.checked_sub(stream.len());
        self.remaining_bytes =
            remaining_bytes.ok_or_else(|| DocumentError::from_parser("the streams exceed the file size"))?;
        let mut bytes = Vec::with_capacity(stream.len() as usize);
        stream.read_to_end(&mut bytes)?;
        Ok(bytes)
    }
}

impl<'a> Deref for CompoundFile<'a> {
    type Target = cfb::CompoundFile<Cursor<&'a [u8]>>;

    fn deref(&self) -> &Self::Target {
        &self.file
    }
}
