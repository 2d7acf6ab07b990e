//! The cell styles of an Excel workbook: fonts, and number formats, which decide whether a number is a date.

use std::collections::HashMap;
use std::rc::Rc;

use jiff::SignedDuration;

use super::cell::{Cell, CellFormat, CellValue, StoredValue};
use super::number_format::{NumberFormat, TemporalFormat, TemporalKind};
use crate::content::document::markdown::TextStyle;
use crate::content::document::serial_date::convert_serial_date;

/// Collects the style records of a workbook, in any order.
#[derive(Default)]
pub struct StyleRecords {
    /// Custom format codes, by format id.
    pub format_codes: HashMap<u32, String>,
    pub fonts: Vec<TextStyle>,
    pub cell_styles: Vec<StyleRecord>,
}

pub struct StyleRecord {
    pub format_id: u32,
    pub font_index: usize,
}

pub struct Styles {
    cell_styles: Vec<(CellFormat, TextStyle)>,
    is_1904: bool,
}

impl Styles {
    pub fn new(records: &StyleRecords, is_1904: bool) -> Self {
        let mut formats_by_id = HashMap::new();
        let mut cell_styles = Vec::new();
        for &StyleRecord { format_id: id, font_index } in &records.cell_styles {
            let format = formats_by_id.entry(id).or_insert_with(|| {
                let code = records.format_codes.get(&id).map_or(get_builtin_code(id), String::as_str);
                NumberFormat::parse(code).map_or(CellFormat::General, |format| CellFormat::Code(Rc::new(format)))
            });
            cell_styles.push((format.clone(), records.fonts.get(font_index).copied().unwrap_or_default()));
        }
        Self { cell_styles, is_1904 }
    }

    /// A number with a date or time format becomes a date or a duration. An unknown `style_index` is `General`.
    #[inline(always)]
    pub fn create_cell(&self, column_index: u32, style_index: u32, stored: StoredValue) -> Cell {
        let StoredValue { value, runs } = stored;
        let (format, style) = self.cell_styles.get(style_index as usize).cloned().unwrap_or_default();
        if let (CellValue::Number(number), CellFormat::Code(code)) = (&value, &format)
            && let Some(temporal) = code.get_temporal_format(*number)
        {
            let value = convert_serial_number(*number, temporal, self.is_1904).unwrap_or(value);
            return Cell::new(column_index, value, CellFormat::General, style);
        }
        Cell::new(column_index, value, CellFormat::from_runs(runs, style).unwrap_or(format), style)
    }
}

/// Returns `None` if `days` is outside the calendar.
fn convert_serial_number(days: f64, format: TemporalFormat, is_1904: bool) -> Option<CellValue> {
    /// A smaller number with a time format is a sum of times, and a larger one is a timestamp.
    const MAX_TIME_DAYS: f64 = 366.0;
    const MAX_SERIAL_DAYS: f64 = 3_000_000.0;
    if !(-MAX_SERIAL_DAYS..MAX_SERIAL_DAYS).contains(&days) {
        return None;
    }
    let duration = if format.has_subseconds {
        SignedDuration::from_millis((days * 86_400_000.0).round() as i64)
    } else {
        SignedDuration::from_secs((days * 86_400.0).round() as i64)
    };
    let is_duration = match format.kind {
        TemporalKind::Elapsed => true,
        TemporalKind::Time => days < MAX_TIME_DAYS,
        // Day 0 of the 1900 system is not a date.
        TemporalKind::Date => !is_1904 && (0.0..1.0).contains(&days),
    };
    if is_duration {
        return Some(CellValue::Duration(duration));
    }
    convert_serial_date(duration, is_1904).map(CellValue::DateTime)
}

/// The formats that a file need not define (ECMA-376 part 1, 18.8.30).
///
/// Dates are written in ISO order, so one code stands for the date formats of all locales. The currency formats have
/// no symbol, because theirs is that of the reader's locale.
fn get_builtin_code(format_id: u32) -> &'static str {
    match format_id {
        1 | 59 => "0",
        2 | 60 => "0.00",
        3 | 61 => "#,##0",
        4 | 62 => "#,##0.00",
        5 | 6 | 23 | 24 | 37 | 38 | 63 | 64 => "#,##0;(#,##0)",
        7 | 8 | 25 | 26 | 39 | 40 | 65 | 66 => "#,##0.00;(#,##0.00)",
        9 | 67 => "0%",
        10 | 68 => "0.00%",
        11 => "0.00E+00",
        12 | 69 => "# ?/?",
        13 | 70 => "# ??/??",
        14..=17 | 22 | 27..=31 | 36 | 50..=58 | 71..=74 | 77 | 81 => "yyyy-mm-dd",
        18..=21 | 32..=35 | 45 | 75 | 76 | 78 => "h:mm:ss",
        41 | 42 => "#,##0;(#,##0);-",
        43 | 44 => "#,##0.00;(#,##0.00);-",
        46 | 79 => "[h]:mm:ss",
        47 | 80 => "mm:ss.0",
        48 => "##0.0E+0",
        _ => "General",
    }
}
