//! The messages between the server and a worker. Each is a line of JSON, followed by the payloads that it announces.

use std::io::{self, BufRead, Read, Write};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::content::document_format::DocumentFormat;

/// The largest file that a worker is given.
pub const MAX_INPUT_BYTES: u64 = 300_000_000;
/// The limit on one message, in either direction.
const MAX_MESSAGE_BYTES: u64 = 400_000_000;

#[derive(Debug, Serialize, Deserialize)]
pub enum Job {
    ParseDocument { format: DocumentFormat, max_pages: Option<usize> },
    RenderPages { first_page: usize, last_page: usize, max_bytes: usize },
    FitImage { max_bytes: usize },
    ReadSheets { format: DocumentFormat },
    ListDatabaseTables,
    ReadDatabaseRows { table_index: usize, column_indexes: Vec<usize> },
    ReadParquetSchema,
    ReadParquetColumns { row_group_index: usize, column_indexes: Vec<usize> },
    ReportConfinement,
}

pub struct Message {
    header: serde_json::Value,
    pub payloads: Vec<Vec<u8>>,
}

impl Message {
    pub fn read(reader: impl BufRead) -> io::Result<Self> {
        let mut reader = reader.take(MAX_MESSAGE_BYTES);
        let mut line = Vec::new();
        reader.read_until(b'\n', &mut line)?;
        let (lengths, header): (Vec<u64>, _) = serde_json::from_slice(&line)?;
        let mut payloads = Vec::new();
        for length in lengths {
            if length > reader.limit() {
                return Err(io::ErrorKind::FileTooLarge.into());
            }
            let mut payload = vec![0; length as usize];
            reader.read_exact(&mut payload)?;
            payloads.push(payload);
        }
        Ok(Self { header, payloads })
    }

    pub fn parse_header<Header: DeserializeOwned>(&self) -> serde_json::Result<Header> {
        Header::deserialize(&self.header)
    }
}

pub fn write_message(writer: impl Write, header: &impl Serialize, payloads: &[&[u8]]) -> io::Result<()> {
    let mut writer = io::BufWriter::new(writer);
    let lengths: Vec<usize> = payloads.iter().map(|payload| payload.len()).collect();
    serde_json::to_writer(&mut writer, &(lengths, header))?;
    writer.write_all(b"\n")?;
    payloads.iter().try_for_each(|payload| writer.write_all(payload))?;
    writer.flush()
}
