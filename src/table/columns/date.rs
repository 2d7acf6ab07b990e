//! Dates and timestamps as people write them.

use jiff::civil::{Date, DateTime, Time};
use jiff::tz::Offset;

use super::cursor::Cursor;

/// Longer text is not a date.
const MAX_DATE_BYTES: usize = 64;
/// As in POSIX, a two-digit year from this one on is in the 20th century.
const PIVOT_YEAR: i32 = 69;
#[rustfmt::skip]
const MONTHS: [&str; 12] = [
    "january", "february", "march", "april", "may", "june", "july", "august", "september", "october", "november",
    "december",
];
const WEEKDAYS: [&str; 7] = ["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"];
/// Zone names and their offsets in hours. Names with several meanings, such as CST and IST, are left out.
#[rustfmt::skip]
const ZONES: [(&str, i32); 13] = [
    ("Z", 0), ("UTC", 0), ("GMT", 0), ("CET", 1), ("CEST", 2), ("JST", 9), ("EST", -5), ("EDT", -4), ("CDT", -5),
    ("MST", -7), ("MDT", -6), ("PST", -8), ("PDT", -7),
];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum DateOrder {
    DayFirst,
    MonthFirst,
    YearFirst,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ParsedDate {
    /// The date under each [`DateOrder`]. At least one is present.
    dates: [Option<Date>; 3],
    time: Option<Time>,
    offset: Option<Offset>,
}

impl DateOrder {
    pub const ALL: [Self; 3] = [Self::DayFirst, Self::MonthFirst, Self::YearFirst];
}

impl ParsedDate {
    /// In UTC if the text has a zone.
    pub fn get(&self, order: DateOrder) -> Option<DateTime> {
        let local = self.get_local_date(order)?.to_datetime(self.time.unwrap_or(Time::midnight()));
        match self.offset {
            None | Some(Offset::UTC) => Some(local),
            Some(offset) => Some(Offset::UTC.to_datetime(offset.to_timestamp(local).ok()?)),
        }
    }

    pub fn get_local_date(&self, order: DateOrder) -> Option<Date> {
        self.dates[order as usize]
    }

    pub fn has_time(&self) -> bool {
        self.time.is_some()
    }

    /// Whether [`Self::get`] differs from the time as it is written.
    pub fn has_offset(&self) -> bool {
        self.offset.is_some_and(|offset| offset != Offset::UTC)
    }
}

/// Parses trimmed text that has a day, a month and a year, and optionally a time and a zone.
pub fn parse_date(text: &str) -> Option<ParsedDate> {
    if text.len() > MAX_DATE_BYTES {
        return None;
    }
    let mut cursor = Cursor::new(text);
    if cursor.attempt(|cursor| read_name(cursor, &WEEKDAYS)).is_some() {
        cursor.skip_any(b"., ");
    }
    let dates = cursor.attempt(read_numeric_date).or_else(|| Some([Some(read_named_date(&mut cursor)?); 3]))?;
    let mut parsed = ParsedDate { dates, time: None, offset: None };
    if !cursor.is_at_end() {
        if !cursor.skip_any(b"T:, ") {
            return None;
        }
        parsed.time = Some(read_time(&mut cursor)?);
        cursor.skip_any(b" ");
    }
    if !cursor.is_at_end() {
        parsed.offset = Some(read_offset(&mut cursor)?);
    }
    let is_in_range = |order| parsed.get_local_date(order).is_none() || parsed.get(order).is_some();
    let is_valid = dates != [None; 3] && (!parsed.has_offset() || DateOrder::ALL.into_iter().all(is_in_range));
    (is_valid && cursor.is_at_end()).then_some(parsed)
}

/// The fast path for `2024-03-05 10:00:00`, with `T`, a fraction or `Z`. `None` leaves the text to the full parser.
#[inline]
pub fn parse_plain_timestamp(text: &str) -> Option<DateTime> {
    let (head, tail) = text.split_at_checked(19)?;
    let bytes = head.as_bytes();
    if [bytes[4], bytes[7], bytes[13], bytes[16]] != *b"--::" || !matches!(bytes[10], b'T' | b' ') {
        return None;
    }
    let read_pair = |index: usize| {
        let [tens, ones] = [bytes[index], bytes[index + 1]].map(|byte| byte.wrapping_sub(b'0'));
        (tens < 10 && ones < 10).then(|| (tens * 10 + ones) as i8)
    };
    let mut cursor = Cursor::new(tail.strip_suffix('Z').unwrap_or(tail));
    let nanosecond = read_nanosecond(&mut cursor).filter(|_| cursor.is_at_end())?;
    let year = i16::from(read_pair(0)?) * 100 + i16::from(read_pair(2)?);
    DateTime::new(year, read_pair(5)?, read_pair(8)?, read_pair(11)?, read_pair(14)?, read_pair(17)?, nanosecond).ok()
}

fn read_numeric_date(cursor: &mut Cursor) -> Option<[Option<Date>; 3]> {
    let (first, first_length) = cursor.read_digits(4)?;
    let separator = cursor.read_one_of(b"-/.")?;
    let (second, second_length) = cursor.read_digits(2)?;
    cursor.read_one_of(&[separator])?;
    let (third, third_length) = cursor.read_digits(4)?;
    if first_length == 4 && third_length <= 2 {
        return Some([build_date(first, second, third); 3]);
    }
    let has_two_digit_parts = [first_length, second_length, third_length] == [2; 3];
    // `1.2.10` is a version number.
    if first_length > 2 || (separator == b'.' && third_length == 2 && !has_two_digit_parts) {
        return None;
    }
    let year = expand_year(third, third_length)?;
    let day_first = build_date(year, second, first);
    let month_first = build_date(year, first, second);
    // A two-digit year comes first only with hyphens.
    let may_be_year_first = separator == b'-' && has_two_digit_parts;
    let year_first = if may_be_year_first { build_date(expand_year(first, 2)?, second, third) } else { None };
    Some([day_first, month_first, year_first])
}

/// `5 March 2024`, `05-Mar-24`, `05MAR2024`, `Mar 5th, 2024` or `2024-Mar-05`.
fn read_named_date(cursor: &mut Cursor) -> Option<Date> {
    let leading_number = read_date_number(cursor);
    cursor.skip_any(b" -/.");
    let month = read_name(cursor, &MONTHS)? as i32 + 1;
    cursor.skip_any(b" -/.,");
    let (first, first_length) = leading_number.or_else(|| read_date_number(cursor))?;
    cursor.skip_any(b" -/,");
    let (last, last_length) = cursor.read_digits(4)?;
    if first_length == 4 {
        return build_date(first, month, last);
    }
    build_date(expand_year(last, last_length)?, month, first)
}

/// Digits and an optional ordinal suffix.
fn read_date_number(cursor: &mut Cursor) -> Option<(i32, usize)> {
    let number = cursor.read_digits(4)?;
    let _ = ["st", "nd", "rd", "th"].iter().any(|suffix| cursor.skip_word(suffix));
    Some(number)
}

/// The index of the name that the next word spells or abbreviates.
fn read_name(cursor: &mut Cursor, names: &[&str]) -> Option<usize> {
    let word = cursor.read_word();
    if word.len() < 3 {
        return None;
    }
    names
        .iter()
        .position(|name| name.as_bytes().get(..word.len()).is_some_and(|start| start.eq_ignore_ascii_case(word)))
}

fn expand_year(year: i32, digit_count: usize) -> Option<i32> {
    match digit_count {
        2 if year >= PIVOT_YEAR => Some(1900 + year),
        2 => Some(2000 + year),
        4 => Some(year),
        _ => None,
    }
}

fn build_date(year: i32, month: i32, day: i32) -> Option<Date> {
    // The range test avoids building an error for the order that a cell rules out.
    if month > 12 {
        return None;
    }
    Date::new(year as i16, month as i8, day.try_into().ok()?).ok()
}

fn read_time(cursor: &mut Cursor) -> Option<Time> {
    let (mut hour, _) = cursor.read_digits(2)?;
    let minute = read_time_part(cursor)?;
    let second = cursor.attempt(read_time_part).unwrap_or(0);
    let nanosecond = read_nanosecond(cursor)?;
    cursor.skip_any(" \u{202f}".as_bytes());
    let is_afternoon = cursor.skip_word("pm");
    if is_afternoon || cursor.skip_word("am") {
        if hour > 12 {
            return None;
        }
        hour = hour % 12 + if is_afternoon { 12 } else { 0 };
    }
    Time::new(hour as i8, minute as i8, second as i8, nanosecond).ok()
}

/// The optional fraction of a second.
#[inline]
fn read_nanosecond(cursor: &mut Cursor) -> Option<i32> {
    if cursor.read_one_of(b".,").is_none() {
        return Some(0);
    }
    let (fraction, digit_count) = cursor.read_digits(9)?;
    Some(fraction * 10_i32.pow(9 - digit_count as u32))
}

fn read_time_part(cursor: &mut Cursor) -> Option<i32> {
    cursor.read_one_of(b":")?;
    let (value, digit_count) = cursor.read_digits(2)?;
    (digit_count == 2).then_some(value)
}

/// `Z`, `EST`, `+02`, `+0530`, `-05:00`, `GMT+2` or `+0000 UTC`.
fn read_offset(cursor: &mut Cursor) -> Option<Offset> {
    let named_hours = ZONES.iter().find(|(name, _)| cursor.skip_word(name)).map(|&(_, hours)| hours);
    if named_hours.is_some_and(|hours| hours != 0 || cursor.is_at_end()) {
        return Offset::from_seconds(named_hours? * 3600).ok();
    }
    let sign = if cursor.read_one_of(b"+-")? == b'-' { -1 } else { 1 };
    let (hours, minutes) = match cursor.read_digits(4)? {
        (digits, 4) => (digits / 100, digits % 100),
        (hours, _) => (hours, cursor.attempt(read_time_part).unwrap_or(0)),
    };
    cursor.skip_any(b" ");
    cursor.read_word();
    Offset::from_seconds(sign * (hours * 3600 + minutes * 60)).ok().filter(|_| minutes < 60)
}
