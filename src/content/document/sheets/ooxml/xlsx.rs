//! The XML parts of an XLSX workbook.

use super::workbook::{Comment, PartParser, SheetContext, Workbook};
use super::xlsx_sheet::read_sheet;
use super::xlsx_text::{read_font, read_rich_text};
use crate::content::document::error::Result;
use crate::content::document::markdown::TextStyle;
use crate::content::document::package::Package;
use crate::content::document::sheets::rich_text::mark_runs;
use crate::content::document::sheets::row_builder::RowBuilder;
use crate::content::document::sheets::shared_strings::SharedStrings;
use crate::content::document::sheets::styles::{StyleRecord, StyleRecords};
use crate::content::document::sheets::visitor::SheetInfo;
use crate::content::document::xml_reader::XmlReader;

pub struct XlsxParser;

impl PartParser for XlsxParser {
    const EXTENSION: &str = "xml";

    fn read_workbook(package: &mut Package, name: &str) -> Result<Workbook> {
        let xml = package.read_xml(name)?;
        let mut reader = XmlReader::new(&xml);
        let mut workbook = Workbook::default();
        while let Some(element) = reader.next_element()? {
            match element.name() {
                "workbookPr" => workbook.is_1904 |= element.is_flag_set("date1904"),
                "calcPr" => workbook.is_calculated_on_load = element.is_flag_set("fullCalcOnLoad"),
                "sheet" => {
                    let is_hidden = matches!(element.get_string("state").as_str(), "hidden" | "veryHidden");
                    let sheet = SheetInfo { name: element.get_string("name"), is_hidden, is_chart: false };
                    workbook.sheets.push((sheet, element.get_string("id")));
                }
                _ => {}
            }
        }
        Ok(workbook)
    }

    /// The runs of XLSX have their own fonts.
    fn read_shared_strings(package: &mut Package, name: &str, _: &[TextStyle]) -> Result<SharedStrings> {
        let xml = package.read_xml(name)?;
        let mut reader = XmlReader::new(&xml);
        let mut strings = SharedStrings::default();
        while let Some(element) = reader.next_element()? {
            if element.name() == "si" {
                let (text, runs) = read_rich_text(&mut reader, &element)?;
                strings.push(&text, runs);
            }
        }
        Ok(strings)
    }

    fn read_styles(package: &mut Package, name: &str) -> Result<StyleRecords> {
        let xml = package.read_xml(name)?;
        let mut reader = XmlReader::new(&xml);
        let mut records = StyleRecords::default();
        while let Some(element) = reader.next_element()? {
            match element.name() {
                // Named styles and conditional formats have elements with the same names.
                "cellStyleXfs" | "dxfs" | "extLst" => reader.skip_content(&element)?,
                "numFmt" if let Some(id) = element.parse_attribute("numFmtId") => {
                    records.format_codes.insert(id, element.get_string("formatCode"));
                }
                "font" => records.fonts.push(read_font(&mut reader, &element)?),
                "xf" => records.cell_styles.push(StyleRecord {
                    format_id: element.parse_attribute("numFmtId").unwrap_or(0),
                    font_index: element.parse_attribute("fontId").unwrap_or(0),
                }),
                _ => {}
            }
        }
        Ok(records)
    }

    fn read_sheet(package: &mut Package, name: &str, context: &SheetContext, builder: &mut RowBuilder) -> Result<()> {
        read_sheet(&package.read_xml(name)?, context, builder)
    }

    fn read_comments(package: &mut Package, name: &str) -> Result<Vec<Comment>> {
        let xml = package.read_xml(name)?;
        let mut reader = XmlReader::new(&xml);
        let (mut authors, mut comments) = (Vec::new(), Vec::new());
        while let Some(element) = reader.next_element()? {
            match element.name() {
                "author" => authors.push(reader.read_text(&element)?.into()),
                "comment" => {
                    let author = element.parse_attribute("authorId").and_then(|index: usize| authors.get(index));
                    let (text, runs) = read_rich_text(&mut reader, &element)?;
                    comments.push(Comment {
                        author: author.cloned().unwrap_or_default(),
                        cell_reference: element.get_string("ref"),
                        text: mark_runs(&text, runs.as_deref().unwrap_or_default(), TextStyle::default()),
                    });
                }
                _ => {}
            }
        }
        Ok(comments)
    }
}
