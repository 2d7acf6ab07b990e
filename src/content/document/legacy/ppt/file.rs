//! The persist directory. Each save appends its changed objects, and only the directory says which are current.

use std::collections::HashMap;

use crate::content::document::compound_file::CompoundFile;
use crate::content::document::error::{DocumentError, Result};
use crate::content::document::legacy::binary::{ByteReader, create_damage_error, get_u32, get_usize};
use crate::content::document::legacy::drawing::Record;

const USER_EDIT_ATOM: u16 = 0x0FF5;
const PERSIST_DIRECTORY_ATOM: u16 = 0x1772;
const ENCRYPTED_HEADER_TOKEN: u32 = 0xF3D1_C4DF;
/// A user edit atom is longer only if it refers to an encryption session.
const UNENCRYPTED_EDIT_SIZE: usize = 28;
/// Where a file that was saved for both PowerPoint 95 and 97 has the later format.
const DUAL_STORAGE: &str = "PP97_DUALSTORAGE/";
/// Only PowerPoint 4 and 95 write one of these streams.
const EARLY_VERSION_STREAMS: [&str; 2] = ["PP40", "Header"];

pub struct PresentationFile {
    pub stream: Vec<u8>,
    pub document_persist_id: u32,
    /// The stream offset of the current version of each object, by its persist identifier.
    pub object_offsets: HashMap<u32, usize>,
}

impl PresentationFile {
    pub fn open(bytes: &[u8]) -> Result<Self> {
        let mut file = CompoundFile::open(bytes)?;
        let storage = if file.is_storage(DUAL_STORAGE) { DUAL_STORAGE } else { "" };
        if storage.is_empty() && EARLY_VERSION_STREAMS.iter().any(|name| file.is_stream(name)) {
            return Err(DocumentError::PowerPoint95);
        }
        let stream = file.read_stream(format!("{storage}PowerPoint Document"))?;
        let current_user = file.read_stream(format!("{storage}Current User"))?;
        let edit_offset = get_usize(&current_user, 16).unwrap_or(usize::MAX);
        let last_edit = get_record(&stream, edit_offset, USER_EDIT_ATOM);
        if get_u32(&current_user, 12) == Some(ENCRYPTED_HEADER_TOKEN)
            || last_edit.is_some_and(|edit| edit.body.len() > UNENCRYPTED_EDIT_SIZE)
        {
            return Err(DocumentError::Encrypted);
        }
        let document_persist_id = last_edit.and_then(|edit| get_u32(edit.body, 16));
        let (document_persist_id, object_offsets) = document_persist_id
            .zip(read_object_offsets(&stream, edit_offset))
            .ok_or_else(|| create_damage_error("the persist directory"))?;
        Ok(Self { stream, document_persist_id, object_offsets })
    }
}

pub fn get_record(stream: &[u8], offset: usize, kind: u16) -> Option<Record<'_>> {
    Record::parse(stream.get(offset..)?).filter(|record| record.kind == kind)
}

/// Follows the edits from the one at `edit_offset` back to the first. A later edit takes precedence.
fn read_object_offsets(stream: &[u8], mut edit_offset: usize) -> Option<HashMap<u32, usize>> {
    let mut offsets = HashMap::new();
    // Valid directories do not overlap, so a cycle of edits exhausts this.
    let mut remaining_bytes = stream.len();
    while edit_offset != 0 {
        let edit = get_record(stream, edit_offset, USER_EDIT_ATOM)?;
        let directory = get_record(stream, get_usize(edit.body, 12)?, PERSIST_DIRECTORY_ATOM)?;
        remaining_bytes = remaining_bytes.checked_sub(directory.size())?;
        let mut reader = ByteReader::new(directory.body);
        while let Some(header) = reader.read_u32() {
            let (first_id, id_count) = (header & 0xF_FFFF, header >> 20);
            for persist_id in first_id..first_id + id_count {
                let offset = reader.read_u32()?;
                offsets.entry(persist_id).or_insert(offset as usize);
            }
        }
        edit_offset = get_usize(edit.body, 8)?;
    }
    Some(offsets)
}
