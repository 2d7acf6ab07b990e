//! Joins the chunks that threads stored into one column of a known format.

use super::builder::{Chunk, ChunkEncodings, StoredCells};
use super::column::Column;
use super::dictionary::{Dictionary, StringList};
use super::encoding::{ColumnFormat, Encoded, Encoding};
use super::packed::IntegerArray;
use crate::base::{Deadline, Result};

/// For each dictionary code of a thread, its value in the column. `None` if the codes are the values.
type CodeMap = Option<Vec<Option<i64>>>;

/// A cell that is not a value of `format` becomes NULL.
pub fn assemble_column(parts: Vec<StoredCells>, format: &ColumnFormat, deadline: &Deadline) -> Result<Column> {
    let mut dictionary: Option<Dictionary> = None;
    let mut arrays = Vec::new();
    for part in parts {
        let texts = part.dictionary.strings().iter();
        let code_map = match &mut dictionary {
            _ if format.encoding != Encoding::Text => Some(texts.map(|text| format.encode_text(text)).collect()),
            Some(dictionary) => Some(texts.map(|text| Some(dictionary.intern(text) as i64)).collect()),
            None => {
                drop(texts);
                dictionary = Some(part.dictionary);
                None
            }
        };
        for chunk in part.chunks {
            deadline.check()?;
            arrays.push((chunk.partition_index, convert_chunk(chunk, &code_map, format.encoding)));
        }
    }
    // One thread reads all of a partition, and the sort is stable.
    arrays.sort_by_key(|&(partition_index, _)| partition_index);
    let values = IntegerArray::concatenate(arrays.into_iter().map(|(_, array)| array).collect());
    let strings = dictionary.map_or_else(StringList::default, Dictionary::into_strings);
    Ok(Column { encoding: format.encoding, values, strings })
}

fn convert_chunk(chunk: Chunk, code_map: &CodeMap, target: Encoding) -> IntegerArray {
    let is_unchanged = match chunk.encodings {
        ChunkEncodings::Uniform(Encoding::Text) => code_map.is_none(),
        ChunkEncodings::Uniform(Encoding::Decimal(0)) if target == Encoding::Integer => true,
        ChunkEncodings::Uniform(encoding) => encoding == target,
        ChunkEncodings::PerCell(_) => false,
    };
    if is_unchanged {
        return chunk.values;
    }
    let convert_cell = |index| {
        let bits = chunk.values.get(index)?;
        let encoding = match &chunk.encodings {
            ChunkEncodings::Uniform(encoding) => *encoding,
            ChunkEncodings::PerCell(encodings) => encodings[index],
        };
        match (encoding, code_map) {
            (Encoding::Text, Some(code_map)) => code_map[bits as usize],
            _ => Encoded { encoding, bits }.convert(target),
        }
    };
    let values: Vec<_> = (0..chunk.values.len()).map(convert_cell).collect();
    IntegerArray::new(values.iter().copied())
}
