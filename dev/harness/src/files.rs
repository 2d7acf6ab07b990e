//! Generators of sample files.

use std::io::{Cursor, Write};
use std::path::Path;
use std::time::{Duration, UNIX_EPOCH};

/// Also creates the parent directories of `path`.
pub fn write(path: &Path, content: impl AsRef<[u8]>) {
    std::fs::create_dir_all(path.parent().expect("a file has a directory")).expect("a writable directory");
    std::fs::write(path, content).expect("a writable file");
}

pub fn set_modified(path: &Path, epoch: u64) {
    let time = UNIX_EPOCH + Duration::from_secs(epoch);
    std::fs::File::open(path).and_then(|file| file.set_modified(time)).expect("a file of ours");
}

pub fn compress_gzip(content: impl AsRef<[u8]>) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::default());
    encoder.write_all(content.as_ref()).and_then(|()| encoder.finish()).expect("memory")
}

/// Little-endian, with a byte order mark.
pub fn encode_utf16(text: &str) -> Vec<u8> {
    [0xFEFF].into_iter().chain(text.encode_utf16()).flat_map(u16::to_le_bytes).collect()
}

pub fn build_zip(parts: &[(&str, &str)]) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, content) in parts {
        archive.start_file(*name, zip::write::SimpleFileOptions::default()).expect("memory");
        archive.write_all(content.as_bytes()).expect("memory");
    }
    archive.finish().expect("memory").into_inner()
}

/// A Word document with a paragraph for each line. The text is not escaped.
pub fn build_docx(text: &str) -> Vec<u8> {
    let body: String = text.lines().map(|line| format!("<w:p><w:r><w:t>{line}</w:t></w:r></w:p>")).collect();
    let namespace = "http://schemas.openxmlformats.org/wordprocessingml/2006/main";
    build_zip(&[(
        "word/document.xml",
        &format!("<w:document xmlns:w=\"{namespace}\"><w:body>{body}</w:body></w:document>"),
    )])
}

/// A PDF with these pages of ASCII text, which must hold no brackets.
pub fn build_pdf(pages: &[impl AsRef<str>]) -> Vec<u8> {
    let kids: String = (0..pages.len()).map(|page| format!("{} 0 R ", 4 + 2 * page)).collect();
    let mut objects = vec![
        "<< /Type /Catalog /Pages 2 0 R >>".to_owned(),
        format!("<< /Type /Pages /Kids [{kids}] /Count {} >>", pages.len()),
        "<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica >>".to_owned(),
    ];
    for page in pages {
        let lines: String = page.as_ref().lines().map(|line| format!("({line}) Tj T* ")).collect();
        let drawing = format!("BT /F1 10 Tf 14 TL 40 750 Td {lines}ET");
        let layout = "/MediaBox [0 0 612 792] /Resources << /Font << /F1 3 0 R >> >>";
        objects.push(format!("<< /Type /Page /Parent 2 0 R {layout} /Contents {} 0 R >>", objects.len() + 2));
        objects.push(format!("<< /Length {} >>\nstream\n{drawing}\nendstream", drawing.len()));
    }
    let (mut file, mut offsets) = ("%PDF-1.4\n".to_owned(), String::new());
    for (number, object) in (1..).zip(&objects) {
        offsets += &format!("{:010} 00000 n \n", file.len());
        file += &format!("{number} 0 obj\n{object}\nendobj\n");
    }
    let (size, table) = (objects.len() + 1, file.len());
    let trailer = format!("trailer\n<< /Size {size} /Root 1 0 R >>\nstartxref\n{table}\n%%EOF\n");
    format!("{file}xref\n0 {size}\n0000000000 65535 f \n{offsets}{trailer}").into()
}

/// One line of a web server's log, in combined format.
pub fn format_access_line(client: impl std::fmt::Display, path: &str, status: u16) -> String {
    let agent = "Mozilla/5.0 (X11; Linux x86_64) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/120.0.0.0 Safari/537.36";
    format!("{client} - - [19/Feb/2026:23:42:54 +0000] \"GET {path} HTTP/1.1\" {status} 512 \"-\" \"{agent}\"\n")
}
