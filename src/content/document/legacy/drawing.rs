//! OfficeArt shapes ([MS-ODRAW]), and the record format that they share with PowerPoint.

use super::binary::{ByteReader, decode_terminated_string, get_slice, get_u16, get_u32, get_usize};

const HEADER_SIZE: usize = 8;

pub const DRAWING_CONTAINER: u16 = 0xF002;
pub const GROUP_CONTAINER: u16 = 0xF003;
pub const SHAPE_CONTAINER: u16 = 0xF004;
const SHAPE_ATOM: u16 = 0xF00A;
const PROPERTY_TABLES: [u16; 2] = [0xF00B, 0xF122];

const WORD_ART_PROPERTY: u16 = 0x00C0;
const PICTURE_PROPERTY: u16 = 0x0104;
const DESCRIPTION_PROPERTY: u16 = 0x0381;
const TABLE_PROPERTY: u16 = 0x039F;
const GROUP_FLAGS_PROPERTY: u16 = 0x03BF;

#[derive(Clone, Copy)]
pub struct Record<'a> {
    pub kind: u16,
    pub instance: u16,
    pub body: &'a [u8],
}

impl<'a> Record<'a> {
    /// Parses the record at the start of `bytes`.
    pub fn parse(bytes: &'a [u8]) -> Option<Self> {
        let body = get_slice(bytes, HEADER_SIZE, get_usize(bytes, 4)?)?;
        Some(Self { kind: get_u16(bytes, 2)?, instance: get_u16(bytes, 0)? >> 4, body })
    }

    pub fn size(self) -> usize {
        HEADER_SIZE + self.body.len()
    }

    pub fn children(self) -> impl Iterator<Item = Record<'a>> {
        let mut remaining = self.body;
        std::iter::from_fn(move || {
            let child = Record::parse(remaining)?;
            remaining = &remaining[child.size()..];
            Some(child)
        })
    }

    /// Whether the body has bytes after its last valid child.
    pub fn has_invalid_child(self) -> bool {
        self.body.len() - self.children().map(Self::size).sum::<usize>() >= HEADER_SIZE
    }

    pub fn filter_children(self, kind: u16) -> impl Iterator<Item = Record<'a>> {
        self.children().filter(move |child| child.kind == kind)
    }

    pub fn find_child(self, kind: u16) -> Option<Self> {
        self.filter_children(kind).next()
    }

    pub fn find_instance(self, kind: u16, instance: u16) -> Option<Self> {
        self.filter_children(kind).find(|child| child.instance == instance)
    }
}

#[derive(Default)]
pub struct Shape {
    pub id: u32,
    pub is_deleted: bool,
    pub is_hidden: bool,
    pub is_picture: bool,
    /// Whether the group that this shape describes is a table.
    pub is_table: bool,
    pub alt_text: String,
    pub word_art_text: String,
}

impl Shape {
    pub fn from_container(container: Record) -> Self {
        let mut shape = Self::default();
        for child in container.children() {
            if child.kind == SHAPE_ATOM {
                shape.id = get_u32(child.body, 0).unwrap_or(0);
                shape.is_deleted = get_u32(child.body, 4).is_some_and(|flags| flags & 0x8 != 0);
            } else if PROPERTY_TABLES.contains(&child.kind) {
                shape.apply_properties(child);
            }
        }
        shape
    }

    /// The table has 6 bytes for each property, and then the data of the variable-length ones.
    fn apply_properties(&mut self, table: Record) -> Option<()> {
        let mut data = ByteReader::new(table.body);
        let mut entries = ByteReader::new(data.read_bytes(usize::from(table.instance) * 6)?);
        while let (Some(key), Some(value)) = (entries.read_u16(), entries.read_u32()) {
            let data_length = if key & 0x8000 == 0 { 0 } else { value as usize };
            let bytes = data.read_bytes(data_length)?;
            match key & 0x3FFF {
                WORD_ART_PROPERTY => self.word_art_text = decode_terminated_string(bytes),
                DESCRIPTION_PROPERTY => self.alt_text = decode_terminated_string(bytes),
                PICTURE_PROPERTY => self.is_picture = true,
                TABLE_PROPERTY => self.is_table = value & 1 != 0,
                GROUP_FLAGS_PROPERTY => self.is_hidden |= value & 0x2_0002 == 0x2_0002,
                _ => {}
            }
        }
        Some(())
    }
}

/// The shape containers in a shape or group, in stacking order.
pub fn list_shape_containers(record: Record) -> Vec<Record> {
    let mut containers = Vec::new();
    let mut stack = vec![record];
    while let Some(record) = stack.pop() {
        if record.kind == SHAPE_CONTAINER {
            containers.push(record);
        } else if record.kind == GROUP_CONTAINER {
            let first_index = stack.len();
            stack.extend(record.children());
            stack[first_index..].reverse();
        }
    }
    containers
}
