use std::assert_matches;

use super::{FEATURES_END, FEATURES_START};
use crate::content::document::error::DocumentError;
use crate::content::document::legacy::parse_rtf;
use crate::content::document::model::OmissionKind;

const FEATURES: &[u8] = include_bytes!("../../../../../tests/fixtures/documents/features.rtf");

fn parse_body(body: &str) -> (String, Vec<OmissionKind>) {
    let document = parse_rtf(format!(r"{{\rtf1\ansi{body}}}").as_bytes()).unwrap();
    (document.text.trim_end().into(), document.omissions.into_iter().map(|omission| omission.kind).collect())
}

#[track_caller]
fn assert_complete_text(body: &str, expected: &str) {
    assert_eq!(parse_body(body), (expected.into(), vec![]));
}

/// The file stores no state for its checkboxes.
#[test]
fn keeps_structure() {
    let document = parse_rtf(FEATURES).unwrap();
    assert_eq!(document.text, format!("{FEATURES_START}\nSmoker Pets\n\n{FEATURES_END}"));
    assert_eq!(document.omissions, []);
}

#[test]
fn decodes_code_page_of_document_and_font() {
    let fonts =
        r"\ansicpg1251{\fonttbl{\f0 Arial;}{\f1\fcharset128 Mincho;}{\f2\fcharset0 Times;}{\f3\fcharset2 Symbol;}}";
    // The second byte of each Japanese character is a backslash.
    let text = "\\'c4\\'e0 {\\f1\\'95\\\\\\'83\r\n\\'5c} {\\f2\\'e9} 5 {\\f3 m}g";
    assert_complete_text(&format!("{fonts}{text}"), "Да 表ソ é 5 μg");
}

#[test]
fn unsupported_code_page_is_omission() {
    assert_complete_text(r"\pc plain", "plain");
    assert_eq!(parse_body(r"\pc caf\'82"), ("caf\u{FFFD}".into(), vec![OmissionKind::UndecodableText]));
}

#[test]
fn unicode_escape_replaces_fallback() {
    assert_complete_text(
        r" \u8364?5 {\uc2\u26481\'93\'8c}{\uc0\u937 x} \u-10179?\u-8704? \u8212\emdash!",
        "€5 東Ωx 😀 —!",
    );
}

#[test]
fn encapsulated_html_gives_text_once() {
    let body = concat!(
        r"\fromhtml1{\*\htmltag241 p \{color:red\}}{\*\htmltag64 <p>}\htmlrtf{\htmlrtf0 Fish",
        r"{\*\htmltag84 &amp;}\htmlrtf &\htmlrtf0 chips\htmlrtf\par}\htmlrtf0{\*\htmltag72 </p>}",
        r"{\*\mhtmltag84 <img src=a>}Thanks",
    );
    assert_complete_text(body, "Fish&chips\n\nThanks");
}

#[test]
fn binary_data_is_not_parsed() {
    assert_complete_text(r" a{\*\data\bin3 }}\}b", "ab");
}

#[test]
fn computes_list_numbers_that_are_not_stored() {
    let body = concat!(
        r"{\*\listtable{\list{\listlevel\levelnfc1\levelstartat4{\leveltext\'02\'00.;}}",
        r"{\listlevel\levelnfc4{\leveltext\'04\'00-\'01);}}\listid5}}",
        r"{\*\listoverridetable{\listoverride\listid5\ls1}",
        r"{\listoverride\listid5{\lfolevel\listoverridestartat\levelstartat1}\ls2}}",
        r"\ls1 one\par\ilvl1 two\par\ilvl0 three\par\ls2 four\par five",
    );
    assert_complete_text(body, "IV. one\n  IV-a) two\nV. three\nI. four\nII. five");
}

#[test]
fn uses_stored_list_markers() {
    assert_complete_text(r"{\pntext 3)\tab}{\*\pn{\pntxta )}}one\par{\pntext\bullet\tab}two\par", "3) one\n- two");
}

#[test]
fn form_fields_show_their_values() {
    let build_field = |code: &str, properties: &str| {
        format!(r"{{\field{{\*\fldinst {code}{{\*\formfield{{{properties}}}}}}}{{\fldrslt}}}}")
    };
    let fields = [
        build_field("FORMCHECKBOX", r"\fftype1\ffres25\ffdefres1"),
        build_field("FORMCHECKBOX", r"\fftype1\ffres0\ffdefres1"),
        build_field("FORMDROPDOWN", r"\fftype2\ffres1{\*\ffl Red}{\*\ffl Blue}"),
    ];
    assert_complete_text(&fields.concat(), "[x] [ ] Blue");
}

#[test]
fn nested_table_stays_in_its_cell() {
    let body = concat!(
        r"\trowd\cellx1000\cellx2000\intbl A\cell\itap2 1\nestcell 2\nestcell",
        r"{\*\nesttableprops\trowd\cellx400\cellx800\nestrow}{\nonesttables\par}\itap1\cell\row\pard After",
    );
    assert_complete_text(body, "| A | 1, 2 |\n|---|---|\n\nAfter");
}

#[test]
fn single_cell_table_keeps_paragraphs() {
    assert_complete_text(r"\trowd\cellx1000\intbl one\par two\cell\row", "one\n\ntwo");
}

#[test]
fn spanning_cells_keep_their_columns() {
    let body = r"\trowd\cellx2000\cellx3000 AB\cell C\cell\row\trowd\cellx1000\cellx3000 A\cell BC\cell\row";
    assert_complete_text(body, "| AB |  | C |\n|---|---|---|\n| A | BC |  |");
}

#[test]
fn wide_row_keeps_all_text_in_limited_columns() {
    let (text, _) = parse_body(&format!(r"{}\row", r" x\cell".repeat(300)));
    assert_eq!((text.matches('x').count(), text.matches("---").count()), (300, 256));
}

#[test]
fn formats_equation() {
    let equation = r"{\mf{\mfPr}{\mnum{\mr 3}}{\mden{\mr n+1}}}{\mr =}{\msSup{\me{\mr 10}}{\msup{\mr 6}}}";
    assert_complete_text(&format!(r"{{\mmath{{\*\moMath{equation}}}{{\mmathPict{{\pict 00}}}}}}"), "3/(n+1)=10^6");
}

#[test]
fn picture_is_omission_only_without_text() {
    let picture = r"{\*\shppict{\pict{\*\picprop{\sp{\sn wzDescription}{\sv A map}}}\pngblip 89504e}}";
    assert_eq!(parse_body(picture), ("[Image: A map]".into(), vec![OmissionKind::ImagesOnly]));
    assert_complete_text(&format!("{picture}Oslo"), "[Image: A map] Oslo");
}

#[test]
fn embedded_object_is_omission() {
    let result = parse_body(r" Costs{\object\objemb{\*\objclass Excel.Sheet.8}{\*\objdata 0105}{\result{\pict 00}}}");
    assert_eq!(result, ("Costs".into(), vec![OmissionKind::EmbeddedPart { name: "Excel.Sheet.8 object".into() }]));
}

#[test]
fn unbalanced_braces_are_omission() {
    let expected = ("start".into(), vec![OmissionKind::Damaged { name: None }]);
    assert_eq!(parse_body(" {start"), expected);
    assert_eq!(parse_body(r" start}unread\par"), expected);
}

#[test]
fn limits_group_depth() {
    let parse_nested = |depth| parse_rtf(format!(r"{{\rtf1{}x{}}}", "{".repeat(depth), "}".repeat(depth)).as_bytes());
    assert_eq!(parse_nested(199).unwrap().text, "x\n");
    assert_matches!(parse_nested(200).err(), Some(DocumentError::Damaged { .. }));
}
