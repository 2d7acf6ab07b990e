//! Text that a viewer does not show.

use super::{FULL_PAGE_IMAGE, TestPdf, convert, draw_text, format_stream};

fn draw_secret() -> String {
    draw_text("R 10", 50, 600, "Secret")
}

#[test]
fn labels_colorless_text_on_blank_page() {
    let other_resources = "/ExtGState << /Clear << /ca 0 >> /Invert << /BM /Difference >> >>";
    let convert_with =
        |state: &str| TestPdf { other_resources, ..TestPdf::new(&format!("{state} {}", draw_secret())) }.parse().text;
    for state in ["1 g", "1 1 1 rg", "0 0 0 0 k", "3 Tr", "/Clear gs", "1 g 0 0 600 800 re f", "0 0 90 90 re f 1 g"] {
        assert_eq!(convert_with(state), "[Hidden: Secret]\n", "{state}");
    }
    for state in ["0.9 g", "1 g 2 Tr", "1 g /Invert gs", "q /Clear gs Q", "1 g /DeviceRGB cs"] {
        assert_eq!(convert_with(state), "Secret\n", "{state}");
    }
}

#[test]
fn reads_white_text_on_painted_area() {
    for background in ["40 590 100 30 re f", FULL_PAGE_IMAGE, "/Gradient sh", "20 w 40 603 m 200 603 l S"] {
        assert_eq!(convert(&format!("{background} 1 g {}", draw_secret())), "Secret\n", "{background}");
    }
}

#[test]
fn labels_hidden_part_of_line() {
    assert_eq!(
        convert("BT /R 10 Tf 50 600 Td (Pay 1) Tj 1 g (000) Tj 0 g ( euros) Tj ET"),
        "Pay 1[Hidden: 000] euros\n"
    );
}

#[test]
fn separates_hidden_text_from_text_that_overlaps_it() {
    let content =
        format!("1 g {} 0 g {}", draw_text("R 10", 50, 600, "Total 900"), draw_text("R 10", 50, 600, "Total 100"));
    assert_eq!(convert(&content), "Total 100\n\n[Hidden: Total 900]\n");
}

#[test]
fn labels_text_outside_crop_box() {
    let content = draw_secret() + &draw_text("R 10", 260, 300, "An overflowing line");
    let document = TestPdf { page_entries: "/CropBox [0 0 300 400]", ..TestPdf::new(&content) }.parse();
    assert_eq!(document.text, "An overflowing [Hidden: line]\n\n[Hidden: Secret]\n");
}

#[test]
fn skips_copy_of_facing_page() {
    let content = draw_text("R 10", 50, 600, "Left") + "600 0 600 800 re W n " + &draw_text("R 10", 650, 600, "Right");
    assert_eq!(convert(&content), "Left\n");
}

#[test]
fn labels_text_in_disabled_layer() {
    let group = "<< /Type /OCG /Name (Layer) >>";
    let form = format_stream("/Subtype /Form /OC 3 0 R", &draw_text("R 10", 50, 300, "Form"));
    let draw_in_layer = |name, y| format!("/OC /{name} BDC q {} Q EMC ", draw_text("R 10", 50, y, name));
    let layers = [("Off", 600), ("On", 500), ("Either", 450), ("Both", 400)].map(|(name, y)| draw_in_layer(name, y));
    let pdf = TestPdf {
        objects: vec![group.into(), group.into(), form],
        catalog_entries: "/OCProperties << /OCGs [3 0 R 4 0 R] /D << /OFF [3 0 R] >> >>",
        other_resources: "/Properties << /Off 3 0 R /On 4 0 R /Either << /Type /OCMD /OCGs [3 0 R 4 0 R] >> \
            /Both << /Type /OCMD /OCGs [3 0 R 4 0 R] /P /AllOn >> >>",
        x_objects: "/X 5 0 R",
        ..TestPdf::new(&(layers.concat() + "/X Do " + &draw_text("R 10", 50, 200, "End")))
    };
    assert_eq!(pdf.parse().text, "On\n\nEither\n\nEnd\n\n[Hidden: Off]\n\n[Hidden: Both]\n\n[Hidden: Form]\n");
}
