//! Detects the delimiter and the quote of a CSV file.

use csv_nose::{Quote, Sniffer};

use super::splitter::{Dialect, Splitter};
use crate::content::tables::layout::FieldKind;

/// In the order of how rarely they occur inside values.
const USUAL_DELIMITERS: [u8; 4] = *b"\t;|,";
/// These count only if they split every record alike, since they also occur in a single column of text.
const RARE_DELIMITERS: [u8; 3] = *b" ^~";
const MAX_SNIFFED_LINES: usize = 60;
const MAX_SNIFFED_BYTES: usize = 32_000;

/// `sample` is the start of the text.
pub fn detect_dialect(sample: &str) -> Dialect {
    let is_content = |line: &&str| !line.trim().is_empty() && !line.starts_with("# ") && !line.starts_with("```");
    let lines: Vec<&str> = sample.lines().filter(is_content).take(MAX_SNIFFED_LINES).collect();
    let text = lines.join("\n") + "\n";
    let dialect = Dialect { delimiter: b',', quote: b'"', has_backslash_escapes: false };
    let dialect = Dialect { has_backslash_escapes: has_backslash_escapes(sample), ..dialect };
    if let Some(delimiter) = lines.first().and_then(|line| parse_declared_delimiter(line)) {
        return Dialect { delimiter, ..dialect };
    }
    if text.contains(',') && is_column_of_numbers(&lines) {
        return Dialect { delimiter: b';', ..dialect };
    }
    let count_lines = |delimiter: &u8| lines.iter().filter(|line| line.contains(char::from(*delimiter))).count();
    // Decimal commas can be as regular as the delimiter between them.
    let is_on_most_lines = |delimiter: &u8| *delimiter != b',' && count_lines(delimiter) * 2 > lines.len();
    if text.contains(',')
        && has_only_decimal_commas(&text)
        && let Some(delimiter) = USUAL_DELIMITERS.into_iter().find(is_on_most_lines)
    {
        return Dialect { delimiter, ..dialect };
    }
    // The sniffer takes milliseconds, and a regular file needs none of its scoring.
    let may_use_single_quotes = lines.iter().any(|line| line.starts_with('\'') || line.ends_with('\''));
    let regular_dialect = USUAL_DELIMITERS.into_iter().map(|delimiter| Dialect { delimiter, ..dialect });
    let regular_dialects: Vec<_> = regular_dialect.filter(|dialect| is_regular(&text, *dialect)).collect();
    if let ([dialect], false) = (&regular_dialects[..], may_use_single_quotes) {
        return *dialect;
    }
    let is_plausible = |sniffed: &Dialect| match sniffed.delimiter {
        delimiter if USUAL_DELIMITERS.contains(&delimiter) => text.contains(char::from(delimiter)),
        delimiter => RARE_DELIMITERS.contains(&delimiter) && regular_dialects.is_empty() && is_table(&lines, *sniffed),
    };
    let find_most_frequent =
        || Dialect { delimiter: USUAL_DELIMITERS.into_iter().max_by_key(count_lines).unwrap_or(b','), ..dialect };
    let sniffed = sniff_dialect(&text, dialect).filter(is_plausible);
    sniffed.or(regular_dialects.first().copied()).unwrap_or_else(find_most_frequent)
}

fn sniff_dialect(text: &str, default: Dialect) -> Option<Dialect> {
    let sniffed_text = &text[..text.floor_char_boundary(MAX_SNIFFED_BYTES)];
    let sniffed = Sniffer::new().sniff_bytes(sniffed_text.as_bytes()).ok()?.dialect;
    let dialect = Dialect { delimiter: sniffed.delimiter, ..default };
    let single_quoted = Dialect { quote: b'\'', ..dialect };
    // An apostrophe can start a value, as in `'90s`.
    let uses_single_quotes = sniffed.quote == Quote::Some(b'\'') && is_regular(text, single_quoted);
    Some(if uses_single_quotes { single_quoted } else { dialect })
}

/// Excel's `sep=;` line.
fn parse_declared_delimiter(line: &str) -> Option<u8> {
    let delimiter = line.trim_matches('"').strip_prefix("sep=")?.bytes().next()?;
    (delimiter.is_ascii() && delimiter != b'"').then_some(delimiter)
}

/// A backslash before a quote that cannot be the end of a field shows it.
fn has_backslash_escapes(sample: &str) -> bool {
    let continues_field = |character: char| character.is_alphanumeric() || character == ' ';
    sample.split("\\\"").skip(1).any(|rest| rest.starts_with(continues_field))
}

/// A name above values such as `1,5` or `1,200`.
fn is_column_of_numbers(lines: &[&str]) -> bool {
    let is_number = |line: &&str| {
        let has_number_commas = line.split(',').skip(2).all(|group| group.split('.').next().unwrap_or("").len() == 3);
        has_number_commas && !line.contains(['\t', ';', '|', '"']) && FieldKind::from_text(line) == FieldKind::Number
    };
    matches!(lines, [name, _, ..] if !name.contains([',', ';', '\t', '|'])) && lines[1..].iter().all(is_number)
}

fn has_only_decimal_commas(text: &str) -> bool {
    let is_decimal = |window: &[u8]| window[0].is_ascii_digit() && window[2].is_ascii_digit();
    text.as_bytes().windows(3).filter(|window| window[1] == b',').all(is_decimal)
}

/// Whether all records have the same number of fields, and more than one.
fn is_regular(text: &str, dialect: Dialect) -> bool {
    let mut first_count = None;
    let result = Splitter::new(dialect, 1)
        .split(text, false, |record| Ok(record.len() > 1 && *first_count.get_or_insert(record.len()) == record.len()));
    result.is_ok_and(|is_regular| is_regular) && first_count.is_some()
}

/// A single column of names with two words each is regular too, but has neither quoted fields nor numbers.
fn is_table(lines: &[&str], dialect: Dialect) -> bool {
    let is_value = |word: &str| word.starts_with('"') || FieldKind::from_text(word) == FieldKind::Number;
    let has_values = lines.last().is_some_and(|line| line.split(char::from(dialect.delimiter)).any(is_value));
    (dialect.delimiter != b' ' || has_values) && is_regular(&(lines.join("\n") + "\n"), dialect)
}
