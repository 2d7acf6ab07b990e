//! Has a worker process extract the text of a document.

use sha2::{Digest, Sha256};

use super::document::{Document, DocumentError};
use super::document_format::DocumentFormat;
use super::source::TextSource;
use super::worker::{Job, WorkerPermit};
use crate::base::{Deadline, Result};

/// Identifies the result of a parser, by a hash of its input.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct ContentKey(DocumentFormat, [u8; 32]);

/// A document that has been read into memory, and has a worker reserved for it.
pub struct Extraction {
    format: DocumentFormat,
    input: Vec<u8>,
    permit: WorkerPermit,
}

impl Extraction {
    /// The inner error is a property of the document, and the outer one a failure to read it in time.
    pub fn prepare(
        source: &TextSource,
        format: DocumentFormat,
        deadline: &Deadline,
    ) -> Result<Result<Self, DocumentError>> {
        let permit = WorkerPermit::acquire(deadline)?;
        Ok(source.read_parser_input(deadline)?.map(|input| Self { format, input, permit }))
    }

    pub fn compute_key(&self) -> ContentKey {
        ContentKey(self.format, Sha256::digest(&self.input).into())
    }

    /// A document that cannot be parsed is a result, which can be cached. An expired deadline is an error.
    /// With `max_pages`, the parser may stop after that many pages.
    pub fn run(self, max_pages: Option<usize>, deadline: &Deadline) -> Result<Document> {
        let job = Job::ParseDocument { format: self.format, max_pages };
        let Some((mut document, payloads)) = self.permit.run_job::<Document>(&job, self.input, deadline)? else {
            return Ok(DocumentError::ParserCrashed.into());
        };
        let mut payloads = payloads.into_iter();
        document.text = String::from_utf8_lossy_owned(payloads.next().unwrap_or_default());
        document.attachments.iter_mut().zip(payloads).for_each(|(attachment, bytes)| attachment.bytes = bytes);
        Ok(document)
    }
}

/// Extracts the text if `source` is a document, without a cache.
pub fn extract_document(source: &mut TextSource, deadline: &Deadline) -> Result<()> {
    let Some(format) = source.get_document_format() else { return Ok(()) };
    let document = match Extraction::prepare(source, format, deadline)? {
        Ok(extraction) => extraction.run(None, deadline)?,
        Err(error) => error.into(),
    };
    source.set_document(document.into());
    Ok(())
}
