//! Inline pictures and form fields, which are stored in the data stream.

use crate::content::document::legacy::binary::{ByteReader, get_slice, get_u16, get_usize};
use crate::content::document::legacy::drawing::{Record, SHAPE_CONTAINER, Shape};
use crate::content::document::legacy::field::FormField;

/// The mapping mode of a picture whose file name precedes its shape.
const LINKED_PICTURE_MODE: u16 = 0x66;
const DROP_DOWN_KIND: u16 = 2;

/// Splits the object at `offset` into its header and its content.
fn get_object(data_stream: &[u8], offset: usize) -> Option<(&[u8], &[u8])> {
    let object = get_slice(data_stream, offset, get_usize(data_stream, offset)?)?;
    object.split_at_checked(get_u16(object, 4)?.into())
}

pub fn parse_inline_shape(data_stream: &[u8], offset: usize) -> Option<Shape> {
    let (header, mut content) = get_object(data_stream, offset)?;
    if get_u16(header, 6)? == LINKED_PICTURE_MODE {
        content = content.get(1 + usize::from(*content.first()?)..)?;
    }
    Record::parse(content).filter(|record| record.kind == SHAPE_CONTAINER).map(Shape::from_container)
}

/// Parses the `FFData` of a checkbox or a drop-down list.
pub fn parse_form_field(data_stream: &[u8], offset: usize) -> Option<FormField> {
    let mut reader = ByteReader::new(get_object(data_stream, offset)?.1);
    let _version = reader.read_u32().filter(|&version| version == u32::MAX)?;
    let flags = reader.read_u16().filter(|flags| flags & 3 != 0)?;
    let _sizes = reader.read_u32()?;
    skip_terminated_string(&mut reader)?;
    let default_index = reader.read_u16()?.into();
    let entries = if flags & 3 == DROP_DOWN_KIND { read_drop_down_entries(reader)? } else { Vec::new() };
    Some(FormField { result_index: Some(usize::from(flags >> 2) & 0x1F), default_index, entries })
}

fn read_drop_down_entries(mut reader: ByteReader) -> Option<Vec<String>> {
    // The text format, help text, status text, entry macro and exit macro.
    for _ in 0..5 {
        skip_terminated_string(&mut reader)?;
    }
    let entry_count = get_u16(reader.read_bytes(6)?, 2)?;
    (0..entry_count).map(|_| reader.read_string()).collect()
}

fn skip_terminated_string(reader: &mut ByteReader) -> Option<()> {
    reader.read_array(2)?;
    reader.read_u16().map(drop)
}
