//! A zip file of XML parts, as in Office Open XML, OpenDocument and EPUB.

use std::collections::HashMap;
use std::io::{BufRead, BufReader, Cursor, Read};

use encoding_rs::{Encoding, UTF_8};
use percent_encoding::percent_decode_str;
use zip::ZipArchive;

use super::error::{DocumentError, Result};
use super::relationships::Relationships;
use super::xml_tree::XmlTree;

/// For all the parts of one package together.
const MAX_INFLATED_BYTES: u64 = 1_000_000_000;
/// For all reads together, since many references can name one part.
const MAX_READ_BYTES: u64 = 1_300_000_000;

pub struct Package<'a> {
    zip: ZipArchive<Cursor<&'a [u8]>>,
    indices_by_normalized_name: HashMap<String, usize>,
    read_byte_count: u64,
}

impl<'a> Package<'a> {
    pub fn open(bytes: &'a [u8]) -> Result<Self> {
        let mut zip = ZipArchive::new(Cursor::new(bytes)).map_err(DocumentError::from_parser)?;
        let mut inflated = 0u64;
        for index in 0..zip.len() {
            let part = zip.by_index_raw(index).map_err(DocumentError::from_parser)?;
            if part.encrypted() {
                return Err(DocumentError::Encrypted);
            }
            inflated = inflated.saturating_add(part.size().saturating_sub(part.compressed_size()));
        }
        if inflated > MAX_INFLATED_BYTES {
            return Err(DocumentError::InflationLimit { max_bytes: MAX_INFLATED_BYTES });
        }
        let names = zip.file_names().enumerate();
        let indices = names.filter_map(|(index, name)| Some((normalize_part_name(&name.ok()?), index))).collect();
        Ok(Self { zip, indices_by_normalized_name: indices, read_byte_count: 0 })
    }

    pub fn list_part_names(&self) -> impl Iterator<Item = String> {
        self.zip.file_names().flatten().map(|name| name.into_owned())
    }

    fn find_part_index(&self, name: &str) -> Option<usize> {
        let exact_index = self.zip.index_for_name(name);
        exact_index.or_else(|| self.indices_by_normalized_name.get(&normalize_part_name(name)).copied())
    }

    pub fn has_part(&self, name: &str) -> bool {
        self.find_part_index(name).is_some()
    }

    /// `name` is in lower case, and ends with a slash.
    pub fn has_directory(&self, name: &str) -> bool {
        self.indices_by_normalized_name.keys().any(|part_name| part_name.starts_with(name))
    }

    /// Counts the whole part toward the limit on reads.
    pub fn open_part(&mut self, name: &str) -> Result<impl BufRead> {
        let index =
            self.find_part_index(name).ok_or_else(|| DocumentError::from_parser("a required part is missing"))?;
        let part = self.zip.by_index(index).map_err(DocumentError::from_parser)?;
        let declared_size = part.size();
        self.read_byte_count = self.read_byte_count.saturating_add(declared_size);
        if self.read_byte_count > MAX_READ_BYTES {
            return Err(DocumentError::InflationLimit { max_bytes: MAX_READ_BYTES });
        }
        // The size that was checked is only a claim.
        Ok(BufReader::with_capacity(1 << 16, part.take(declared_size)))
    }

    pub fn read_part_start(&mut self, name: &str) -> String {
        let mut start = Vec::new();
        let _ = self.open_part(name).map(|part| part.take(1 << 20).read_to_end(&mut start));
        String::from_utf8_lossy(&start).into()
    }

    /// Whether the manifest of an OpenDocument package lists an encrypted part.
    pub fn has_encrypted_content(&mut self) -> bool {
        self.read_part_start("META-INF/manifest.xml").contains("encryption-data")
    }

    pub fn read_bytes(&mut self, name: &str) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        self.open_part(name)?.read_to_end(&mut bytes)?;
        Ok(bytes)
    }

    /// A part that is not UTF-8 is decoded by its byte order mark or its XML declaration.
    pub fn read_xml(&mut self, name: &str) -> Result<String> {
        Ok(String::from_utf8(self.read_bytes(name)?).unwrap_or_else(|error| {
            let bytes = error.as_bytes();
            let declaration = String::from_utf8_lossy(&bytes[..bytes.len().min(100)]);
            let label = declaration.split_once("encoding=").and_then(|(_, rest)| rest.split(['"', '\'']).nth(1));
            let encoding = label.and_then(|label| Encoding::for_label(label.as_bytes())).unwrap_or(UTF_8);
            encoding.decode(bytes).0.into_owned()
        }))
    }

    /// Parses a UTF-8 part as it is inflated.
    pub fn read_tree(&mut self, name: &str) -> Result<XmlTree> {
        XmlTree::parse(self.open_part(name)?)
    }

    /// The empty `source_name` stands for the package.
    pub fn read_relationships(&mut self, source_name: &str) -> Result<Relationships> {
        let name = Relationships::format_part_name(source_name);
        if !self.has_part(&name) {
            return Ok(Relationships::default());
        }
        Relationships::parse(&self.read_xml(&name)?, source_name)
    }
}

/// Part names are case-insensitive URL paths, and some writers separate their components with backslashes.
fn normalize_part_name(name: &str) -> String {
    percent_decode_str(name).decode_utf8_lossy().replace('\\', "/").trim_start_matches('/').to_lowercase()
}
