//! The main content of a saved HTML file.

use super::embedded_text::create_deadline;
use super::error::Result;
use super::markdown::MarkdownWriter;
use super::model::Document;
use crate::html;

/// The title becomes the first heading, unless the content has a heading of level 1.
pub fn parse(text: &str) -> Result<Document> {
    let page = html::extract_saved_page(text, &create_deadline())?;
    let mut writer = MarkdownWriter::default();
    let mut prose = page.markdown.split("\n```").step_by(2);
    if !prose.any(|block| block.lines().any(|line| line.starts_with("# "))) {
        writer.write_heading(1, &page.title)?;
    }
    writer.write_paragraph(&page.markdown)?;
    Ok(writer.finish())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keeps_main_content_with_relative_links() {
        let html = "<title>Lease</title><nav><a href=/>Home</a></nav><main>\
            <p>Read the <a href='../a b.html#c'>terms</a>, the <a href=/fees>fees</a>, \
            the <a href=https://example.com/law>law</a> and <a href='javascript:x()'>more</a>.\
            <p><img alt=Plan src=files/plan.png><img alt=Logo src='data:image/png;base64,AAAA'></main>";
        let expected = "# Lease\n\nRead the [terms](../a%20b.html#c), the [fees](/fees), \
            the [law](https://example.com/law) and more.\n\n![Plan](files/plan.png) ![Logo]()\n";
        assert_eq!(parse(html).unwrap().text, expected);
    }

    #[test]
    fn applies_base_element() {
        for (base, expected) in [("https://example.com/x/", "https://example.com/x/a"), ("../x/index.html", "../x/a")] {
            let html = format!("<title>Site</title><base href={base}><h1>Lease</h1><p>Read the <a href=a>terms</a>.");
            assert_eq!(parse(&html).unwrap().text, format!("# Lease\n\nRead the [terms]({expected}).\n"));
        }
    }

    #[test]
    fn exceeded_limit_is_an_error() {
        let error = parse(&"<span>".repeat(4000)).err().unwrap();
        assert_eq!(error.to_string(), "its HTML nests more than 3000 deep");
    }
}
