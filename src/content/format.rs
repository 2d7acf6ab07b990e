//! Decides what a file or download is, from its first bytes, its name and the type that a server declares.

use encoding_rs::Encoding;
use memchr::{memchr, memmem};

use super::charset::is_utf32;
use super::document::mail;
use super::document_format::DocumentFormat;

/// As for git, only a zero byte this near the start makes a file binary. A crash can leave some in a log.
const BINARY_PROBE_BYTES: usize = 8000;
/// The signature of the container of old Office files, and of encrypted new ones.
const COMPOUND_FILE_MAGIC: &[u8] = &[0xD0, 0xCF, 0x11, 0xE0];
const PDF_MAGIC: &[u8] = b"%PDF-";

const OFFICE_EXTENSIONS: &[&str] = &[
    "doc", "dot", "docx", "docm", "dotx", "dotm", "odt", "ott", "xls", "xlt", "xlsx", "xlsm", "xlsb", "xltx", "xltm",
    "ods", "ots", "ppt", "pps", "pot", "pptx", "pptm", "ppsx", "potx", "odp", "otp", "epub", "msg",
];
/// Those of [`OFFICE_EXTENSIONS`] that other programs use too.
const SHARED_EXTENSIONS: &[&str] = &["dot", "pot", "msg", "ots", "otp"];

/// Pairs of extensions and their MIME type, for formats that share a signature or have none.
const DOCUMENT_MIME_TYPES: &[(&[&str], &str)] = &[
    (&["docx", "docm"], "application/vnd.openxmlformats-officedocument.wordprocessingml.document"),
    (&["xlsx", "xlsm"], "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"),
    (&["pptx", "pptm"], "application/vnd.openxmlformats-officedocument.presentationml.presentation"),
    (&["xls"], "application/vnd.ms-excel"),
    (&["doc"], "application/msword"),
    (&["ppt", "pps"], "application/vnd.ms-powerpoint"),
    (&["msg"], "application/vnd.ms-outlook"),
    (&["ipynb"], "application/x-ipynb+json"),
];
const TEXT_MIME_TYPES: &[(&[&str], &str)] = &[
    (&["csv"], "text/csv"),
    (&["tsv", "tab"], "text/tab-separated-values"),
    (&["json"], "application/json"),
    (&["md", "markdown"], "text/markdown"),
    (&["html", "htm"], "text/html"),
    (&["xml"], "application/xml"),
    (&["svg"], "image/svg+xml"),
    (&["css"], "text/css"),
    (&["js", "mjs"], "text/javascript"),
];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Format {
    Text,
    Utf32,
    Document(DocumentFormat),
    /// One that clients can show, with its MIME type.
    Image(&'static str),
    Binary,
}

impl Format {
    /// `head` is the decompressed start of the content. Content decides first, so a CSV file named `.xls` is text.
    pub fn detect(head: &[u8], name: &str) -> Self {
        let has_zero_byte = memchr(0, &head[..head.len().min(BINARY_PROBE_BYTES)]).is_some();
        // The byte order mark of UTF-32LE starts with that of UTF-16LE.
        if has_zero_byte && is_utf32(head) {
            return Self::Utf32;
        }
        let has_image_signature = infer::image::is_png(head) || infer::image::is_jpeg(head);
        let is_binary = Encoding::for_bom(head).is_none() && (has_zero_byte || has_image_signature);
        if let Some(document) = detect_document(head, name, is_binary) {
            return Self::Document(document);
        }
        if !is_binary {
            return Self::Text;
        }
        match detect_signature(head) {
            Some(mime @ ("image/png" | "image/jpeg" | "image/gif" | "image/webp")) => Self::Image(mime),
            _ => Self::Binary,
        }
    }

    /// By signature where that is enough, and otherwise by name.
    pub(super) fn get_mime_type(self, head: &[u8], name: &str) -> &'static str {
        let extension = get_extension(name);
        let find_by_extension = |table: &[(&[&str], &'static str)]| {
            table.iter().find(|(extensions, _)| extensions.contains(&extension.as_str())).map(|(_, mime)| *mime)
        };
        match self {
            Self::Text => find_by_extension(TEXT_MIME_TYPES).unwrap_or("text/plain"),
            Self::Document(DocumentFormat::Message) => "message/rfc822",
            Self::Document(DocumentFormat::Mailbox) => "application/mbox",
            Self::Document(_) if let Some(mime) = find_by_extension(DOCUMENT_MIME_TYPES) => mime,
            _ => detect_signature(head).unwrap_or("application/octet-stream"),
        }
    }
}

pub(super) fn detect_signature(head: &[u8]) -> Option<&'static str> {
    infer::get(head).map(|kind| kind.mime_type())
}

/// In lower case, and of the name without `.gz`.
fn get_extension(name: &str) -> String {
    let name = name.to_ascii_lowercase();
    name.trim_end_matches(".gz").rsplit_once('.').map_or_else(String::new, |(_, extension)| extension.into())
}

fn detect_document(head: &[u8], name: &str, is_binary: bool) -> Option<DocumentFormat> {
    if head.starts_with(PDF_MAGIC) {
        return Some(DocumentFormat::Pdf);
    }
    if head.starts_with(b"{\\rtf") {
        return Some(DocumentFormat::Rtf);
    }
    // Office's lock files and macOS's attribute files have the document's extension.
    if name.starts_with("~$") || name.starts_with("._") {
        return None;
    }
    let is_zip = head.starts_with(b"PK\x03\x04");
    let is_compound = head.starts_with(COMPOUND_FILE_MAGIC);
    if !is_binary && !is_zip && !is_compound {
        return detect_text_document(head, name);
    }
    let extension = get_extension(name);
    // Another program's binary file, such as a `.dot` or `.msg`, is no damaged document.
    if !is_zip && !is_compound && SHARED_EXTENSIONS.contains(&extension.as_str()) {
        return None;
    }
    let has_office_extension = OFFICE_EXTENSIONS.contains(&extension.as_str());
    let is_office_type = || {
        use infer::MatcherType::{Book, Doc};
        infer::get(head).is_some_and(|kind| matches!(kind.matcher_type(), Doc | Book))
    };
    Some(match extension.as_str() {
        _ if is_compound && has_office_extension => DocumentFormat::Compound,
        // Word 2 and Word for DOS have no container.
        "doc" if !is_zip => DocumentFormat::Compound,
        _ if has_office_extension || (is_zip && is_office_type()) => DocumentFormat::Package,
        "pdf" => DocumentFormat::Pdf,
        "pages" | "numbers" | "iwa" => DocumentFormat::IWork,
        "mobi" | "one" | "wpd" | "xps" | "djvu" | "pst" | "ost" => DocumentFormat::Other,
        _ => return None,
    })
}

fn detect_text_document(head: &[u8], name: &str) -> Option<DocumentFormat> {
    if mail::is_mailbox(head) {
        return Some(DocumentFormat::Mailbox);
    }
    if mail::is_message(head) {
        return Some(DocumentFormat::Message);
    }
    // This runs for every text file of a search, so it does not allocate.
    let extension = name.trim_end_matches(".gz").rsplit_once('.')?.1;
    let has_extension = |expected: &str| extension.eq_ignore_ascii_case(expected) && !head.is_empty();
    match () {
        _ if has_extension("ipynb") => Some(DocumentFormat::Notebook),
        _ if ["eml", "emlx", "mht", "mhtml"].into_iter().any(has_extension) => Some(DocumentFormat::Message),
        _ if has_extension("mbox") && head.starts_with(b"From ") => Some(DocumentFormat::Mailbox),
        // Readers accept up to a kilobyte before a PDF's signature.
        _ if has_extension("pdf") => {
            memmem::find(&head[..head.len().min(1024)], PDF_MAGIC).map(|_| DocumentFormat::Pdf)
        }
        _ => None,
    }
}

/// Whether a text file is an HTML page.
pub fn is_html_file(head: &[u8], name: &str) -> bool {
    matches!(get_extension(name).as_str(), "html" | "htm" | "xhtml") || infer::text::is_html(head)
}

/// Whether a text file of this name holds delimiter-separated values.
pub fn is_table_name(name: &str) -> bool {
    matches!(get_extension(name).as_str(), "csv" | "tsv" | "tab" | "psv")
}

/// Whether a download is an HTML page. `content_type` is in lower case.
pub fn is_html(content_type: &str, body: &[u8]) -> bool {
    if content_type.is_empty() || content_type.starts_with("application/octet-stream") {
        return infer::text::is_html(body);
    }
    let is_declared = content_type.starts_with("text/html") || content_type.starts_with("application/xhtml");
    is_declared && !body.starts_with(PDF_MAGIC)
}

/// The extension to give a download, which often has none, for formats that their first bytes do not identify.
pub fn get_declared_extension(content_type: &str) -> &'static str {
    let extensions = [
        ("officedocument", ".docx"),
        ("opendocument", ".odt"),
        ("ms-excel", ".xls"),
        ("msword", ".doc"),
        ("ms-powerpoint", ".ppt"),
    ];
    extensions.into_iter().find(|(part, _)| content_type.contains(part)).map_or("", |(_, extension)| extension)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn content_decides_before_the_name() {
        let compound = b"\xD0\xCF\x11\xE0\xA1\xB1\x1A\xE1\0\0";
        let cases: [(&[u8], &str, Format); 8] = [
            (b"a,b\n1,2\n", "export.xls", Format::Text),
            (b"%PDF-1.7", "notes.txt", Format::Document(DocumentFormat::Pdf)),
            (compound, "locked.DOCX", Format::Document(DocumentFormat::Compound)),
            (compound, "old.doc.gz", Format::Document(DocumentFormat::Compound)),
            (b"\x05\0owner", "~$report.docx", Format::Binary),
            (b"\xff\xfea\0b\0", "wide.txt", Format::Text),
            (b"\xff\xfe\0\0a\0\0\0", "wider.txt", Format::Utf32),
            (b"GIF89a\x01\0", "photo.jpg", Format::Image("image/gif")),
        ];
        for (head, name, expected) in cases {
            assert_eq!(Format::detect(head, name), expected, "{name}");
        }
    }
}
