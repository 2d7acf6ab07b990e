//! OpenDocument spreadsheets: their tables, rows and columns.

mod content;
mod styles;

use super::cell::Cell;
use super::reference::{MAX_COLUMN_COUNT, Position, check_column_index};
use super::row_builder::RowBuilder;
use super::visitor::SheetInfo;
use crate::content::document::error::{DocumentError, Result};
use crate::content::document::markdown::TextStyle;
use crate::content::document::package::Package;
use crate::content::document::xml_reader::{Element, XmlReader};
use crate::content::document::xml_tree::XmlTree;
use content::{CellAttributes, ContentReader};
use styles::{WorkbookStyles, parse_automatic_styles};

pub fn read_workbook(bytes: &[u8], builder: &mut RowBuilder) -> Result<()> {
    let mut package = Package::open(bytes)?;
    if package.has_encrypted_content() {
        return Err(DocumentError::Encrypted);
    }
    let xml = package.read_xml("content.xml")?;
    let content_styles = parse_automatic_styles(&xml)?;
    let named_styles = read_named_styles(&mut package, builder)?;
    let styles = WorkbookStyles::new(named_styles.as_ref().unwrap_or(&content_styles).root(), content_styles.root());
    let mut content = ContentReader::new(XmlReader::new(&xml), package, &styles, builder);
    while let Some(element) = content.reader.next_element()? {
        match element.name() {
            "tracked-changes" | "dde-links" => content.reader.skip_content(&element)?,
            "table" => {
                let style_name = element.get_string("style-name");
                let is_hidden = styles.is_table_hidden(&style_name);
                let sheet = SheetInfo { name: element.get_string("name"), is_hidden, is_chart: false };
                content.builder.start_sheet(&sheet)?;
                read_table(&mut content, &element)?;
                for (kind, text) in styles.find_margins(&style_name).into_iter().flatten() {
                    content.builder.add_margin(*kind, Some(text.clone()));
                }
                content.builder.end_sheet()?;
            }
            _ => {}
        }
    }
    Ok(())
}

/// A damaged part is an omission.
fn read_named_styles(package: &mut Package, builder: &mut RowBuilder) -> Result<Option<XmlTree>> {
    const PART_NAME: &str = "styles.xml";
    if !package.has_part(PART_NAME) {
        return Ok(None);
    }
    let result = package.read_tree(PART_NAME).map(Some);
    builder.report_damage(result, PART_NAME)
}

fn read_table(content: &mut ContentReader, table: &Element) -> Result<()> {
    let (mut row_index, mut column_index) = (0u32, 0u32);
    // By column index. It ends at the last column whose default style needs a mark.
    let mut column_styles = Vec::new();
    while let Some(element) = content.reader.next_descendant(table)? {
        match element.name() {
            "table-column" => {
                let end_index = column_index.saturating_add(get_repeat_count(&element, "number-columns-repeated"));
                if is_hidden(&element) {
                    content.builder.hide_columns(column_index, end_index - 1);
                }
                if let Some(style) =
                    find_default_style(content, &element).filter(|&style| style != TextStyle::default())
                {
                    column_styles.resize(column_index.min(MAX_COLUMN_COUNT) as usize, TextStyle::default());
                    column_styles.resize(end_index.min(MAX_COLUMN_COUNT) as usize, style);
                }
                column_index = end_index;
            }
            "table-row" => {
                let repeat_count = get_repeat_count(&element, "number-rows-repeated");
                let cells = read_cells(content, &element, row_index, &column_styles)?;
                add_rows(&cells, row_index, repeat_count, is_hidden(&element), content.builder)?;
                row_index = row_index.saturating_add(repeat_count);
            }
            "shapes" => {
                content.read_paragraphs(&element, Position::default(), TextStyle::default())?;
            }
            _ => {}
        }
    }
    Ok(())
}

/// Returns the cells that are not blank. A repeated cell is returned once for each of its columns.
fn read_cells(
    content: &mut ContentReader,
    row: &Element,
    row_index: u32,
    column_styles: &[TextStyle],
) -> Result<Vec<Cell>> {
    let row_style = find_default_style(content, row);
    let mut cells = Vec::new();
    let mut position = Position { row_index, column_index: 0 };
    while let Some(element) = content.reader.next_descendant(row)? {
        if !matches!(element.name(), "table-cell" | "covered-table-cell") {
            continue;
        }
        let attributes = CellAttributes::read(&element);
        let end_index = position.column_index.saturating_add(attributes.repeat_count);
        let own_style = attributes.style_name.as_ref().map(|name| content.styles.get_cell_style(name)).or(row_style);
        let get_style = |column_index: u32| {
            own_style.or_else(|| column_styles.get(column_index as usize).copied()).unwrap_or_default()
        };
        if let Some((value, format)) =
            content.read_cell(&element, &attributes, position, get_style(position.column_index))?
        {
            content.builder.count_copied_cells(u64::from(attributes.repeat_count) - 1)?;
            check_column_index(end_index - 1)?;
            for column_index in position.column_index..end_index {
                let last_row_index = row_index.saturating_add(attributes.row_span - 1);
                content.builder.add_merged_range(Position { row_index, column_index }, last_row_index);
                cells.push(Cell::new(column_index, value.clone(), format.clone(), get_style(column_index)));
            }
        }
        position.column_index = end_index;
    }
    Ok(cells)
}

fn add_rows(cells: &[Cell], first_index: u32, row_count: u32, is_hidden: bool, builder: &mut RowBuilder) -> Result<()> {
    if cells.is_empty() {
        return Ok(());
    }
    builder.count_copied_cells(cells.len() as u64 * u64::from(row_count - 1))?;
    for offset in 0..row_count {
        let row_index = first_index.checked_add(offset);
        let row_index = row_index.ok_or_else(|| DocumentError::from_parser("a row index overflows"))?;
        for cell in cells {
            builder.add_cell(row_index, is_hidden, cell.clone())?;
        }
    }
    Ok(())
}

/// The style of the cells of a row or column that name none.
fn find_default_style(content: &ContentReader, row_or_column: &Element) -> Option<TextStyle> {
    if !content.styles.has_marked_cell_styles() {
        return None;
    }
    Some(content.styles.get_cell_style(&row_or_column.get_attribute("default-cell-style-name")?))
}

fn get_repeat_count(element: &Element, attribute_name: &str) -> u32 {
    content::parse_count(&element.get_attribute(attribute_name).unwrap_or_default())
}

fn is_hidden(row_or_column: &Element) -> bool {
    matches!(row_or_column.get_attribute("visibility").as_deref(), Some("collapse" | "filter"))
}
