//! Decodes Parquet files one row group at a time, from the footer and the chunks of the requested columns.

mod values;

use std::ops::Range;
use std::sync::Arc;

use bytes::Bytes;
use parquet::basic::Compression;
use parquet::column::reader::{ColumnReader, ColumnReaderImpl, get_column_reader};
use parquet::data_type::DataType;
use parquet::errors::ParquetError;
use parquet::file::metadata::{ColumnChunkMetaData, ParquetMetaData, ParquetMetaDataReader};
use parquet::file::serialized_reader::SerializedPageReader;
use parquet::schema::types::ColumnDescriptor;
use serde::{Deserialize, Serialize};

use super::encoding::{Cell, CellBlock};
use crate::content::document::DocumentError;
use values::ValueWriter;

type Result<T> = std::result::Result<T, DocumentError>;

pub const MAGIC: &[u8] = b"PAR1";
const BATCH_ROW_COUNT: usize = 8192;

#[derive(Serialize, Deserialize)]
pub struct ParquetSchema {
    /// Of the leaf columns. The fields of a struct have dotted names.
    pub column_names: Vec<String>,
    pub row_groups: Vec<RowGroup>,
}

#[derive(Serialize, Deserialize)]
pub struct RowGroup {
    pub row_count: u64,
    /// The bytes of each column in the file.
    pub chunk_ranges: Vec<Range<u64>>,
}

impl From<ParquetError> for DocumentError {
    fn from(error: ParquetError) -> Self {
        Self::from_parser(error)
    }
}

/// `footer` is the end of the file, from the start of its metadata.
pub fn read_schema(footer: Vec<u8>) -> Result<ParquetSchema> {
    let metadata = parse_footer(&footer.into())?;
    let columns = metadata.file_metadata().schema_descr().columns();
    let row_groups = metadata.row_groups().iter().map(|group| RowGroup {
        row_count: group.num_rows().max(0) as u64,
        chunk_ranges: group.columns().iter().map(get_chunk_range).collect(),
    });
    let column_names = columns.iter().map(|column| format_column_name(column)).collect();
    Ok(ParquetSchema { column_names, row_groups: row_groups.collect() })
}

/// `input` is the chunks of `column_indexes` in that order, followed by the footer. Each column gives one block.
pub fn encode_columns(input: Vec<u8>, row_group_index: usize, column_indexes: &[usize]) -> Result<Vec<CellBlock>> {
    let mut input = Bytes::from(input);
    let metadata = parse_footer(&input)?;
    let row_group = metadata.row_group(row_group_index);
    let (mut blocks, mut byte_count) = (Vec::new(), 0);
    for &column_index in column_indexes {
        let chunk = row_group.column(column_index);
        if let Compression::BROTLI(_) | Compression::LZO = chunk.compression() {
            return Err(DocumentError::ParquetCodec);
        }
        let range = get_chunk_range(chunk);
        let bytes = input.split_to((range.end - range.start) as usize);
        let moved_chunk =
            chunk.clone().into_builder().set_dictionary_page_offset(None).set_data_page_offset(0).build()?;
        let pages = SerializedPageReader::new(Arc::new(bytes), &moved_chunk, row_group.num_rows() as usize, None)?;
        let reader = get_column_reader(chunk.column_descr_ptr(), Box::new(pages));
        let block = ColumnEncoder { column: chunk.column_descr(), other_byte_count: byte_count }.encode(reader)?;
        byte_count += block.byte_count();
        blocks.push(block);
    }
    Ok(blocks)
}

fn parse_footer(input: &Bytes) -> Result<ParquetMetaData> {
    Ok(ParquetMetaDataReader::new().parse_and_finish(input)?)
}

fn get_chunk_range(chunk: &ColumnChunkMetaData) -> Range<u64> {
    // Some writers store 0 for an absent dictionary.
    let start = chunk.dictionary_page_offset().filter(|&offset| offset > 0).unwrap_or(chunk.data_page_offset()) as u64;
    start..start.saturating_add(chunk.compressed_size() as u64)
}

/// Leaves out the groups that only wrap the elements of a list or map.
fn format_column_name(column: &ColumnDescriptor) -> String {
    let is_wrapper = |name: &str| matches!(name, "list" | "element" | "item" | "array" | "bag" | "key_value");
    let names = column.path().parts().iter().map(String::as_str).enumerate();
    let names = names.filter(|(index, name)| *index == 0 || column.max_rep_level() == 0 || !is_wrapper(name));
    names.map(|(_, name)| name).collect::<Vec<_>>().join(".")
}

struct ColumnEncoder<'a> {
    column: &'a ColumnDescriptor,
    other_byte_count: usize,
}

impl ColumnEncoder<'_> {
    fn encode(&self, reader: ColumnReader) -> Result<CellBlock> {
        let writer = ValueWriter::new(self.column);
        match reader {
            ColumnReader::BoolColumnReader(reader) => {
                self.encode_values(reader, |flag, block| block.write_cell(Cell::Boolean(*flag)))
            }
            ColumnReader::Int32ColumnReader(reader) => {
                self.encode_values(reader, |integer, block| writer.write_int32(*integer, block))
            }
            ColumnReader::Int64ColumnReader(reader) => {
                self.encode_values(reader, |integer, block| writer.write_int64(*integer, block))
            }
            ColumnReader::Int96ColumnReader(reader) => self.encode_values(reader, values::write_int96),
            ColumnReader::FloatColumnReader(reader) => {
                self.encode_values(reader, |real, block| values::write_float(*real, block))
            }
            ColumnReader::DoubleColumnReader(reader) => {
                self.encode_values(reader, |real, block| values::write_double(*real, block))
            }
            ColumnReader::ByteArrayColumnReader(reader) => {
                self.encode_values(reader, |bytes, block| writer.write_bytes(bytes.data(), block))
            }
            ColumnReader::FixedLenByteArrayColumnReader(reader) => {
                self.encode_values(reader, |bytes, block| writer.write_bytes(bytes.data(), block))
            }
        }
    }

    fn encode_values<T: DataType>(
        &self,
        mut reader: ColumnReaderImpl<T>,
        write_value: impl Fn(&T::T, &mut CellBlock),
    ) -> Result<CellBlock> {
        let (mut block, mut list) = (CellBlock::default(), CellBlock::default());
        loop {
            let (mut definitions, mut repetitions, mut values) = (Vec::new(), Vec::new(), Vec::new());
            let (_, _, level_count) =
                reader.read_records(BATCH_ROW_COUNT, Some(&mut definitions), Some(&mut repetitions), &mut values)?;
            if level_count == 0 {
                return Ok(block);
            }
            let mut values = values.iter();
            for index in 0..level_count {
                let is_defined = definitions.get(index).is_none_or(|&level| level == self.column.max_def_level());
                let value = if is_defined { values.next() } else { None };
                if self.column.max_rep_level() > 0 {
                    value.inspect(|value| write_value(value, &mut list));
                    if repetitions.get(index + 1).is_some_and(|&level| level > 0) {
                        continue;
                    }
                    values::write_list(&std::mem::take(&mut list), &mut block);
                } else if let Some(value) = value {
                    write_value(value, &mut block);
                } else {
                    block.write_cell(Cell::Null);
                }
                block.end_row(self.other_byte_count)?;
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use jiff::civil::date;

    use super::*;

    /// pyarrow wrote the file, with two rows and a different codec for each of the first columns.
    #[test]
    fn logical_types_and_codecs() {
        let file = include_bytes!("../../../../tests/fixtures/types.parquet");
        let schema = read_schema(file.to_vec()).unwrap();
        assert_eq!(schema.column_names, ["price", "day", "time", "name", "ratio", "user.id", "tags"]);
        let chunks =
            schema.row_groups[0].chunk_ranges.iter().map(|range| &file[range.start as usize..range.end as usize]);
        let input = chunks.chain([&file[..]]).collect::<Vec<_>>().concat();
        let blocks = encode_columns(input, 0, &[0, 1, 2, 3, 4, 5, 6]).unwrap();
        let expected = [
            Cell::Real(-1200.05),
            Cell::Date(date(1969, 12, 31)),
            Cell::Timestamp(date(2024, 2, 29).at(13, 5, 0, 123_456_000)),
            Cell::Text("007"),
            Cell::Real(0.1),
            Cell::Integer(4_000_000_000),
            Cell::Text("[1,2]"),
        ];
        for (block, expected) in blocks.iter().zip(expected) {
            let mut decoder = block.decode();
            assert_eq!([(); 3].map(|()| decoder.read_cell()), [Some(expected), Some(Cell::Null), None]);
        }
    }
}
