//! Blocks, tables and reading order.

use super::{convert, draw_rows, draw_text, load_fixture, parse};

const BODY: &str = "The tenant keeps the yard clear of waste and reports any damage to the owner.";

#[test]
fn converts_report_from_libreoffice() {
    let expected = "# Harbour report\n\n\
        The harbour authority reviewed the fees for every berth during the winter, and it decided that the office would \
        collect them quarterly from the first of March. The fee is ~~45~~ 30 euros for 10^6 litres of H_2O.\n\n\
        ## Duties\n\n\
        - Inspect the moorings\n  - Replace worn ropes\n- Report any damage\n\n\
        | Region | Port | Berths | Fee |\n|---|---|---|---|\n\
        | North | Oslo | 12 | 500 |\n| North | Bergen |  | 320 |\n| Total |  |  | 820 |\n";
    assert_eq!(parse(load_fixture!("documents/report.pdf"), None).unwrap().text, expected);
}

#[test]
fn joins_wrapped_phrase() {
    let text = parse(load_fixture!("documents/terms.pdf"), None).unwrap().text;
    assert_eq!(text, "Either party may end this agreement after a notice period of three months, given in writing.\n");
}

#[test]
fn removes_hyphenation_and_keeps_compounds() {
    let lines = "The owner may end the lease after a termi-\nnation notice, which is sent to the well-\n\
        known address of the tenant or to the sub-\ntenant, if a sub-tenant lives in the house.";
    let expected = "The owner may end the lease after a termination notice, which is sent to the well-known address of \
        the tenant or to the sub-tenant, if a sub-tenant lives in the house.\n";
    assert_eq!(convert(&draw_text("R 10", 50, 600, lines)), expected);
}

#[test]
fn keeps_lines_of_address() {
    let address = "Ada Lovelace\n12 Harbour Street\n0150 Oslo\nada@example.com";
    let content = draw_text("R 10", 50, 600, address) + &draw_text("R 10", 50, 500, BODY);
    assert_eq!(convert(&content), format!("{address}\n\n{BODY}\n"));
}

#[test]
fn keeps_lines_and_indentation_of_code() {
    let code = "fn main() {\n    let total  = 1;\n}";
    let content = draw_text("R 10", 50, 600, BODY) + &draw_text("M 10", 50, 570, code);
    assert_eq!(convert(&content), format!("{BODY}\n\n```\n{code}\n```\n"));
}

#[test]
fn finds_headings_but_not_captions_or_running_headers() {
    let lines = [
        ("B 10", 770, "Annual report"),
        ("R 18", 700, "Leases"),
        ("B 10", 660, "2.1 Duties"),
        ("R 10", 640, BODY),
        ("B 10", 600, "Table 1: Rents"),
        ("R 10", 30, "17"),
    ];
    let content = lines.map(|(font, y, text)| draw_text(font, 50, y, text)).concat();
    assert_eq!(
        convert(&content),
        format!("Annual report\n\n# Leases\n\n## 2.1 Duties\n\n{BODY}\n\nTable 1: Rents\n\n17\n")
    );
}

#[test]
fn keeps_list_numbers() {
    let content = draw_rows(&[50, 70], 600, &["7.|Pay the rent", "8.|Keep the peace"])
        + &draw_rows(&[70, 95], 568, &["(a)|At night"]);
    assert_eq!(convert(&content), "7. Pay the rent\n8. Keep the peace\n  (a) At night\n");
}

#[test]
fn reads_disc_as_bullet() {
    let draw_item = |y: u32, text| {
        let disc = format!("q 1 0 0 1 52 {} cm 0 1.5 m 0 3 1 3 1.5 3 c 3 3 3 2 3 1.5 c 3 0 2 0 1.5 0 c f Q ", y + 2);
        disc + &draw_text("R 10", 62, y, text)
    };
    assert_eq!(convert(&(draw_item(600, "Ropes") + &draw_item(588, "Chains"))), "- Ropes\n- Chains\n");
}

#[test]
fn reads_columns_in_order_when_drawn_row_by_row() {
    let words = ["amber", "brown", "coral", "denim", "ebony", "fudge"];
    let format_line = |side: &str, word: &str| format!("{word} is a word in the {side} column of the page");
    let rows = words.map(|word| format!("{}|{}", format_line("left", word), format_line("right", word)));
    let content = draw_rows(&[50, 320], 600, &rows.each_ref().map(String::as_str));
    let [left, right] = ["left", "right"].map(|side| words.map(|word| format_line(side, word)).join(" "));
    assert_eq!(convert(&content), format!("{left}\n\n{right}\n"));
}

#[test]
fn keeps_labels_with_values_that_are_drawn_later() {
    let content =
        draw_text("R 10", 50, 600, "Subtotal\nTax\nTotal") + &draw_text("R 10", 480, 600, "278.61\n40.39\n319.00");
    assert_eq!(convert(&content), "| Subtotal | 278.61 |\n|---|---|\n| Tax | 40.39 |\n| Total | 319.00 |\n");
}

#[test]
fn separates_numbers_outside_table() {
    assert_eq!(convert(&draw_rows(&[50, 200, 260], 600, &["Total|1|278.61"])), "Total 1 | 278.61\n");
}

#[test]
fn keeps_empty_and_wrapped_cells_in_their_columns() {
    let rows = ["Item|Debit|Credit", "Rent for the|500|", "warehouse||", "Refund||20", "Power|75|"];
    let expected = "| Item | Debit | Credit |\n|---|---|---|\n| Rent for the warehouse | 500 |  |\n| Refund |  | 20 |\n| Power | 75 |  |\n";
    let content = draw_rows(&[50, 200, 300], 600, &rows[..2])
        + &draw_rows(&[50], 573, &rows[2..3])
        + &draw_rows(&[50, 200, 300], 557, &rows[3..]);
    assert_eq!(convert(&content), expected);
}

#[test]
fn joins_header_lines_between_horizontal_rules() {
    let rules = [612, 579, 545].map(|y| format!("45 {y} m 300 {y} l S ")).concat();
    let content = rules + &draw_rows(&[50, 200], 600, &["Port|Annual", "Name|Fee", "Oslo|500", "Bergen|320"]);
    assert_eq!(convert(&content), "| Port Name | Annual Fee |\n|---|---|\n| Oslo | 500 |\n| Bergen | 320 |\n");
}

#[test]
fn writes_table_of_contents_as_lines() {
    let content = draw_rows(&[50, 400], 600, &["Preface|3", "Leases|8", "Index|21"]);
    assert_eq!(convert(&content), "Preface 3\nLeases 8\nIndex 21\n");
    assert_eq!(convert(&draw_text("R 10", 50, 600, "Preface . . . . . . . . . . . 3")), "Preface ..... 3\n");
}

#[test]
fn does_not_read_bar_chart_as_table() {
    let labels = draw_rows(&[100, 200, 300], 500, &["Oslo|Bergen|Tromso", "2024|2025|2026"]);
    let bars = "0.5 g 100 515 30 40 re 200 515 30 90 re 300 515 30 60 re f ";
    assert_eq!(convert(&labels), "| Oslo | Bergen | Tromso |\n|---|---|---|\n| 2024 | 2025 | 2026 |\n");
    assert_eq!(convert(&(labels + bars)), "Oslo Bergen Tromso\n2024 | 2025 | 2026\n");
}
