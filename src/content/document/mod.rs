//! Parsers that turn a document into text. They run in a worker process, and open no file.

mod attachment_names;
mod chart;
mod code_page;
mod compound;
mod compound_file;
mod drawing_text;
mod embedded_text;
mod epub;
mod error;
mod legacy;
pub(super) mod mail;
mod markdown;
mod markup;
mod model;
mod notebook;
mod number_format;
mod odf;
mod office;
mod package;
pub mod pdf;
mod relationships;
mod saved_page;
mod serial_date;
pub mod sheets;
mod slides;
mod word;
mod xml_reader;
mod xml_tree;

pub use error::DocumentError;
pub use model::{Attachment, Document, Omission, OmissionKind, Sheet};

use super::document_format::DocumentFormat;

/// Runs a parser in this process. Only the worker, the benchmarks and the fuzzer call it.
/// With `max_pages`, the parser may stop after that many pages.
pub fn parse(format: DocumentFormat, bytes: Vec<u8>, max_pages: Option<usize>) -> Document {
    let result = match format {
        DocumentFormat::Pdf => pdf::parse(bytes, max_pages),
        DocumentFormat::Package => office::parse(&bytes),
        DocumentFormat::Compound => compound::parse(&bytes),
        DocumentFormat::Rtf => legacy::parse_rtf(&bytes),
        DocumentFormat::Notebook => notebook::parse(&bytes),
        DocumentFormat::Message => mail::parse_message(&bytes),
        DocumentFormat::Mailbox => mail::parse_mailbox(&bytes),
        DocumentFormat::Html => saved_page::parse(&String::from_utf8_lossy(&bytes)),
        DocumentFormat::IWork => Err(DocumentError::IWork),
        DocumentFormat::Other => Err(DocumentError::OtherFormat),
    };
    result.unwrap_or_else(Document::from)
}
