//! Makes an attachment of an embedded file that can be read by itself, and an omission of any other.

use super::block::Block;
use super::context::Context;
use crate::content::document::compound_file::CompoundFile;
use crate::content::document::error::Result;
use crate::content::document::model::OmissionKind;
use crate::content::document::package::Package;
use crate::content::document::relationships::Relationship;

const READABLE_EXTENSIONS: &str = "csv doc docm docx dotm dotx eml htm html json log md mht mhtml msg odp ods odt pdf \
    ppsx ppt pptm pptx rtf txt xhtml xls xlsb xlsm xlsx xml";

struct EmbeddedFile {
    name: String,
    bytes: Vec<u8>,
}

/// Returns the line that names the attachment. A link to a file outside the package is an omission.
pub fn read_related_file(relationship: Option<&Relationship>, context: &mut Context) -> Result<Option<Block>> {
    match relationship {
        Some(relationship) if !relationship.is_external => read_embedded_file(&relationship.target, context),
        _ => {
            omit_part(relationship.map_or("object", |relationship| &relationship.target), context);
            Ok(None)
        }
    }
}

/// Returns the line that names the attachment.
pub fn read_embedded_file(part_name: &str, context: &mut Context) -> Result<Option<Block>> {
    let key = part_name.to_lowercase();
    if !context.embedded_names.contains_key(&key) {
        let file = context.package.read_bytes(part_name).ok().and_then(|bytes| extract_file(part_name, bytes));
        let name = file.map(|file| context.writer.add_attachment(&file.name, file.bytes));
        context.embedded_names.insert(key.clone(), name);
    }
    let Some(name) = context.embedded_names[&key].clone() else {
        omit_part(part_name, context);
        return Ok(None);
    };
    context.has_text = true;
    context.count_expansion(name.len())?;
    Ok(Some(Block::Aside { label: "Attachment".into(), text: name }))
}

pub fn omit_part(part_name: &str, context: &mut Context) {
    context.writer.add_omission(OmissionKind::EmbeddedPart { name: get_file_name(part_name) });
}

/// The last component of `path`, as a file name of at most 200 characters that keeps its extension.
fn get_file_name(path: &str) -> String {
    let name = path.rsplit(['/', '\\']).find(|component| !component.is_empty()).unwrap_or("object");
    let start = name.char_indices().nth_back(199).map_or(0, |(index, _)| index);
    name[start..].replace(|c: char| c.is_control() || c == ':', "_")
}

fn extract_file(part_name: &str, bytes: Vec<u8>) -> Option<EmbeddedFile> {
    let name = get_file_name(part_name);
    if has_readable_extension(&name) {
        return Some(EmbeddedFile { name, bytes });
    }
    let stem = name.rsplit_once('.').map_or(&*name, |(stem, _)| stem);
    let mut bytes = bytes;
    if let Some(native_data) = read_stream(&bytes, "\u{1}Ole10Native") {
        return unpack_native_file(&native_data).filter(|file| has_readable_extension(&file.name));
    }
    if let Some(content) = ["Package", "CONTENTS", "package_stream"].iter().find_map(|name| read_stream(&bytes, name)) {
        bytes = content;
    }
    Some(EmbeddedFile { name: format!("{stem}.{}", detect_extension(&bytes)?), bytes })
}

fn has_readable_extension(name: &str) -> bool {
    let extension = name.rsplit_once('.').map_or("", |(_, extension)| extension);
    READABLE_EXTENSIONS.split(' ').any(|readable| readable.eq_ignore_ascii_case(extension))
}

/// `None` if `bytes` is not an OLE compound file with this stream.
fn read_stream(bytes: &[u8], stream_name: &str) -> Option<Vec<u8>> {
    CompoundFile::open(bytes).ok()?.read_stream(stream_name).ok()
}

fn detect_extension(bytes: &[u8]) -> Option<&'static str> {
    let select = |candidates: [(&str, &'static str); 3], is_match: &dyn Fn(&str) -> bool| {
        candidates.into_iter().find(|(marker, _)| is_match(marker)).map(|(_, extension)| extension)
    };
    if let Ok(file) = CompoundFile::open(bytes) {
        let streams = [("WordDocument", "doc"), ("Workbook", "xls"), ("PowerPoint Document", "ppt")];
        return select(streams, &|name| file.is_stream(name));
    }
    if let Ok(mut package) = Package::open(bytes) {
        let mimetype = package.read_part_start("mimetype");
        let parts = [("word/document.xml", "docx"), ("xl/workbook.xml", "xlsx"), ("ppt/presentation.xml", "pptx")];
        let media_types = [(".text", "odt"), (".spreadsheet", "ods"), (".presentation", "odp")];
        return select(parts, &|name| package.has_part(name))
            .or_else(|| select(media_types, &|suffix| mimetype.ends_with(suffix)));
    }
    select([("%PDF-", "pdf"), ("{\\rtf", "rtf"), ("<html", "html")], &|magic| bytes.starts_with(magic.as_bytes()))
}

/// Reads the stream of the Windows Object Packager: a size and flags, the label and the source path with NUL
/// terminators, 4 bytes of flags, and then a temporary path and the content, each after its length.
fn unpack_native_file(stream: &[u8]) -> Option<EmbeddedFile> {
    let mut fields = stream.get(6..)?.splitn(3, |&byte| byte == 0);
    let (label, _source_path, remainder) = (fields.next()?, fields.next()?, fields.next()?);
    let (_temporary_path, remainder) = split_length_prefixed(remainder.get(4..)?)?;
    let (content, _) = split_length_prefixed(remainder)?;
    Some(EmbeddedFile { name: get_file_name(&String::from_utf8_lossy(label)), bytes: content.to_vec() })
}

fn split_length_prefixed(bytes: &[u8]) -> Option<(&[u8], &[u8])> {
    let (length, remainder) = bytes.split_first_chunk()?;
    remainder.split_at_checked(u32::from_le_bytes(*length) as usize)
}
