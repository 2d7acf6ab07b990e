//! Mail: Internet messages, mbox files and Outlook items.
//!
//! `mime` and `outlook` each produce a [`message::Message`], which writes the same text for both.

mod body;
mod decoding;
mod detection;
mod mailbox;
mod message;
mod mime;
mod outlook;
#[cfg(test)]
mod tests;

pub use detection::{is_mailbox, is_message};

use super::error::Result;
use super::markdown::MarkdownWriter;
use super::model::{Document, OmissionKind};

/// Parses an `.eml`, `.emlx` or `.mht` file, or a file of a Maildir.
pub fn parse_message(bytes: &[u8]) -> Result<Document> {
    let mut writer = MarkdownWriter::default();
    mime::read_message(detection::strip_envelope(bytes))?.write(&mut writer)?;
    Ok(finish_mail(writer))
}

/// Parses an mbox file. The attachments of all its messages share one namespace.
pub fn parse_mailbox(bytes: &[u8]) -> Result<Document> {
    let mut writer = MarkdownWriter::default();
    for (index, source) in mailbox::split_messages(bytes).enumerate() {
        match mime::read_message(&mailbox::unescape_from_lines(source)) {
            Ok(message) => message.write(&mut writer)?,
            Err(_) => writer.add_omission(OmissionKind::Damaged { name: Some(format!("message {}", index + 1)) }),
        }
    }
    Ok(finish_mail(writer))
}

/// Parses an Outlook `.msg` file.
pub fn parse_outlook(bytes: &[u8]) -> Result<Document> {
    let mut writer = MarkdownWriter::default();
    outlook::read_message(bytes)?.write(&mut writer)?;
    Ok(finish_mail(writer))
}

fn finish_mail(writer: MarkdownWriter) -> Document {
    Document { is_mail: true, ..writer.finish() }
}
