//! Whole documentation sites from Debian's packages keep every heading, code block and index link of their main content.
//!
//! `dev/checks/fetch-doc-sites DIRECTORY` unpacks the sites, and `LOOKOUT_DOC_SITES` names that directory. The expected
//! values come from each generator's known container, by CSS selectors that the converter does not use.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use lookout::base::Deadline;
use lookout::html;
use scraper::{ElementRef, Html, Selector};

/// Text inside a heading or code block that is not its content: permalinks, buttons, line numbers and tooltips.
const DECORATION: &str =
    ".headerlink, .permalink, a.anchor, a.doc-anchor, button, summary.hideme, .lineno, .linenos, .ttc, a.tooltip";

/// The entries of a Sphinx table of contents or index, and of a rustdoc list of items.
const INDEX_LINKS: &str = ".toctree-wrapper a, .indextable li > a:first-child, .item-table .item-name > a";

type Normalizer = fn(&str) -> String;

#[derive(Default)]
struct SiteReport {
    page_count: usize,
    heading_count: usize,
    code_block_count: usize,
    link_count: usize,
    failures: Vec<String>,
}

/// The number of occurrences of each heading and code block in Markdown.
#[derive(Default)]
struct MarkdownParts {
    headings: HashMap<String, usize>,
    code_blocks: HashMap<String, usize>,
}

/// Headings are compared without Markdown's punctuation.
fn normalize_heading(text: &str) -> String {
    text.chars().filter(|c| c.is_alphanumeric()).collect()
}

/// Code is compared line by line, indentation included.
fn normalize_code(code: &str) -> String {
    let code = code.replace('\u{a0}', " ");
    let lines: Vec<&str> = code.lines().map(str::trim_end).filter(|line| !line.is_empty()).collect();
    lines.join("\n")
}

fn parse_markdown(markdown: &str) -> MarkdownParts {
    let mut parts = MarkdownParts::default();
    let mut lines = markdown.lines();
    while let Some(line) = lines.next() {
        let content = line.trim_start_matches([' ', '>', '-']);
        if line.starts_with("```") {
            let fence = &line[..line.len() - line.trim_start_matches('`').len()];
            let code: Vec<&str> = lines.by_ref().take_while(|line| *line != fence).collect();
            *parts.code_blocks.entry(normalize_code(&code.join("\n"))).or_default() += 1;
        } else if content.starts_with('#') {
            *parts.headings.entry(normalize_heading(&html::without_link_targets(content))).or_default() += 1;
        } else if line.starts_with('|') {
            // A Markdown table cell cannot hold a fence, so a one-line block there is inline code.
            for code in line.replace("\\|", "|").split('`').skip(1).step_by(2) {
                *parts.code_blocks.entry(normalize_code(code)).or_default() += 1;
            }
        }
    }
    parts
}

fn collect_text(element: ElementRef, decoration: &Selector, text: &mut String) {
    let mut follows_line_number = false;
    for child in element.children() {
        if let Some(part) = child.value().as_text() {
            text.push_str(part.strip_prefix('\u{a0}').filter(|_| follows_line_number).unwrap_or(part));
        }
        let Some(child) = ElementRef::wrap(child) else { continue };
        follows_line_number = child.attr("class") == Some("lineno");
        if !decoration.matches(&child) {
            collect_text(child, decoration, text);
        }
        if matches!(child.value().name(), "br" | "div") {
            text.push('\n');
        }
    }
}

fn check_page(path: &Path, container: &Selector, report: &mut SiteReport) {
    let [headings, code_blocks, decoration] = ["h1, h2, h3, h4, h5, h6", "pre:not(pre pre), div.fragment", DECORATION]
        .map(|css| Selector::parse(css).unwrap());
    let source = String::from_utf8_lossy(&std::fs::read(path).unwrap()).into_owned();
    let document = Html::parse_document(&source);
    let Some(content) = document.select(container).next() else { return };
    let url: url::Url = "https://example.com/".parse().unwrap();
    let markdown = html::extract(&source, &url, &Deadline::unbounded(Default::default())).unwrap().markdown;
    let mut actual = parse_markdown(&markdown);
    report.page_count += 1;
    let targets: HashSet<&str> = markdown.split("](").filter_map(|part| part.split(')').next()).collect();
    for link in content.select(&Selector::parse(INDEX_LINKS).unwrap()) {
        let Some(href) = link.attr("href").filter(|href| !href.is_empty() && !href.starts_with('#')) else { continue };
        report.link_count += 1;
        if !targets.contains(url.join(href).unwrap().as_str()) {
            report.failures.push(format!("{}: <a> {href}", path.display()));
        }
    }
    let checks: [(_, Normalizer, _, _); 2] = [
        (&headings, normalize_heading, &mut actual.headings, &mut report.heading_count),
        (&code_blocks, normalize_code, &mut actual.code_blocks, &mut report.code_block_count),
    ];
    for (selector, normalize, occurrences, checked_count) in checks {
        for element in content.select(selector) {
            let mut text = String::new();
            collect_text(element, &decoration, &mut text);
            let expected = normalize(&text);
            if expected.is_empty() {
                continue;
            }
            *checked_count += 1;
            match occurrences.get_mut(&expected) {
                Some(count @ 1..) => *count -= 1,
                _ => report.failures.push(format!("{}: <{}> {expected:.200?}", path.display(), element.value().name())),
            }
        }
    }
}

/// `min_counts` are the pages, headings, code blocks and index links that the sites must have at least.
#[track_caller]
fn assert_content_is_preserved(directories: &[&str], container: &str, min_counts: [usize; 4]) {
    let root = PathBuf::from(std::env::var_os("LOOKOUT_DOC_SITES").expect("LOOKOUT_DOC_SITES names the directory"));
    let (container, mut report) = (Selector::parse(container).unwrap(), SiteReport::default());
    for directory in directories {
        for entry in walkdir::WalkDir::new(root.join("usr/share/doc").join(directory)) {
            let path = entry.unwrap().into_path();
            if path.extension().is_some_and(|extension| extension == "html") {
                check_page(&path, &container, &mut report);
            }
        }
    }
    let SiteReport { page_count, heading_count, code_block_count, link_count, failures } = report;
    let counts = [page_count, heading_count, code_block_count, link_count];
    println!("{directories:?}: pages, headings, code blocks and index links: {counts:?}");
    assert!(failures.is_empty(), "{} lost:\n{}", failures.len(), failures[..failures.len().min(20)].join("\n"));
    assert!(counts.iter().zip(min_counts).all(|(&count, min_count)| count >= min_count), "{counts:?}");
}

#[test]
#[ignore = "needs dev/checks/fetch-doc-sites"]
fn sphinx() {
    assert_content_is_preserved(&["python3.11/html"], "div.body[role=main]", [500, 4000, 4000, 10_000]);
}

#[test]
#[ignore = "needs dev/checks/fetch-doc-sites"]
fn mdbook() {
    assert_content_is_preserved(
        &["rust-web-doc/html/book", "rust-web-doc/html/nomicon"],
        "#content > main",
        [200, 1000, 1000, 0],
    );
}

#[test]
#[ignore = "needs dev/checks/fetch-doc-sites"]
fn doxygen() {
    assert_content_is_preserved(&["libjsoncpp-doc", "libusb-1.0-doc"], "div.contents", [150, 800, 20, 0]);
}

#[test]
#[ignore = "needs dev/checks/fetch-doc-sites"]
fn javadoc() {
    assert_content_is_preserved(&["libcommons-io-java/api"], "main", [350, 3000, 1500, 0]);
}

#[test]
#[ignore = "needs dev/checks/fetch-doc-sites"]
fn rustdoc() {
    assert_content_is_preserved(
        &["rust-web-doc/html/proc_macro", "rust-web-doc/html/test"],
        "#main-content",
        [50, 2000, 50, 50],
    );
}
