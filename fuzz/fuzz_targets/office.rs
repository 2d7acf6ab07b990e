//! The input is the XML inside a valid zip file, which mutation would hardly ever produce by itself.
#![no_main]

use std::io::{Cursor, Write};

use lookout::content::document_format::DocumentFormat;

const PACKAGES: [&[&str]; 3] = [
    &["word/document.xml", "word/header1.xml"],
    &["content.xml", "styles.xml", "mimetype"],
    &["ppt/presentation.xml", "ppt/_rels/presentation.xml.rels", "ppt/slide.xml", "ppt/_rels/slide.xml.rels"],
];

libfuzzer_sys::fuzz_target!(|xml: &[u8]| {
    for parts in PACKAGES {
        let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
        let stored = zip::write::SimpleFileOptions::default().compression_method(zip::CompressionMethod::Stored);
        for part in parts {
            archive.start_file(*part, stored).unwrap();
            archive.write_all(xml).unwrap();
        }
        lookout::content::document::parse(DocumentFormat::Package, archive.finish().unwrap().into_inner(), None);
    }
});
