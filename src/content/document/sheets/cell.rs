//! The typed value of a cell, and its display text.

use std::fmt::Write;
use std::rc::Rc;

use jiff::SignedDuration;
use jiff::civil::{DateTime, Time};

use super::number_format::{NumberFormat, write_general};
use super::rich_text::{TextRun, TextRuns, mark_runs};
use crate::content::document::markdown::TextStyle;

#[derive(Clone, Debug, PartialEq)]
pub enum CellValue {
    Number(f64),
    Text(Rc<str>),
    Boolean(bool),
    /// A date has the time 00:00.
    DateTime(DateTime),
    /// A time of day or an elapsed time.
    Duration(SignedDuration),
    /// An error value, such as `#DIV/0!`.
    Error(Rc<str>),
    /// A formula for which the file stores no value, with its leading `=`.
    Formula(Rc<str>),
}

/// Where the display text of a number or a text comes from.
#[derive(Clone, Default)]
pub enum CellFormat {
    #[default]
    General,
    Code(Rc<NumberFormat>),
    /// The file stores the display text.
    Stored(Rc<str>),
    /// Parts of the text differ in style from the cell.
    Runs(Rc<[TextRun]>),
}

/// A value as the file stores it. Only a text has runs.
#[derive(Clone)]
pub struct StoredValue {
    pub value: CellValue,
    pub runs: TextRuns,
}

impl From<CellValue> for StoredValue {
    fn from(value: CellValue) -> Self {
        Self { value, runs: None }
    }
}

#[derive(Clone)]
pub struct Cell {
    /// Counted from 0.
    pub column_index: u32,
    pub value: CellValue,
    pub is_in_hidden_column: bool,
    /// The value is that of a merged range that starts in an earlier row.
    pub is_merged_copy: bool,
    format: CellFormat,
    style: TextStyle,
}

impl CellFormat {
    /// Returns `None` if all `runs` have `cell_style`.
    #[inline]
    pub fn from_runs(runs: TextRuns, cell_style: TextStyle) -> Option<Self> {
        runs.filter(|runs| runs.iter().any(|run| run.style.is_some_and(|style| style != cell_style))).map(Self::Runs)
    }
}

impl Cell {
    pub(super) fn new(column_index: u32, value: CellValue, format: CellFormat, style: TextStyle) -> Self {
        Self { column_index, value, is_in_hidden_column: false, is_merged_copy: false, format, style }
    }

    /// Appends the text that a spreadsheet program shows, except that dates and times are in ISO 8601 order.
    /// Strike-through, superscript and subscript are marked. A format such as `;;;` appends nothing.
    pub fn write_display_text(&self, output: &mut String) {
        if let (CellValue::Text(text), CellFormat::Runs(runs)) = (&self.value, &self.format) {
            return output.push_str(&mark_runs(text, runs, self.style));
        }
        let start = output.len();
        self.write_unmarked_text(output);
        if self.style != TextStyle::default() {
            let text = output.split_off(start);
            output.push_str(&mark_runs(&text, &[], self.style));
        }
    }

    /// Like [`Self::write_display_text`], without the marks.
    pub fn write_unmarked_text(&self, output: &mut String) {
        match (&self.value, &self.format) {
            (CellValue::Number(number), CellFormat::Code(format)) => format.write_number(*number, output),
            (CellValue::Number(_), CellFormat::Stored(text)) => output.push_str(text),
            (CellValue::Text(text), CellFormat::Code(format)) => format.write_text(text, output),
            (value, _) => value.write_unformatted(output),
        }
    }
}

impl CellValue {
    pub fn write_unformatted(&self, output: &mut String) {
        match self {
            Self::Number(number) => write_general(*number, output),
            Self::Text(text) | Self::Error(text) | Self::Formula(text) => output.push_str(text),
            Self::Boolean(flag) => output.push_str(if *flag { "TRUE" } else { "FALSE" }),
            Self::DateTime(datetime) => write_datetime(*datetime, output),
            Self::Duration(duration) => write_duration(*duration, output),
        }
    }

    pub(super) fn is_blank(&self) -> bool {
        matches!(self, Self::Text(text) if text.trim_start().is_empty())
    }

    /// Parses an ISO 8601 date, date-time, time or duration, and rounds it to seconds.
    pub(super) fn parse_iso(text: &str) -> Option<Self> {
        let text = text.trim_end_matches('Z');
        if let Ok(datetime) = text.parse::<DateTime>() {
            return datetime.round(jiff::Unit::Second).ok().map(Self::DateTime);
        }
        let duration = match text.parse::<jiff::Span>() {
            Ok(span) => span.to_duration(jiff::SpanRelativeTo::days_are_24_hours()).ok()?,
            Err(_) => text.parse::<Time>().ok()?.duration_since(Time::midnight()),
        };
        duration.round(jiff::Unit::Second).ok().map(Self::Duration)
    }
}

fn write_datetime(datetime: DateTime, output: &mut String) {
    let _ = write!(output, "{}", datetime.date());
    if datetime.time() != Time::midnight() {
        output.push(' ');
        write_duration(datetime.time().duration_since(Time::midnight()), output);
    }
}

fn write_duration(duration: SignedDuration, output: &mut String) {
    let sign = if duration.is_negative() { "-" } else { "" };
    let seconds = duration.as_secs().unsigned_abs();
    let _ = write!(output, "{sign}{:02}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60);
    if duration.subsec_millis() != 0 {
        let _ = write!(output, ".{:03}", duration.subsec_millis().abs());
    }
}
