//! Layouts in which a wrong reading order pairs a label with the wrong value.

use super::{convert, draw_rows, draw_text};

#[test]
fn keeps_rows_of_statement_drawn_by_column() {
    let content = [
        draw_text("R 10", 50, 600, "Opening balance\nBakery\nRailway\nMarket"),
        draw_text("R 10", 250, 588, "Leeds\nYork\nHull"),
        draw_text("R 10", 350, 588, "GB\nGB\nGB"),
        draw_text("R 10", 450, 600, "412.16\n4.20\n1.38\n7.00"),
    ];
    let expected = "| Opening balance |  |  | 412.16 |\n|---|---|---|---|\n| Bakery | Leeds | GB | 4.20 |\n\
        | Railway | York | GB | 1.38 |\n| Market | Hull | GB | 7.00 |\n";
    assert_eq!(convert(&(content.concat() + &draw_text("R 10", 50, 612, "Card"))), format!("Card\n\n{expected}"));
}

#[test]
fn separates_adjacent_addresses() {
    let rows = ["Bill to|Ship to", "Ann Lee|Bo Chan", "12 Mill Road|7 Ringstrasse", "Austin, TX 78701|1010 Wien"];
    let expected = "Bill to\nAnn Lee\n12 Mill Road\nAustin, TX 78701\n\nShip to\nBo Chan\n7 Ringstrasse\n1010 Wien\n";
    assert_eq!(convert(&draw_rows(&[50, 300], 600, &rows)), expected);
}

#[test]
fn separates_address_from_labelled_values() {
    let rows = ["Ann Lee|Invoice: A17", "12 Mill Road|Terms: Net", "Austin, TX 78701|Order: B52"];
    let expected = "Ann Lee\n12 Mill Road\nAustin, TX 78701\n\nInvoice: A17\nTerms: Net\nOrder: B52\n";
    assert_eq!(convert(&draw_rows(&[50, 300], 600, &rows)), expected);
}

#[test]
fn keeps_table_whose_items_resemble_address() {
    let rows = ["Item|Status", "Cable 2 m|Sent", "Router 48210|Late"];
    assert_eq!(
        convert(&draw_rows(&[50, 300], 600, &rows)),
        "| Item | Status |\n|---|---|\n| Cable 2 m | Sent |\n| Router 48210 | Late |\n"
    );
}

#[test]
fn pairs_labels_with_values_below() {
    let content = [
        ("B 10", 50, 600, "Account"),
        ("B 10", 300, 600, "Branch"),
        ("R 10", 50, 586, "A4417"),
        ("R 10", 300, 586, "North"),
    ];
    let content = content.map(|(font, x, y, text)| draw_text(font, x, y, text)).concat();
    assert_eq!(convert(&content), "| Account | Branch |\n|---|---|\n| A4417 | North |\n");
}

#[test]
fn keeps_asterisk_of_note() {
    assert_eq!(convert(&draw_text("R 10", 50, 600, "* Includes tax")), "* Includes tax\n");
}
