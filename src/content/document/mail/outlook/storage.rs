//! Reads MAPI properties from the compound file of an Outlook item ([MS-OXMSG]).

use std::collections::HashMap;
use std::io::{Cursor, Write};
use std::path::{Path, PathBuf};

use encoding_rs::{Encoding, UTF_8, UTF_16LE};

use crate::content::document::code_page::find_encoding;
use crate::content::document::compound_file::CompoundFile;
use crate::content::document::embedded_text::decode_undeclared;
use crate::content::document::error::{DocumentError, Result};

const FIXED_PROPERTIES_STREAM: &str = "__properties_version1.0";
const PROPERTY_STREAM_PREFIX: &str = "__substg1.0_";
/// The size of the header of the fixed properties, in each kind of storage.
const TOP_LEVEL_HEADER_BYTES: usize = 32;
const EMBEDDED_HEADER_BYTES: usize = 24;
const CHILD_HEADER_BYTES: usize = 8;

const TYPE_INTEGER: u16 = 0x0003;
const TYPE_STRING_8: u16 = 0x001E;
const TYPE_STRING: u16 = 0x001F;
const TYPE_TIME: u16 = 0x0040;
const TYPE_BINARY: u16 = 0x0102;

pub struct ItemFile<'a> {
    file: CompoundFile<'a>,
}

/// The properties of a message, a recipient or an attachment.
#[derive(Default)]
pub struct Properties {
    /// By id and type.
    streams: HashMap<(u16, u16), Vec<u8>>,
    numbers: HashMap<u16, u64>,
    /// Of 8-bit strings. It is detected if this is `None`.
    pub encoding: Option<&'static Encoding>,
}

impl<'a> ItemFile<'a> {
    pub fn open(bytes: &'a [u8]) -> Result<Self> {
        let file = CompoundFile::open(bytes)?;
        if !file.is_stream(FIXED_PROPERTIES_STREAM) {
            return Err(DocumentError::from_parser("the compound file is not an Outlook item"));
        }
        Ok(Self { file })
    }

    /// The top-level storages whose names start with `prefix`, in the order of their numbers.
    pub fn list_storages(&self, prefix: &str) -> Vec<PathBuf> {
        let entries =
            self.file.read_root_storage().filter(|entry| entry.is_storage() && entry.name().starts_with(prefix));
        let mut paths: Vec<_> = entries.map(|entry| entry.path().to_owned()).collect();
        paths.sort();
        paths
    }

    pub fn read_properties(&mut self, storage: &Path) -> Result<Properties> {
        let mut properties = Properties::default();
        let entries: Vec<_> = self.file.read_storage(storage)?.filter(|entry| entry.is_stream()).collect();
        for entry in entries {
            if let Some(key) = parse_stream_name(entry.name()) {
                properties.streams.insert(key, self.file.read_stream(entry.path())?);
            } else if entry.name() == FIXED_PROPERTIES_STREAM {
                let header_bytes = if storage.parent().is_none() { TOP_LEVEL_HEADER_BYTES } else { CHILD_HEADER_BYTES };
                properties.numbers =
                    parse_numbers(self.file.read_stream(entry.path())?.get(header_bytes..).unwrap_or_default());
            }
        }
        Ok(properties)
    }

    /// Copies the embedded message in `storage` to a `.msg` file of its own.
    pub fn export_message(&mut self, storage: &Path) -> Result<Vec<u8>> {
        let mut output = cfb::CompoundFile::create_with_version(cfb::Version::V3, Cursor::new(Vec::new()))?;
        let entries: Vec<_> = self.file.walk_storage(storage)?.skip(1).collect();
        for entry in entries {
            let path = entry.path().strip_prefix(storage).map_err(DocumentError::from_parser)?;
            if entry.is_storage() {
                output.create_storage(path)?;
                continue;
            }
            let mut bytes = self.file.read_stream(entry.path())?;
            if path == Path::new(FIXED_PROPERTIES_STREAM) && bytes.len() >= EMBEDDED_HEADER_BYTES {
                let padding = [0; TOP_LEVEL_HEADER_BYTES - EMBEDDED_HEADER_BYTES];
                bytes.splice(EMBEDDED_HEADER_BYTES..EMBEDDED_HEADER_BYTES, padding);
            }
            output.create_stream(path)?.write_all(&bytes)?;
        }
        output.flush()?;
        Ok(output.into_inner().into_inner())
    }
}

/// The id and the type of the property.
fn parse_stream_name(name: &str) -> Option<(u16, u16)> {
    let tag = u32::from_str_radix(name.strip_prefix(PROPERTY_STREAM_PREFIX)?, 16).ok()?;
    Some(((tag >> 16) as u16, tag as u16))
}

/// An entry has a type, an id, four bytes of flags and eight of value.
fn parse_numbers(entries: &[u8]) -> HashMap<u16, u64> {
    let parse_entry = |entry: &[u8; 16]| {
        let entry = u128::from_le_bytes(*entry);
        let (id, value) = ((entry >> 16) as u16, (entry >> 64) as u64);
        match entry as u16 {
            TYPE_INTEGER => Some((id, u64::from(value as u32))),
            TYPE_TIME => Some((id, value)),
            _ => None,
        }
    };
    entries.as_chunks().0.iter().filter_map(parse_entry).collect()
}

impl Properties {
    pub fn get_number(&self, id: u16) -> Option<u64> {
        self.numbers.get(&id).copied()
    }

    /// The encoding that the code page in property `id` names. `None` for UTF-8 and ASCII, which are often declared
    /// for other bytes, and which detection recognizes.
    pub fn get_encoding(&self, id: u16) -> Option<&'static Encoding> {
        const ASCII_CODE_PAGE: u16 = 20127;
        let code_page = u16::try_from(self.get_number(id)?).ok().filter(|&code_page| code_page != ASCII_CODE_PAGE)?;
        find_encoding(code_page).filter(|encoding| encoding.output_encoding() != UTF_8)
    }

    pub fn take_bytes(&mut self, id: u16) -> Option<Vec<u8>> {
        self.streams.remove(&(id, TYPE_BINARY))
    }

    /// `None` if it is absent or blank.
    pub fn get_string(&self, id: u16) -> Option<String> {
        let text = match self.streams.get(&(id, TYPE_STRING)) {
            Some(bytes) => decode_string(bytes, Some(UTF_16LE)),
            None => decode_string(self.streams.get(&(id, TYPE_STRING_8))?, self.encoding),
        };
        (!text.trim().is_empty()).then_some(text)
    }

    /// The first of `ids` that has a value.
    pub fn find_string(&self, ids: &[u16]) -> Option<String> {
        ids.iter().find_map(|&id| self.get_string(id))
    }
}

/// Removes the terminating NUL.
pub fn decode_string(bytes: &[u8], encoding: Option<&'static Encoding>) -> String {
    let text = encoding.map_or_else(|| decode_undeclared(bytes), |encoding| encoding.decode(bytes).0.into_owned());
    text.replace('\0', "")
}
