//! The content of an OpenDocument cell: its value, its paragraphs, and the comments and shapes anchored to it.

use std::borrow::Cow;

use super::styles::WorkbookStyles;
use crate::content::document::chart::read_odf_chart;
use crate::content::document::error::{DocumentError, Result};
use crate::content::document::markdown::TextStyle;
use crate::content::document::model::OmissionKind;
use crate::content::document::package::Package;
use crate::content::document::sheets::cell::{CellFormat, CellValue};
use crate::content::document::sheets::reference::Position;
use crate::content::document::sheets::rich_text::{TextRun, mark_runs, share_runs};
use crate::content::document::sheets::row_builder::RowBuilder;
use crate::content::document::sheets::visitor::Annotation;
use crate::content::document::xml_reader::{Element, Node, XmlReader};

/// A longer run of spaces is shortened to this, so that a small element cannot expand without bound.
const MAX_SPACE_COUNT: u32 = 64;
/// For paragraphs, spans and shapes inside each other, which are read recursively.
const MAX_NESTING_DEPTH: usize = 64;

pub struct CellAttributes<'a> {
    pub repeat_count: u32,
    pub row_span: u32,
    pub style_name: Option<Cow<'a, str>>,
    value_type: Cow<'a, str>,
    /// The attribute that holds a number, a date, a time or a boolean.
    value: Cow<'a, str>,
    has_formula: bool,
    has_string_value: bool,
}

impl<'a> CellAttributes<'a> {
    pub fn read(cell: &'a Element) -> Self {
        let (value_type, value) = Default::default();
        let mut attributes = Self {
            repeat_count: 1,
            row_span: 1,
            style_name: None,
            value_type,
            value,
            has_formula: false,
            has_string_value: false,
        };
        for attribute in cell.list_attributes() {
            match attribute.key.local_name().into_inner() {
                "number-columns-repeated" => attributes.repeat_count = parse_count(&attribute.value),
                "number-rows-spanned" => attributes.row_span = parse_count(&attribute.value),
                // LibreOffice adds a second attribute with this name, which can also be `error`.
                "value-type" if attributes.value_type != "error" => attributes.value_type = attribute.value,
                "value" | "date-value" | "time-value" | "boolean-value" => attributes.value = attribute.value,
                "string-value" => attributes.has_string_value = true,
                "style-name" => attributes.style_name = Some(attribute.value),
                "formula" => attributes.has_formula = true,
                _ => {}
            }
        }
        attributes
    }
}

/// A missing or invalid count is 1, and one that overflows is `u32::MAX`.
pub fn parse_count(text: &str) -> u32 {
    match text.parse::<u32>() {
        Ok(count) => count.max(1),
        Err(error) if *error.kind() == std::num::IntErrorKind::PosOverflow => u32::MAX,
        Err(_) => 1,
    }
}

/// Paragraphs, separated by line feeds.
#[derive(Default)]
pub struct Lines {
    text: String,
    runs: Vec<TextRun>,
}

impl Lines {
    fn start_run(&mut self, style: TextStyle) {
        self.runs.push(TextRun { start: self.text.len(), style: Some(style) });
    }

    fn into_marked_text(self) -> String {
        mark_runs(&self.text, &self.runs, TextStyle::default())
    }
}

pub struct ContentReader<'a, 'v> {
    pub reader: XmlReader<'a>,
    pub builder: &'a mut RowBuilder<'v>,
    pub styles: &'a WorkbookStyles<'a>,
    package: Package<'a>,
    nesting_depth: usize,
}

impl<'a, 'v> ContentReader<'a, 'v> {
    pub fn new(
        reader: XmlReader<'a>,
        package: Package<'a>,
        styles: &'a WorkbookStyles<'a>,
        builder: &'a mut RowBuilder<'v>,
    ) -> Self {
        Self { reader, builder, styles, package, nesting_depth: 0 }
    }

    /// Returns `None` for a blank cell.
    pub fn read_cell(
        &mut self,
        cell: &Element,
        attributes: &CellAttributes,
        position: Position,
        style: TextStyle,
    ) -> Result<Option<(CellValue, CellFormat)>> {
        let paragraphs = self.read_paragraphs(cell, position, style)?;
        let has_paragraphs = paragraphs.is_some();
        let Lines { text, runs } = paragraphs.unwrap_or_default();
        let text = text.as_str();
        let value = match &*attributes.value_type {
            "float" | "percentage" | "currency" if let Ok(number) = attributes.value.parse() => {
                let format =
                    if text.trim().is_empty() { CellFormat::General } else { CellFormat::Stored(text.trim().into()) };
                return Ok(Some((CellValue::Number(number), format)));
            }
            "date" | "time" if let Some(value) = CellValue::parse_iso(&attributes.value) => value,
            "boolean" if !attributes.value.is_empty() => CellValue::Boolean(matches!(&*attributes.value, "true" | "1")),
            "error" => CellValue::Error(text.into()),
            _ if text.is_empty() && attributes.has_string_value => {
                CellValue::Text(cell.get_string("string-value").into())
            }
            // A formula whose result is an empty string has an empty paragraph.
            _ if !has_paragraphs && attributes.has_formula => {
                CellValue::Formula(convert_formula(&cell.get_string("formula")).into())
            }
            _ if text.trim().is_empty() => return Ok(None),
            _ => {
                let format = CellFormat::from_runs(share_runs(runs), style).unwrap_or_default();
                return Ok(Some((CellValue::Text(text.into()), format)));
            }
        };
        Ok((!value.is_blank()).then_some((value, CellFormat::General)))
    }

    /// Returns the paragraphs inside `parent` as lines, or `None` if it has none. Comments and shapes become
    /// annotations of the cell at `position`.
    pub fn read_paragraphs(&mut self, parent: &Element, position: Position, style: TextStyle) -> Result<Option<Lines>> {
        self.increment_depth()?;
        let mut text = None;
        while let Some(element) = self.reader.next_descendant(parent)? {
            self.read_block(&element, position, style, &mut text)?;
        }
        self.nesting_depth -= 1;
        Ok(text)
    }

    fn read_block(
        &mut self,
        element: &Element,
        position: Position,
        style: TextStyle,
        text: &mut Option<Lines>,
    ) -> Result<()> {
        match element.name() {
            "p" | "h" => self.append_paragraph(element, style, text)?,
            "annotation" => self.read_comment(element, position)?,
            "frame" => self.read_frame(element, position)?,
            "custom-shape" | "rect" | "ellipse" | "circle" | "caption" | "line" | "connector" | "polygon"
            | "polyline" | "path" | "measure" => self.read_text_box(element, position)?,
            _ => {}
        }
        Ok(())
    }

    fn increment_depth(&mut self) -> Result<()> {
        self.nesting_depth += 1;
        if self.nesting_depth > MAX_NESTING_DEPTH {
            return Err(DocumentError::XmlTooDeep { max_depth: MAX_NESTING_DEPTH });
        }
        Ok(())
    }

    fn append_paragraph(&mut self, paragraph: &Element, style: TextStyle, lines: &mut Option<Lines>) -> Result<()> {
        if let Some(lines) = lines {
            lines.text.push('\n');
        }
        self.append_inline_content(paragraph, style, lines.get_or_insert_default())
    }

    fn append_inline_content(&mut self, parent: &Element, style: TextStyle, lines: &mut Lines) -> Result<()> {
        while let Some(node) = self.reader.next_node(parent)? {
            match node {
                Node::Text(run) => lines.text.push_str(&run),
                Node::Element(element) => match element.name() {
                    "s" => {
                        let space_count = parse_count(&element.get_string("c")).min(MAX_SPACE_COUNT);
                        lines.text.extend(std::iter::repeat_n(' ', space_count as usize));
                    }
                    "tab" => lines.text.push('\t'),
                    "line-break" | "p" => lines.text.push('\n'),
                    "span" => {
                        let span_style = self.styles.apply_span_style(&element.get_string("style-name"), style);
                        lines.start_run(span_style);
                        self.increment_depth()?;
                        self.append_inline_content(&element, span_style, lines)?;
                        self.nesting_depth -= 1;
                        lines.start_run(style);
                    }
                    "ruby-text" => self.reader.skip_content(&element)?,
                    _ => {}
                },
            }
        }
        Ok(())
    }

    fn read_comment(&mut self, comment: &Element, position: Position) -> Result<()> {
        let (mut author, mut text) = ("".into(), None);
        while let Some(element) = self.reader.next_descendant(comment)? {
            match element.name() {
                "creator" => author = self.reader.read_text(&element)?.into(),
                "p" => self.append_paragraph(&element, TextStyle::default(), &mut text)?,
                _ => {}
            }
        }
        let (cell_reference, text) = (position.to_reference(), text.unwrap_or_default().into_marked_text());
        self.builder.add_annotation(Annotation::Comment { author, cell_reference, text });
        Ok(())
    }

    fn read_text_box(&mut self, shape: &Element, position: Position) -> Result<()> {
        let text = self.read_paragraphs(shape, position, TextStyle::default())?.unwrap_or_default().into_marked_text();
        self.builder.add_annotation(Annotation::TextBox { text });
        Ok(())
    }

    /// An image beside an object is only the preview of that object.
    fn read_frame(&mut self, frame: &Element, position: Position) -> Result<()> {
        let (mut has_image, mut has_object, mut alt_text) = (false, false, String::new());
        while let Some(element) = self.reader.next_descendant(frame)? {
            match element.name() {
                "text-box" => self.read_text_box(&element, position)?,
                "image" => has_image = true,
                "title" | "desc" => alt_text = self.reader.read_text(&element)?.into(),
                "object" | "object-ole" => {
                    has_object = true;
                    self.read_object(element.get_string("href").trim_start_matches("./").trim_end_matches('/'))?;
                    self.reader.skip_content(&element)?;
                }
                _ => {}
            }
        }
        if has_image && !has_object {
            self.builder.add_annotation(Annotation::Image { alt_text });
        }
        Ok(())
    }

    /// Reads a chart, and reports any other object as an omission.
    fn read_object(&mut self, name: &str) -> Result<()> {
        let part_name = format!("{name}/content.xml");
        let chart = match self.package.read_tree(&part_name) {
            Err(DocumentError::Damaged { .. }) => None,
            result => read_odf_chart(result?.root())?,
        };
        match chart {
            Some(chart) => self.builder.add_chart(chart, name)?,
            None => self.builder.add_omission(OmissionKind::EmbeddedPart { name: name.into() }),
        }
        Ok(())
    }
}

/// Converts `of:=SUM([.A1:.A3])` to `=SUM(A1:A3)`, as a spreadsheet program shows it.
fn convert_formula(stored_formula: &str) -> String {
    let expression = stored_formula.split_once('=').map_or(stored_formula, |(_, expression)| expression);
    let mut formula = String::from("=");
    let (mut is_in_string, mut previous) = (false, '=');
    for character in expression.chars() {
        is_in_string ^= character == '"';
        let is_markup = matches!((previous, character), (_, '[' | ']') | ('[' | ':', '.'));
        if is_in_string || !is_markup {
            formula.push(character);
        }
        previous = character;
    }
    formula
}
