//! Scores the conversion of PDFs to Markdown against reference Markdown.
//!
//! `cargo bench --bench pdf -- DATA [--worst]`, where DATA holds `pdfs/pdf/` and `pdfs/markdown/` (opendataloader-bench).
//! Every third file is held out: tuning looks only at the others, which `--worst` lists.
//!
//! Order is the similarity of the two texts. Tables is the F1 over pairs of adjacent cells, and headings the F1 over
//! heading texts; each applies where either side has one. A file's overall score is the mean of those that apply.
#![expect(clippy::disallowed_methods, reason = "a benchmark reads its own inputs")]

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;
use std::time::{Duration, Instant};

use lookout::content::document::pdf;
use regex::Regex;

const MIN_OVERALL_SCORE: f64 = 0.86;
const MAX_MILLISECONDS_PER_PAGE: f64 = 15.0;

static MARKUP: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"</?[a-z]+[^>\n]*>|&#?\w+;").unwrap());
static WORD: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"[\p{L}\p{N}]+").unwrap());
static HEADING: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"(?m)^#{1,6} (.*)").unwrap());
static HTML_TABLE: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"(?s)<table.*?</table>").unwrap());
static HTML_ROW: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"(?s)<tr.*?</tr>").unwrap());
static HTML_CELL: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"(?s)<t[dh][^>]*>(.*?)</t[dh]>").unwrap());
static PIPE_TABLE: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"(?m)(?:^\|.*\n?)+").unwrap());

type Table = Vec<Vec<String>>;

struct FileScore {
    name: String,
    is_held_out: bool,
    order: f64,
    tables: Option<f64>,
    headings: Option<f64>,
    page_count: usize,
    time: Duration,
}

impl FileScore {
    fn compute_overall(&self) -> f64 {
        compute_mean([Some(self.order), self.tables, self.headings].into_iter().flatten())
    }
}

fn main() {
    let args: Vec<String> = std::env::args().skip(1).collect();
    let data = Path::new(args.iter().find(|arg| !arg.starts_with("--")).expect("usage: pdf DATA [--worst]"));
    let scores = score_files(&data.join("pdfs"));
    println!("| Set | Overall | Order | Tables | Headings |\n|---|---|---|---|---|");
    for (name, is_held_out) in [("Tuned on", Some(false)), ("Held out", Some(true)), ("All", None)] {
        let files = || scores.iter().filter(|file| is_held_out.is_none_or(|expected| file.is_held_out == expected));
        let overall = compute_mean(files().map(FileScore::compute_overall));
        let order = compute_mean(files().map(|file| file.order));
        let tables = compute_mean(files().filter_map(|file| file.tables));
        let headings = compute_mean(files().filter_map(|file| file.headings));
        println!("| {name} | {overall:.3} | {order:.3} | {tables:.3} | {headings:.3} |");
        assert!(overall >= MIN_OVERALL_SCORE, "the overall score {overall:.3} is below {MIN_OVERALL_SCORE}");
    }
    println!("| Target | {MIN_OVERALL_SCORE:.3} | | | |");

    // A file of one page is parsed on one thread, so its elapsed time is its CPU time.
    let total_time: Duration = scores.iter().map(|file| file.time).sum();
    let page_count: usize = scores.iter().map(|file| file.page_count).sum();
    let milliseconds = total_time.as_secs_f64() * 1000.0 / page_count as f64;
    println!("\nCPU a page: {milliseconds:.1} ms (target: {MAX_MILLISECONDS_PER_PAGE} ms)");

    if args.iter().any(|arg| arg == "--worst") {
        let mut tuned: Vec<_> = scores.iter().filter(|file| !file.is_held_out).collect();
        tuned.sort_by(|a, b| a.compute_overall().total_cmp(&b.compute_overall()));
        for FileScore { name, order, tables, headings, .. } in tuned.into_iter().take(20) {
            println!("{name} order {order:.2} tables {tables:.2?} headings {headings:.2?}");
        }
    }
}

fn score_files(directory: &Path) -> Vec<FileScore> {
    let entries = std::fs::read_dir(directory.join("markdown")).expect("the data directory");
    let mut paths: Vec<PathBuf> = entries.map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    let score_file = |(index, path): (usize, &PathBuf)| {
        let name = path.file_stem().unwrap().to_string_lossy().into_owned();
        let expected = std::fs::read_to_string(path).expect("the reference Markdown");
        let bytes = std::fs::read(directory.join(format!("pdf/{name}.pdf"))).expect("the PDF");
        let start_time = Instant::now();
        let document = pdf::parse(bytes, None).unwrap_or_default();
        let time = start_time.elapsed();
        FileScore {
            name,
            is_held_out: index % 3 == 2,
            order: compute_similarity(&normalize_text(&expected), &normalize_text(&document.text)),
            tables: compute_f1(list_cell_pairs(&expected), list_cell_pairs(&document.text)),
            headings: compute_f1(list_headings(&expected), list_headings(&document.text)),
            page_count: document.page_starts.len(),
            time,
        }
    };
    paths.iter().enumerate().map(score_file).collect()
}

fn normalize_text(text: &str) -> String {
    let plain_text = MARKUP.replace_all(text, " ").to_lowercase();
    WORD.find_iter(&plain_text).map(|word| word.as_str()).collect::<Vec<_>>().join(" ")
}

/// One minus the normalized insertion and deletion distance, from the longest common subsequence of characters.
fn compute_similarity(expected: &str, actual: &str) -> f64 {
    let actual: Vec<char> = actual.chars().collect();
    let mut lengths = vec![0_usize; actual.len()];
    for expected_character in expected.chars() {
        let (mut diagonal, mut left) = (0, 0);
        for (length, &actual_character) in lengths.iter_mut().zip(&actual) {
            left = if expected_character == actual_character { diagonal + 1 } else { left.max(*length) };
            diagonal = std::mem::replace(length, left);
        }
    }
    let total_length = expected.chars().count() + actual.len();
    if total_length == 0 { 1.0 } else { 2.0 * *lengths.last().unwrap_or(&0) as f64 / total_length as f64 }
}

fn list_headings(markdown: &str) -> Vec<String> {
    HEADING.captures_iter(markdown).map(|heading| normalize_text(&heading[1])).collect()
}

fn list_cell_pairs(markdown: &str) -> Vec<String> {
    let html_tables = HTML_TABLE.find_iter(markdown).map(|table| parse_html_table(table.as_str()));
    let pipe_tables = PIPE_TABLE.find_iter(markdown).map(|table| parse_pipe_table(table.as_str()));
    let mut pairs = Vec::new();
    for rows in html_tables.chain(pipe_tables) {
        for row in &rows {
            let cells: Vec<&String> = row.iter().filter(|cell| !cell.is_empty()).collect();
            pairs.extend(cells.array_windows().map(|[left, right]| format!("across|{left}|{right}")));
        }
        for [upper_row, lower_row] in rows.array_windows() {
            let cells = upper_row.iter().zip(lower_row).filter(|(upper, lower)| !upper.is_empty() && !lower.is_empty());
            pairs.extend(cells.map(|(upper, lower)| format!("down|{upper}|{lower}")));
        }
    }
    pairs
}

fn parse_html_table(table: &str) -> Table {
    let parse_row = |row: &str| HTML_CELL.captures_iter(row).map(|cell| normalize_text(&cell[1])).collect();
    HTML_ROW.find_iter(table).map(|row| parse_row(row.as_str())).collect()
}

fn parse_pipe_table(table: &str) -> Table {
    let parse_row = |line: &str| {
        let mut cells: Vec<String> = line.replace("\\|", " ").split('|').skip(1).map(normalize_text).collect();
        cells.pop();
        cells
    };
    let is_separator = |line: &str| line.chars().all(|c| c.is_whitespace() || "|:-".contains(c));
    table.lines().filter(|line| !is_separator(line)).map(parse_row).collect()
}

/// Returns `None` if neither side has an item.
fn compute_f1(expected: Vec<String>, actual: Vec<String>) -> Option<f64> {
    let item_count = expected.len() + actual.len();
    let mut counts = HashMap::<String, [usize; 2]>::new();
    for (side, items) in [expected, actual].into_iter().enumerate() {
        items.into_iter().for_each(|item| counts.entry(item).or_default()[side] += 1);
    }
    let shared_count: usize = counts.values().map(|&[expected, actual]| expected.min(actual)).sum();
    (item_count > 0).then(|| 2.0 * shared_count as f64 / item_count as f64)
}

fn compute_mean(values: impl IntoIterator<Item = f64>) -> f64 {
    let (sum, count) = values.into_iter().fold((0.0, 0.0), |(sum, count), value| (sum + value, count + 1.0));
    sum / count
}
