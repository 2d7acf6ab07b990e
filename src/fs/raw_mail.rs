//! Decides whether a message may be returned as it is stored.
//!
//! Its stored form has every attachment, in encodings that redaction cannot see through.

use std::path::Path;

use super::attachment::{AttachmentHandle, MAX_ATTACHMENT_DEPTH};
use super::error::AccessError;
use super::open::OpenFile;
use super::roots::Sandbox;
use crate::base::{Deadline, ErrorCode, Result};
use crate::content::TextSource;
use crate::content::secrets::Replacement;

impl Sandbox {
    /// The stored text of the message in `file`, whose real path is `path`, unless it has private content.
    pub(super) fn open_raw_mail(&self, file: OpenFile, path: &Path, deadline: &Deadline) -> Result<TextSource> {
        let mut source = self.extract_text(file, None, deadline)?;
        if self.has_private_content(&source, path, 0, deadline)? {
            return Err(AccessError::PrivateInRawMail.into());
        }
        source.use_stored_text();
        Ok(source)
    }

    /// Whether the decoded text of `source` has a secret, or any attachment below it is private or has one.
    /// `depth` is the number of documents around it.
    fn has_private_content(&self, source: &TextSource, path: &Path, depth: usize, deadline: &Deadline) -> Result<bool> {
        if source.require_text().is_ok() && has_redactions(source, deadline)? {
            return Ok(true);
        }
        for handle in source.document.iter().flat_map(AttachmentHandle::list) {
            let path = path.join(handle.name());
            let is_private = match self.open_attachment(&handle, self.privacy.classify_path(&path)) {
                Ok(_) if depth >= MAX_ATTACHMENT_DEPTH => true,
                Ok(file) => {
                    self.has_private_content(&self.extract_text(file, None, deadline)?, &path, depth + 1, deadline)?
                }
                Err(error) => error.code == ErrorCode::Private,
            };
            if is_private {
                return Ok(true);
            }
        }
        Ok(false)
    }
}

fn has_redactions(source: &TextSource, deadline: &Deadline) -> Result<bool> {
    let mut chunks = source.read_chunks(deadline);
    while let Some(chunk) = chunks.next_bounded()? {
        if chunk.unredacted() != chunk.redact(Replacement::Marker) {
            return Ok(true);
        }
    }
    Ok(false)
}
