//! Builds small PDFs from content streams.

mod document;
mod hidden;
mod invoices;
mod layout;
mod text;

use super::parse;
use crate::content::document::model::{Document, OmissionKind};

macro_rules! load_fixture {
    ($path:literal) => {
        include_bytes!(concat!("../../../../../tests/fixtures/", $path)).to_vec()
    };
}
use load_fixture;

/// The number of the first object of `TestPdf::objects`.
const FIRST_OBJECT_NUMBER: usize = 3;
const FULL_PAGE_IMAGE: &str = "q 600 0 0 800 0 0 cm BI /W 1 /H 1 /BPC 8 /CS /G ID x EI Q\n";

/// Its pages are 600 by 800 points. They have the fonts `R` (regular), `B` (bold) and `M` (monospace).
#[derive(Default)]
struct TestPdf {
    pages: Vec<String>,
    objects: Vec<String>,
    catalog_entries: &'static str,
    page_entries: &'static str,
    fonts: &'static str,
    x_objects: &'static str,
    other_resources: &'static str,
}

impl TestPdf {
    fn new(content: &str) -> Self {
        Self { pages: vec![content.into()], ..Self::default() }
    }

    fn build(&self) -> Vec<u8> {
        let Self { catalog_entries, page_entries, fonts, x_objects, other_resources, .. } = self;
        let standard_fonts = [("R", "Helvetica"), ("B", "Helvetica-Bold"), ("M", "Courier")]
            .map(|(key, name)| format!("/{key} << /Subtype /Type1 /BaseFont /{name} >> "))
            .concat();
        let first_page_number = FIRST_OBJECT_NUMBER + self.objects.len();
        let kids: String =
            (0..self.pages.len()).map(|index| format!("{} 0 R ", first_page_number + 2 * index)).collect();
        let resources = format!(
            "/Resources << /Font << {standard_fonts} {fonts} >> /XObject << {x_objects} >> {other_resources} >>"
        );
        let mut objects = vec![
            format!("<< /Type /Catalog /Pages 2 0 R {catalog_entries} >>"),
            format!("<< /Type /Pages /Kids [{kids}] /MediaBox [0 0 600 800] {resources} >>"),
        ];
        objects.extend(self.objects.iter().cloned());
        for content in &self.pages {
            objects.push(format!("<< /Type /Page /Contents {} 0 R {page_entries} >>", objects.len() + 2));
            objects.push(format_stream("", content));
        }
        let (mut file, mut offsets) = ("%PDF-1.7\n".to_owned(), String::new());
        for (number, object) in (1..).zip(&objects) {
            offsets += &format!("{:010} 00000 n \n", file.len());
            file += &format!("{number} 0 obj\n{object}\nendobj\n");
        }
        let (size, table_offset) = (objects.len() + 1, file.len());
        let trailer = format!("trailer\n<< /Size {size} /Root 1 0 R >>\nstartxref\n{table_offset}\n%%EOF\n");
        format!("{file}xref\n0 {size}\n0000000000 65535 f \n{offsets}{trailer}").into()
    }

    fn parse(&self) -> Document {
        parse(self.build(), None).unwrap()
    }
}

fn format_stream(entries: &str, data: &str) -> String {
    format!("<< {entries} /Length {} >>\nstream\n{data}\nendstream", data.len())
}

/// Draws the lines of `text` downwards from `x` and `y`. `font` is a key and a size, such as `R 10`.
fn draw_text(font: &str, x: u32, y: u32, text: &str) -> String {
    let lines: String = text.lines().map(|line| format!("({line}) Tj T* ")).collect();
    format!("BT /{font} Tf 12 TL {x} {y} Td {lines}ET\n")
}

/// Draws `rows` 16 points apart from `y`, with their cells, which `|` separates, at `columns`.
fn draw_rows(columns: &[u32], y: u32, rows: &[&str]) -> String {
    let mut content = String::new();
    for (index, row) in (0..).zip(rows) {
        content.extend(columns.iter().zip(row.split('|')).map(|(&x, cell)| draw_text("R 10", x, y - 16 * index, cell)));
    }
    content
}

fn convert(content: &str) -> String {
    TestPdf::new(content).parse().text
}

fn list_omissions(document: &Document) -> Vec<(Option<usize>, OmissionKind)> {
    document.omissions.iter().map(|omission| (omission.page, omission.kind.clone())).collect()
}
