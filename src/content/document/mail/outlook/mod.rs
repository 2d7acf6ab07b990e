//! Reads an Outlook item (`.msg`).

mod fields;
mod ids;
mod storage;
#[cfg(test)]
mod tests;

use std::path::Path;

use super::super::error::Result;
use super::super::legacy::parse_rtf;
use super::super::model::{Document, OmissionKind};
use super::body::{Body, select_alternative};
use super::message::{AttachedFile, Content, Message};
use super::mime;
use storage::{ItemFile, Properties, decode_string};

const RECIPIENT_STORAGE_PREFIX: &str = "__recip_version1.0_";
const ATTACHMENT_STORAGE_PREFIX: &str = "__attach_version1.0_";
const EMBEDDED_OBJECT_STORAGE: &str = "__substg1.0_3701000D";
const METHOD_EMBEDDED_MESSAGE: u64 = 5;
/// Items of these classes have further fields, such as times and telephone numbers, which are not read.
const STRUCTURED_CLASSES: [&str; 5] = ["IPM.Appointment", "IPM.Schedule", "IPM.Contact", "IPM.DistList", "IPM.Task"];
/// A reference of two bytes yields at most 17.
const MAX_RTF_COMPRESSION_RATIO: usize = 9;

pub fn read_message(bytes: &[u8]) -> Result<Message> {
    read_item(&mut ItemFile::open(bytes)?)
}

fn read_item(file: &mut ItemFile) -> Result<Message> {
    let mut item = file.read_properties(Path::new("/"))?;
    item.encoding = item.get_encoding(ids::MESSAGE_CODEPAGE);
    let mut recipients = Vec::new();
    for storage in file.list_storages(RECIPIENT_STORAGE_PREFIX) {
        let mut recipient = file.read_properties(&storage)?;
        recipient.encoding = item.encoding;
        recipients.push(recipient);
    }
    let mut content = Content::default();
    add_body(&mut content, &mut item);
    for (index, storage) in file.list_storages(ATTACHMENT_STORAGE_PREFIX).iter().enumerate() {
        if add_attachment(&mut content, file, storage, &item).is_err() {
            content.omissions.push(OmissionKind::Damaged { name: Some(format!("attachment {}", index + 1)) });
        }
    }
    let class = item.get_string(ids::MESSAGE_CLASS).unwrap_or_default();
    if let Some(class) = STRUCTURED_CLASSES.iter().find(|prefix| class.starts_with(*prefix)) {
        content.omissions.push(OmissionKind::EmbeddedPart { name: format!("{class} fields") });
    }
    let subject = item.get_string(ids::SUBJECT).unwrap_or_default();
    Ok(Message { subject, field_values: fields::read_field_values(&item, &recipients), content })
}

fn add_body(content: &mut Content, item: &mut Properties) {
    let plain_text = item.get_string(ids::BODY).unwrap_or_default();
    let html = match item.take_bytes(ids::HTML) {
        Some(bytes) => Some(decode_string(&bytes, item.get_encoding(ids::INTERNET_CODEPAGE))),
        None => item.get_string(ids::HTML),
    };
    let html_body = html.filter(|html| !html.trim().is_empty()).map(Body::Html);
    content.bodies = select_alternative(plain_text, html_body.into_iter().collect());
    let Some(compressed_rtf) = item.take_bytes(ids::RTF_COMPRESSED).filter(|_| content.bodies.is_empty()) else {
        return;
    };
    let Some(document) = read_rtf_body(&compressed_rtf) else {
        return content.omissions.push(OmissionKind::Damaged { name: Some("RTF body".into()) });
    };
    content.bodies.push(Body::Text(document.text));
    content.omissions.extend(document.omissions.into_iter().map(|omission| omission.kind));
}

/// The decompressor trusts the sizes in the header ([MS-OXRTFCP]), so they are checked here.
fn read_rtf_body(stream: &[u8]) -> Option<Document> {
    let ([compressed_size, raw_size, format, _], _) = stream.as_chunks::<4>().0.split_first_chunk::<4>()?;
    if format == b"MELA" {
        return parse_rtf(&stream[16..]).ok();
    }
    // The compressed size excludes its own field, and padding may follow.
    let stream = stream.get(..(u32::from_le_bytes(*compressed_size) as usize).checked_add(4)?)?;
    if stream.len() < 16 || u32::from_le_bytes(*raw_size) as usize / MAX_RTF_COMPRESSION_RATIO > stream.len() {
        return None;
    }
    // Each character of the result stands for one byte.
    let rtf: Vec<u8> = compressed_rtf::decompress_rtf(stream).ok()?.chars().map(|character| character as u8).collect();
    parse_rtf(&rtf).ok()
}

fn add_attachment(content: &mut Content, file: &mut ItemFile, storage: &Path, item: &Properties) -> Result<()> {
    let mut attachment = file.read_properties(storage)?;
    attachment.encoding = item.encoding;
    if attachment.get_number(ids::ATTACH_METHOD) == Some(METHOD_EMBEDDED_MESSAGE) {
        let name = attachment.find_string(&[ids::DISPLAY_NAME, ids::ATTACH_LONG_FILENAME]).unwrap_or_default();
        let bytes = file.export_message(&storage.join(EMBEDDED_OBJECT_STORAGE))?;
        content.files.push(AttachedFile::from_message(&name, "msg", "application/vnd.ms-outlook", bytes));
        return Ok(());
    }
    let name = attachment.find_string(&[ids::ATTACH_LONG_FILENAME, ids::ATTACH_FILENAME, ids::DISPLAY_NAME]);
    // An OLE object or a link to a file has no data.
    let Some(bytes) = attachment.take_bytes(ids::ATTACH_DATA) else {
        content.omissions.push(OmissionKind::EmbeddedPart { name: name.unwrap_or_else(|| "OLE object".into()) });
        return Ok(());
    };
    let mime_tag = attachment.get_string(ids::ATTACH_MIME_TAG).unwrap_or_else(|| "application/octet-stream".into());
    let mime_type = mime_tag.trim().split(|c: char| c == ';' || !c.is_ascii_graphic()).next().unwrap_or_default();
    let mime_type = mime_type.to_ascii_lowercase();
    if mime_type == "multipart/signed" {
        return add_signed_content(content, &bytes);
    }
    content.files.push(AttachedFile { name: name.unwrap_or_default(), mime_type, bytes, is_unreadable: false });
    Ok(())
}

/// A clear-signed item keeps its body and attachments in one MIME entity ([MS-OXOSMIME]).
fn add_signed_content(content: &mut Content, entity: &[u8]) -> Result<()> {
    let mut signed = mime::read_message(entity)?.content;
    if !signed.bodies.is_empty() {
        content.bodies = signed.bodies;
    }
    content.files.append(&mut signed.files);
    content.omissions.append(&mut signed.omissions);
    Ok(())
}
