mod binary;
mod ods;
mod xlsx;

use super::*;
use crate::content::document::error::DocumentError;
use crate::content::document::markup::test_support::build_zip;
use crate::content::document::model::OmissionKind;

macro_rules! include_fixture {
    ($name:literal) => {
        include_bytes!(concat!("../../../../../tests/fixtures/documents/", $name))
    };
}
use include_fixture;

/// The first sheet of each `sales` fixture.
const SALES_ROWS: &str = "# Sheet: Sales
Region\tCity\tCost\t[Hidden: Share]\tZip\tDue\tPaid
North\tOslo\t€1,234.50\t[Hidden: 15%]\t02134\t2025-12-09\tTRUE
North\tBergen\t€2,469.00\t[Hidden: 30%]\t02135\t2025-12-09 06:00:00\t#DIV/0!
North\tTromsø\t€3,703.50\t[Hidden: 45%]\t02136\t2025-12-09 12:00:00\tlate
[Hidden] \tWithdrawn\t7
";

fn list_omissions(document: &Document) -> Vec<OmissionKind> {
    document.omissions.iter().map(|omission| omission.kind.clone()).collect()
}

const SALES_FIXTURES: [(&[u8], Format); 4] = [
    (include_fixture!("sales.xlsx"), Format::Xlsx),
    (include_fixture!("sales.xlsb"), Format::Xlsb),
    (include_fixture!("sales.xls"), Format::Xls),
    (include_fixture!("sales.ods"), Format::Ods),
];

#[test]
fn formats_agree_on_text_and_summary() {
    // In XLS this string spans three records.
    let hidden_sheet = format!("# Sheet: Old [Hidden]\n{}\nend\n", "語".repeat(9000));
    for (bytes, format) in SALES_FIXTURES {
        let document = parse(bytes, format).unwrap();
        assert!(document.text.starts_with(SALES_ROWS), "{format:?}: {}", document.text);
        assert!(document.text.contains(" on B2] Check this\n"), "{format:?}");
        assert!(document.text.contains("\n> [Text box] Draft figures\n"), "{format:?}");
        assert!(document.text.contains(&hidden_sheet), "{format:?}");
        assert_eq!(document.sheets[0].rows, 4);
        assert_eq!(document.sheets[0].columns, ["Region", "City", "Cost", "Share", "Zip", "Due", "Paid"]);
        assert_eq!(list_omissions(&document), []);
    }
}

/// Records the number of each row, and the column index, value and merge flag of its cells.
#[derive(Default)]
struct RowRecorder(Vec<(u32, Vec<RecordedCell>)>);
type RecordedCell = (u32, CellValue, bool);

impl WorkbookVisitor for RowRecorder {
    fn start_sheet(&mut self, _: &SheetInfo) -> Result<()> {
        Ok(())
    }

    fn visit_row(&mut self, row: &Row) -> Result<()> {
        let cells = row.cells.iter().map(|cell| (cell.column_index, cell.value.clone(), cell.is_merged_copy));
        self.0.push((row.number, cells.collect()));
        Ok(())
    }

    fn end_sheet(&mut self, _: &[Annotation]) -> Result<()> {
        Ok(())
    }

    fn add_omission(&mut self, _: OmissionKind) {}
}

#[test]
fn formats_agree_on_typed_values() {
    let expected = vec![
        (0, CellValue::Text("North".into()), true),
        (1, CellValue::Text("Bergen".into()), false),
        (2, CellValue::Number(2469.0), false),
        (3, CellValue::Number(0.3), false),
        (4, CellValue::Number(2135.0), false),
        (5, CellValue::DateTime(jiff::civil::date(2025, 12, 9).at(6, 0, 0, 0)), false),
        (6, CellValue::Error("#DIV/0!".into()), false),
    ];
    for (bytes, format) in SALES_FIXTURES {
        let mut recorder = RowRecorder::default();
        read_workbook(bytes, format, &mut recorder).unwrap();
        assert_eq!(recorder.0[2], (3, expected.clone()), "{format:?}");
    }
}

#[test]
fn formats_agree_on_marks_and_margins() {
    let fixtures: [(&[u8], Format); 3] = [
        (include_fixture!("marks.xlsx"), Format::Xlsx),
        (include_fixture!("marks.xls"), Format::Xls),
        (include_fixture!("marks.ods"), Format::Ods),
    ];
    let expected_text = "# Sheet: S
😀 10^6 l H_2O\t~~45~~ 30\t~~45~~\t30
> [Header] R&D Draft
> [Footer] Page &[Page] of &[Pages]
";
    let expected_values = [
        CellValue::Text("😀 106 l H2O".into()),
        CellValue::Text("45 30".into()),
        CellValue::Number(45.0),
        CellValue::Number(30.0),
    ];
    for (bytes, format) in fixtures {
        assert_eq!(parse(bytes, format).unwrap().text, expected_text, "{format:?}");
        let mut recorder = RowRecorder::default();
        read_workbook(bytes, format, &mut recorder).unwrap();
        let values: Vec<_> = recorder.0.remove(0).1.into_iter().map(|(_, value, _)| value).collect();
        assert_eq!(values, expected_values, "{format:?}");
    }
}
