use super::*;
use crate::content::document::markup::test_support::build_zip;

const CONTAINER: &str = r#"<container><rootfiles><rootfile full-path="OPS/book.opf"/></rootfiles></container>"#;
const PACKAGE_DOCUMENT: &str = r#"<package><metadata><dc:title>Salt &amp; Sea</dc:title><dc:title>Subtitle</dc:title>
    <dc:creator>Ann Lee</dc:creator><dc:creator>Bo Ek</dc:creator></metadata>
    <manifest><item id="b" href="../b.xhtml"/><item id="a" href="text/a%201.xhtml"/></manifest>
    <spine><itemref idref="a"/><itemref idref="b"/><itemref idref="a"/></spine></package>"#;
const FIRST_CHAPTER: (&str, &str) =
    ("OPS/text/a 1.xhtml", "<html><head><title/></head><body><h1>One</h1><p>It was <i>cold</i>.</p></body></html>");
const SECOND_CHAPTER: (&str, &str) = ("b.xhtml", "<p>The end.</p>");

fn parse_book(parts: &[(&str, &str)]) -> Result<Document> {
    let required_parts = [("META-INF/container.xml", CONTAINER), ("OPS/book.opf", PACKAGE_DOCUMENT)];
    parse(&mut Package::open(&build_zip(&[&required_parts, parts].concat()))?)
}

#[test]
fn writes_metadata_and_spine() {
    let document = parse_book(&[SECOND_CHAPTER, FIRST_CHAPTER]).unwrap();
    assert_eq!(document.text, "# Salt & Sea\n\nAuthor: Ann Lee; Bo Ek\n\n# One\n\nIt was cold.\n\nThe end.\n");
    assert_eq!(document.omissions, []);
}

#[test]
fn missing_or_broken_chapter_is_an_omission() {
    let too_deep = "<span>".repeat(4000);
    for parts in
        [&[FIRST_CHAPTER][..], &[FIRST_CHAPTER, ("b.xhtml", "\u{1}\0x")], &[FIRST_CHAPTER, ("b.xhtml", &too_deep)]]
    {
        let document = parse_book(parts).unwrap();
        assert!(document.text.ends_with("It was cold.\n"));
        assert_eq!(document.omissions[0].kind, OmissionKind::Damaged { name: Some("b.xhtml".into()) });
    }
}

#[test]
fn only_an_encrypted_chapter_is_drm() {
    let parse_with_encrypted = |uri: &str| {
        let xml =
            format!("<encryption><e:EncryptedData><e:CipherReference URI='{uri}'/></e:EncryptedData></encryption>");
        parse_book(&[FIRST_CHAPTER, SECOND_CHAPTER, ("META-INF/encryption.xml", &xml)])
    };
    assert!(matches!(parse_with_encrypted("OPS/text/a%201.xhtml"), Err(DocumentError::Encrypted)));
    assert!(parse_with_encrypted("OPS/font.otf").unwrap().text.ends_with("The end.\n"));
}

#[test]
fn book_of_pictures_is_an_omission() {
    let document = parse_book(&[(FIRST_CHAPTER.0, "<img src='1.png' alt='Page'/>"), ("b.xhtml", "<svg/>")]).unwrap();
    assert_eq!(document.omissions[0].kind, OmissionKind::ImagesOnly);
}
