//! A decoded message, whichever format it came from, and its text.

use super::super::attachment_names::format_default_name;
use super::super::error::Result;
use super::super::markdown::MarkdownWriter;
use super::super::model::OmissionKind;
use super::body::{Body, remove_pgp_blocks};
use crate::base::size::format_size;

/// The header fields that are written, in this order.
pub const FIELD_NAMES: [&str; 7] = ["From", "To", "Cc", "Bcc", "Reply-To", "Date", "Message-ID"];
/// Attachments of these types and extensions hold the body or further attachments, in a form that is not read.
const OPAQUE_TYPES: [&str; 4] =
    ["application/pkcs7-mime", "application/x-pkcs7-mime", "application/ms-tnef", "application/vnd.ms-tnef"];
const OPAQUE_SUFFIXES: [&str; 3] = [".p7m", ".rpmsg", "winmail.dat"];

#[derive(Default)]
pub struct Message {
    pub subject: String,
    /// The value of each of [`FIELD_NAMES`]. An empty one is not written.
    pub field_values: [String; FIELD_NAMES.len()],
    pub content: Content,
}

#[derive(Default)]
pub struct Content {
    /// In reading order.
    pub bodies: Vec<Body>,
    pub files: Vec<AttachedFile>,
    pub omissions: Vec<OmissionKind>,
}

pub struct AttachedFile {
    /// Empty if it has none.
    pub name: String,
    /// In lower case.
    pub mime_type: String,
    pub bytes: Vec<u8>,
    /// Whether its content is out of reach even as an attachment, which makes it an omission.
    pub is_unreadable: bool,
}

impl Message {
    pub fn write(self, writer: &mut MarkdownWriter) -> Result<()> {
        writer.write_heading(1, if self.subject.trim().is_empty() { "(no subject)" } else { &self.subject })?;
        let mut lines = Vec::new();
        for (name, value) in FIELD_NAMES.iter().zip(&self.field_values) {
            let words: Vec<_> = value.split_whitespace().collect();
            if !words.is_empty() {
                lines.push(format!("{name}: {}", words.join(" ")));
            }
        }
        writer.write_paragraph(&lines.join("\n"))?;
        for body in self.content.bodies {
            write_body(writer, body)?;
        }
        for file in self.content.files {
            file.write(writer)?;
        }
        self.content.omissions.into_iter().for_each(|kind| writer.add_omission(kind));
        Ok(())
    }
}

fn write_body(writer: &mut MarkdownWriter, body: Body) -> Result<()> {
    let Ok(mut text) = body.into_text() else {
        writer.add_omission(OmissionKind::Damaged { name: Some("HTML body".into()) });
        return Ok(());
    };
    if let Some(clear_text) = remove_pgp_blocks(&text) {
        writer.add_omission(OmissionKind::EmbeddedPart { name: "PGP message".into() });
        text = clear_text;
    }
    // Some senders end a text part with a NUL, which would make the text binary.
    writer.write_paragraph(&text.replace('\0', ""))
}

impl AttachedFile {
    /// An attached message, which is named after its subject. `extension` has no dot.
    pub fn from_message(name: &str, extension: &str, mime_type: &str, bytes: Vec<u8>) -> Self {
        let stem = if name.trim().is_empty() { "message" } else { name };
        let suffix = format!(".{extension}");
        let name = if stem.to_ascii_lowercase().ends_with(&suffix) { stem.into() } else { format!("{stem}{suffix}") };
        Self { name, mime_type: mime_type.into(), bytes, is_unreadable: false }
    }

    fn write(self, writer: &mut MarkdownWriter) -> Result<()> {
        let requested_name = if self.name.trim().is_empty() { format_default_name(&self.mime_type) } else { self.name };
        let lowercase_name = requested_name.to_ascii_lowercase();
        let is_opaque = OPAQUE_TYPES.contains(&self.mime_type.as_str())
            || OPAQUE_SUFFIXES.iter().any(|suffix| lowercase_name.ends_with(suffix));
        let size = format_size(self.bytes.len() as u64);
        let name = writer.add_attachment(&requested_name, self.bytes);
        writer.write_aside("Attachment", &format!("{name} ({}, {size})", self.mime_type))?;
        if self.is_unreadable || is_opaque {
            writer.add_omission(OmissionKind::EmbeddedPart { name });
        }
        Ok(())
    }
}
