//! List definitions (`PlfLst`) and list instances (`PlfLfo`).

use super::file::{Structure, WordFile};
use crate::content::document::legacy::binary::{ByteReader, get_u32};
use crate::content::document::legacy::numbering::{ListInstance, Numbering, WORD_LEVEL_COUNT, create_list_level};
use crate::content::document::markup::list::ListLevel;

const LIST_SIZE: usize = 28;
const LEVEL_SIZE: usize = 28;
const INSTANCE_SIZE: usize = 16;
const LEGAL_FLAG: u8 = 0x04;
const NO_RESTART_FLAG: u8 = 0x08;
const START_OVERRIDE_FLAG: u32 = 0x10;
const LEVEL_OVERRIDE_FLAG: u32 = 0x20;

/// Returns false if a definition is invalid. Those before it are added.
pub fn load_numbering(file: &WordFile, numbering: &mut Numbering) -> bool {
    let lists = file.get_unbounded_structure(Structure::Lists);
    let instances = file.get_unbounded_structure(Structure::ListInstances);
    if lists.is_empty() || instances.is_empty() {
        return true;
    }
    let has_valid_lists = load_lists(lists, numbering).is_some();
    load_instances(instances, numbering).is_some() && has_valid_lists
}

fn load_lists(bytes: &[u8], numbering: &mut Numbering) -> Option<()> {
    let mut reader = ByteReader::new(bytes);
    for list in reader.read_array(LIST_SIZE)?.as_chunks::<LIST_SIZE>().0 {
        let level_count = if list[26] & 1 == 0 { WORD_LEVEL_COUNT } else { 1 };
        let levels = (0..level_count).map(|_| read_level(&mut reader)).collect::<Option<_>>()?;
        numbering.lists.insert(get_u32(list, 0)?, levels);
    }
    Some(())
}

fn read_level(reader: &mut ByteReader) -> Option<ListLevel> {
    let header = reader.read_bytes(LEVEL_SIZE)?;
    let _modifiers = reader.read_bytes(usize::from(header[24]) + usize::from(header[25]))?;
    let mut level = create_list_level(header[4], get_u32(header, 0)?, &reader.read_string()?);
    level.is_legal = header[5] & LEGAL_FLAG != 0;
    level.restart_depth = (header[5] & NO_RESTART_FLAG != 0).then_some(header[26].into());
    Some(level)
}

fn load_instances(bytes: &[u8], numbering: &mut Numbering) -> Option<()> {
    let mut reader = ByteReader::new(bytes);
    let instance_count = reader.read_u32()? as usize;
    let headers = reader.read_bytes(instance_count.checked_mul(INSTANCE_SIZE)?)?;
    for (instance_id, header) in (1..).zip(headers.as_chunks::<INSTANCE_SIZE>().0) {
        let mut instance = ListInstance { list_id: get_u32(header, 0)?, ..ListInstance::default() };
        let _position = reader.read_u32();
        for _ in 0..header[12] {
            let mut start = reader.read_u32()?;
            let flags = reader.read_u32()?;
            let level_index = flags as usize & 0xF;
            if flags & LEVEL_OVERRIDE_FLAG != 0 {
                let level = read_level(&mut reader)?;
                start = level.start;
                instance.level_overrides.insert(level_index, level);
            }
            if flags & START_OVERRIDE_FLAG != 0 {
                instance.start_overrides.insert(level_index, start);
            }
        }
        numbering.instances.insert(instance_id, instance);
    }
    Some(())
}
