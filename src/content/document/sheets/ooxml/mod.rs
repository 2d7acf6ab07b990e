//! XLSX and XLSB. Their packages have the same parts, which are XML in one and binary records in the other.

mod annotations;
mod plain_cell;
mod workbook;
mod xlsb;
mod xlsx;
mod xlsx_sheet;
mod xlsx_text;

use super::row_builder::RowBuilder;
use super::shared_strings::SharedStrings;
use super::styles::{StyleRecords, Styles};
use crate::content::document::error::{DocumentError, Result};
use crate::content::document::model::OmissionKind;
use crate::content::document::package::Package;
use crate::content::document::relationships::Relationships;
use workbook::{PartParser, SheetContext};

pub fn read_xlsx(bytes: &[u8], builder: &mut RowBuilder) -> Result<()> {
    read_package::<xlsx::XlsxParser>(bytes, builder)
}

pub fn read_xlsb(bytes: &[u8], builder: &mut RowBuilder) -> Result<()> {
    read_package::<xlsb::XlsbParser>(bytes, builder)
}

fn read_package<P: PartParser>(bytes: &[u8], builder: &mut RowBuilder) -> Result<()> {
    let package = &mut Package::open(bytes)?;
    let workbook_part = find_part::<P>(&package.read_relationships("")?, "officeDocument", "workbook", package);
    let workbook_part = workbook_part.ok_or_else(|| DocumentError::from_parser("the workbook part is missing"))?;
    let workbook = P::read_workbook(package, &workbook_part)?;
    let relationships = package.read_relationships(&workbook_part)?;
    let style_records = match find_part::<P>(&relationships, "styles", "styles", package) {
        Some(name) => P::read_styles(package, &name)?,
        None => StyleRecords::default(),
    };
    let strings = match find_part::<P>(&relationships, "sharedStrings", "sharedStrings", package) {
        Some(name) => P::read_shared_strings(package, &name, &style_records.fonts)?,
        None => SharedStrings::default(),
    };
    let styles = Styles::new(&style_records, workbook.is_1904);
    let context = SheetContext { strings, styles, is_calculated_on_load: workbook.is_calculated_on_load };
    let persons = annotations::read_persons(package, &relationships)?;

    // An entry without a relationship id is a VBA module.
    for (mut sheet, relationship_id) in workbook.sheets.into_iter().filter(|(_, id)| !id.is_empty()) {
        let Some(part) = relationships.get(Some(&relationship_id)).filter(|part| package.has_part(&part.target)) else {
            builder.add_omission(OmissionKind::Damaged { name: Some(sheet.name) });
            continue;
        };
        sheet.is_chart = part.kind == "chartsheet";
        builder.start_sheet(&sheet)?;
        if !sheet.is_chart {
            P::read_sheet(package, &part.target, &context, builder)?;
        }
        annotations::read_annotations::<P>(package, &part.target, &persons, builder)?;
        builder.end_sheet()?;
    }
    Ok(())
}

/// Falls back to the usual name of the part, because some writers omit the relationship.
fn find_part<P: PartParser>(
    relationships: &Relationships,
    kind: &str,
    usual_stem: &str,
    package: &Package,
) -> Option<String> {
    let usual_name = format!("xl/{usual_stem}.{}", P::EXTENSION);
    let targets = relationships.list_part_names(kind).map(String::from);
    targets.chain([usual_name]).find(|name| package.has_part(name))
}
