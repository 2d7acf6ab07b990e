//! Files inside a document, such as the attachments of a message. They have paths below that of the document.

use std::ffi::{OsStr, OsString};
use std::sync::Arc;

use crate::content::document::{Attachment, Document};
use crate::content::fold::normalize_name;

use super::names;

/// How many documents may enclose an attachment.
pub(super) const MAX_ATTACHMENT_DEPTH: usize = 8;

#[derive(Clone)]
pub(super) struct AttachmentHandle {
    document: Arc<Document>,
    index: usize,
}

impl AttachmentHandle {
    pub fn list(document: &Arc<Document>) -> impl Iterator<Item = Self> {
        (0..document.attachments.len()).map(|index| Self { document: document.clone(), index })
    }

    /// Letter case and Unicode form are ignored, unless a name is equal to `name`.
    pub fn find(document: &Arc<Document>, name: &OsStr) -> Option<Self> {
        let normalized = normalize_name(&names::to_lossy_str(name)).into_owned();
        let exact = Self::list(document).find(|handle| handle.name() == name);
        exact.or_else(|| Self::list(document).find(|handle| normalize_name(&handle.get().name) == normalized))
    }

    pub fn get(&self) -> &Attachment {
        &self.document.attachments[self.index]
    }

    pub fn name(&self) -> OsString {
        self.get().name.as_str().into()
    }
}
