//! The cells of an XLSX worksheet.

use std::borrow::Cow;
use std::collections::HashMap;

use super::plain_cell::PlainCell;
use super::workbook::SheetContext;
use super::xlsx_text::{decode_escapes, read_rich_text};
use crate::content::document::error::{DocumentError, Result};
use crate::content::document::sheets::cell::{CellValue, StoredValue};
use crate::content::document::sheets::page_margins::parse_margin_codes;
use crate::content::document::sheets::reference::{Position, translate_formula};
use crate::content::document::sheets::row_builder::RowBuilder;
use crate::content::document::sheets::visitor::MarginKind;
use crate::content::document::xml_reader::{Element, XmlReader};

/// Excel allows 8192 characters. A longer formula is not copied to the cells that share it.
const MAX_SHARED_FORMULA_BYTES: usize = 32_768;

pub fn read_sheet(xml: &str, context: &SheetContext, builder: &mut RowBuilder) -> Result<()> {
    read_merged_ranges(xml, builder)?;
    let mut parser = SheetParser {
        reader: XmlReader::new(xml),
        context,
        position: Position::default(),
        shared_formulas: HashMap::new(),
    };
    while let Some(element) = parser.reader.next_element()? {
        match element.name() {
            "col" if element.is_flag_set("hidden") => {
                let get_index = |name| element.parse_attribute::<u32>(name)?.checked_sub(1);
                if let (Some(first_index), Some(last_index)) = (get_index("min"), get_index("max")) {
                    builder.hide_columns(first_index, last_index);
                }
            }
            "row" => parser.read_row(&element, builder)?,
            "oddHeader" | "evenHeader" | "firstHeader" => parser.read_margin(&element, MarginKind::Header, builder)?,
            "oddFooter" | "evenFooter" | "firstFooter" => parser.read_margin(&element, MarginKind::Footer, builder)?,
            "extLst" | "oleObjects" | "controls" | "AlternateContent" => parser.reader.skip_content(&element)?,
            _ => {}
        }
    }
    Ok(())
}

/// Merged ranges follow the cells, so a byte search from the end finds them without parsing the cells.
fn read_merged_ranges(xml: &str, builder: &mut RowBuilder) -> Result<()> {
    let Some(cells_end) = memchr::memmem::rfind(xml.as_bytes(), b"sheetData>") else {
        return Ok(());
    };
    let mut reader = XmlReader::new(&xml[cells_end..]);
    while let Some(element) = reader.next_element()? {
        if element.name() == "mergeCell"
            && let Some((first, last)) = element.get_string("ref").split_once(':')
            && let (Some(first), Some(last)) = (Position::parse(first), Position::parse(last))
        {
            builder.add_merged_range(first, last.row_index);
        }
    }
    Ok(())
}

struct SheetParser<'a> {
    reader: XmlReader<'a>,
    context: &'a SheetContext,
    /// That of the current cell, or of the next one if it has no reference.
    position: Position,
    /// The cell that defines each shared formula, and its text, by shared index.
    shared_formulas: HashMap<u32, (Position, Cow<'a, str>)>,
}

struct Formula<'a> {
    text: Cow<'a, str>,
    shared_index: Option<u32>,
}

impl<'a> SheetParser<'a> {
    fn read_row(&mut self, row: &Element, builder: &mut RowBuilder) -> Result<()> {
        let mut is_hidden = false;
        for attribute in row.list_attributes() {
            match attribute.key.into_inner() {
                "r" if let Ok(number @ 1..) = attribute.value.parse::<u32>() => self.position.row_index = number - 1,
                "hidden" => is_hidden = matches!(&*attribute.value, "1" | "true"),
                _ => {}
            }
        }
        loop {
            let (style_index, value) = match self.reader.consume_with(PlainCell::parse) {
                Some(cell) => {
                    self.position = cell.position;
                    (cell.style_index, self.parse_value(cell.value.into(), cell.cell_type)?)
                }
                None => match self.reader.next_descendant(row)? {
                    Some(element) if element.name() == "c" => self.read_cell(&element)?,
                    Some(_) => continue,
                    None => break,
                },
            };
            if let Some(value) = value {
                let cell = self.context.styles.create_cell(self.position.column_index, style_index, value);
                builder.add_cell(self.position.row_index, is_hidden, cell)?;
            }
            self.position.column_index += 1;
        }
        self.position = Position { row_index: self.position.row_index.saturating_add(1), column_index: 0 };
        Ok(())
    }

    fn read_margin(&mut self, element: &Element, kind: MarginKind, builder: &mut RowBuilder) -> Result<()> {
        let source = decode_escapes(self.reader.read_text(element)?);
        builder.add_margin(kind, parse_margin_codes(&source));
        Ok(())
    }

    /// Returns the style index and the value.
    fn read_cell(&mut self, cell: &Element) -> Result<(u32, Option<StoredValue>)> {
        let (mut style_index, mut cell_type) = (0, Cow::Borrowed("n"));
        for attribute in cell.list_attributes() {
            match attribute.key.into_inner() {
                "r" => self.position = Position::parse(&attribute.value).unwrap_or(self.position),
                "s" => style_index = attribute.value.parse().unwrap_or(0),
                "t" => cell_type = attribute.value,
                _ => {}
            }
        }
        let (mut value, mut formula) = (None, None);
        while let Some(element) = self.reader.next_descendant(cell)? {
            match element.name() {
                "v" if value.is_none() => {
                    let text = self.reader.read_text(&element)?;
                    value = self.parse_value(text, &cell_type)?;
                }
                "is" => {
                    let (text, runs) = read_rich_text(&mut self.reader, &element)?;
                    value = Some(StoredValue { value: CellValue::Text(text.into()), runs });
                }
                "f" => formula = Some(self.read_formula(&element)?),
                _ => {}
            }
        }
        let is_placeholder =
            |stored: &StoredValue| self.context.is_calculated_on_load && stored.value == CellValue::Number(0.0);
        if let Some(formula) = formula
            && value.as_ref().is_none_or(is_placeholder)
        {
            value = Some(CellValue::Formula(format!("={}", self.expand_formula(formula)).into()).into());
        }
        Ok((style_index, value))
    }

    /// Returns `None` for an empty `text`, unless it is the string result of a formula.
    #[inline(always)]
    fn parse_value(&self, text: Cow<str>, cell_type: &str) -> Result<Option<StoredValue>> {
        let trimmed = text.trim_ascii();
        let value = match cell_type {
            "str" => CellValue::Text(decode_escapes(text).into()),
            _ if trimmed.is_empty() => return Ok(None),
            "s" => {
                let index = trimmed.parse().map_err(DocumentError::from_parser)?;
                return self.context.strings.get_value(index).map(Some);
            }
            "b" => CellValue::Boolean(!matches!(trimmed, "0" | "false")),
            "e" => CellValue::Error(trimmed.into()),
            "d" if let Some(value) = CellValue::parse_iso(trimmed) => value,
            "n" | "" if let Ok(number) = trimmed.parse() => CellValue::Number(number),
            _ => CellValue::Text(text.into()),
        };
        Ok(Some(value.into()))
    }

    fn read_formula(&mut self, element: &Element) -> Result<Formula<'a>> {
        let formula = Formula { text: self.reader.read_text(element)?, shared_index: element.parse_attribute("si") };
        if let Some(index) = formula.shared_index
            && (1..=MAX_SHARED_FORMULA_BYTES).contains(&formula.text.len())
        {
            self.shared_formulas.insert(index, (self.position, formula.text.clone()));
        }
        Ok(formula)
    }

    fn expand_formula(&self, formula: Formula<'a>) -> Cow<'a, str> {
        match formula.shared_index.and_then(|index| self.shared_formulas.get(&index)) {
            Some((source, text)) if formula.text.is_empty() => translate_formula(text, *source, self.position).into(),
            _ => formula.text,
        }
    }
}
