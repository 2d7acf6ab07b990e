//! Parses the times that logs write.

use jiff::Timestamp;
use jiff::civil::{Date, DateTime, Time};
use jiff::tz::Offset;

const MONTH_NAMES: [&[u8]; 12] =
    [b"Jan", b"Feb", b"Mar", b"Apr", b"May", b"Jun", b"Jul", b"Aug", b"Sep", b"Oct", b"Nov", b"Dec"];
const WEEKDAY_NAMES: [&[u8]; 7] = [b"Mon", b"Tue", b"Wed", b"Thu", b"Fri", b"Sat", b"Sun"];
/// Stands in for a missing year, so that 29 February is valid.
const LEAP_YEAR: i32 = 2000;

/// A time as it is written.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct LogTime {
    pub civil: DateTime,
    pub offset: Option<Offset>,
    pub has_year: bool,
}

/// A field that is one time, which can be an epoch in seconds, or in milli-, micro- or nanoseconds.
pub(super) fn parse_time_value(text: &str) -> Option<LogTime> {
    match parse_time_prefix(text.trim_start_matches('[')) {
        Some((time, _)) => Some(time),
        None => parse_epoch(text),
    }
}

/// The time at the start of `text`, and the text after it.
pub(super) fn parse_time_prefix(text: &str) -> Option<(LogTime, &str)> {
    let mut cursor = Cursor(text.as_bytes());
    let (mut year, month, day) = cursor.read_date()?;
    cursor.read_separator(b" T:\t_")?;
    let time = cursor.read_time_of_day()?;
    if year.is_none() {
        year = cursor.attempt(Cursor::read_spaced_year);
    }
    let offset = cursor.attempt(Cursor::read_offset);
    let date = Date::new(year.unwrap_or(LEAP_YEAR) as i16, month as i8, day as i8).ok()?;
    let time = LogTime { civil: DateTime::from_parts(date, time), offset, has_year: year.is_some() };
    Some((time, &text[text.len() - cursor.0.len()..]))
}

fn parse_epoch(text: &str) -> Option<LogTime> {
    let (whole, fraction) = text.split_once('.').unwrap_or((text, "0"));
    let unit_nanoseconds: i128 = match whole.len() {
        10 => 1_000_000_000,
        13 => 1_000_000,
        16 => 1_000,
        19 => 1,
        _ => return None,
    };
    let fraction_nanoseconds = i128::from(Cursor(fraction.as_bytes()).read_fraction()?) * unit_nanoseconds;
    let nanoseconds = i128::from(whole.parse::<u64>().ok()?) * unit_nanoseconds + fraction_nanoseconds / 1_000_000_000;
    let civil = Offset::UTC.to_datetime(Timestamp::from_nanosecond(nanoseconds).ok()?);
    Some(LogTime { civil, offset: Some(Offset::UTC), has_year: true })
}

#[derive(Clone, Copy)]
struct Cursor<'a>(&'a [u8]);

impl Cursor<'_> {
    /// Advances only if `read` succeeds.
    fn attempt<T>(&mut self, read: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        let mut copy = *self;
        let value = read(&mut copy)?;
        *self = copy;
        Some(value)
    }

    fn read_separator(&mut self, allowed: &[u8]) -> Option<u8> {
        let (&first, rest) = self.0.split_first().filter(|(first, _)| allowed.iter().any(|byte| byte == *first))?;
        self.0 = rest;
        Some(first)
    }

    fn read_number(&mut self, min_digits: usize, max_digits: usize) -> Option<i32> {
        let length = self.0.iter().take(max_digits).take_while(|byte| byte.is_ascii_digit()).count();
        if length < min_digits {
            return None;
        }
        let digits = self.0.split_off(..length)?;
        Some(digits.iter().fold(0, |number, digit| number * 10 + i32::from(digit - b'0')))
    }

    /// The position of the next three letters in `names`, counted from 1.
    fn read_name(&mut self, names: &[&[u8]]) -> Option<i32> {
        let (letters, rest) = self.0.split_at_checked(3)?;
        let index = names.iter().position(|name| *name == letters)?;
        self.0 = rest;
        Some(index as i32 + 1)
    }

    /// `2026-03-03`, `03/Mar/2026` or `Mar  3`, as the year, month and day.
    fn read_date(&mut self) -> Option<(Option<i32>, i32, i32)> {
        if let Some(year) = self.read_number(4, 4) {
            self.read_separator(b"-/.")?;
            let month = self.read_number(1, 2)?;
            self.read_separator(b"-/.")?;
            return Some((Some(year), month, self.read_number(1, 2)?));
        }
        if !self.0.first()?.is_ascii_digit() && self.read_name(&WEEKDAY_NAMES).is_some() {
            self.read_separator(b",");
            self.read_separator(b" ")?;
        }
        if let Some(day) = self.read_number(1, 2) {
            self.read_separator(b"-/ ")?;
            let month = self.read_name(&MONTH_NAMES)?;
            self.read_separator(b"-/ ")?;
            return Some((Some(self.read_number(4, 4)?), month, day));
        }
        let month = self.read_name(&MONTH_NAMES)?;
        self.read_separator(b" ")?;
        self.read_separator(b" ");
        let day = self.read_number(1, 2)?;
        self.read_separator(b",");
        Some((self.attempt(Self::read_spaced_year), month, day))
    }

    fn read_spaced_year(&mut self) -> Option<i32> {
        self.read_separator(b" ")?;
        let year = self.read_number(4, 4).filter(|year| (1970..2200).contains(year))?;
        matches!(self.0, [] | [b' ' | b']', ..]).then_some(year)
    }

    fn read_time_of_day(&mut self) -> Option<Time> {
        let mut hour = self.read_number(1, 2)?;
        self.read_separator(b":")?;
        let minute = self.read_number(2, 2)?;
        self.read_separator(b":")?;
        // A leap second is the last second of its minute.
        let second = self.read_number(2, 2).filter(|second| *second <= 60)?.min(59);
        let nanosecond = self.attempt(|cursor| cursor.read_separator(b".,:").and_then(|_| cursor.read_fraction()));
        if let [b' ', half @ (b'A' | b'P'), b'M', rest @ ..] = self.0
            && !rest.first().is_some_and(u8::is_ascii_alphanumeric)
        {
            hour = hour % 12 + if *half == b'P' { 12 } else { 0 };
            self.0 = rest;
        }
        Time::new(hour as i8, minute as i8, second as i8, nanosecond.unwrap_or(0)).ok()
    }

    /// The digits after a decimal point, in nanoseconds.
    fn read_fraction(&mut self) -> Option<i32> {
        let initial_length = self.0.len();
        let number = self.read_number(1, 9)?;
        let nanoseconds = number * 10_i32.pow(9 - (initial_length - self.0.len()) as u32);
        while self.read_number(1, 1).is_some() {}
        Some(nanoseconds)
    }

    fn read_offset(&mut self) -> Option<Offset> {
        if self.read_separator(b"Z").is_some() {
            return Some(Offset::UTC);
        }
        self.read_separator(b" ");
        let is_utc = self.read_name(&[b"UTC", b"GMT"]).is_some();
        let Some(sign) = self.read_separator(b"+-") else {
            return (is_utc && !self.0.first().is_some_and(u8::is_ascii_alphanumeric)).then_some(Offset::UTC);
        };
        let hours = self.read_number(2, 2)?;
        let minutes = self.attempt(|cursor| {
            cursor.read_separator(b":");
            cursor.read_number(2, 2)
        });
        let seconds = hours * 3600 + minutes.unwrap_or(0) * 60;
        Offset::from_seconds(if sign == b'-' { -seconds } else { seconds }).ok()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn parses_usual_spellings() {
        let cases = [
            ("2026-03-04T10:20:30Z", "2026-03-04T10:20:30", Some(0)),
            ("2026-03-04 10:20:30,25 +05:30", "2026-03-04T10:20:30.25", Some(19_800)),
            ("2026/03/04 10:20:30", "2026-03-04T10:20:30", None),
            ("2026-03-04 10:20:30 UTC", "2026-03-04T10:20:30", Some(0)),
            ("04/Mar/2026:10:20:30 -0700", "2026-03-04T10:20:30", Some(-25_200)),
            ("04-Mar-2026 10:20:30.123", "2026-03-04T10:20:30.123", None),
            ("Wed Mar 04 10:20:30.000001 2026", "2026-03-04T10:20:30.000001", None),
            ("Mar 4, 2026 1:20:30 PM", "2026-03-04T13:20:30", None),
            ("1772532000.5", "2026-03-03T10:00:00.5", Some(0)),
            ("1772532000123", "2026-03-03T10:00:00.123", Some(0)),
        ];
        for (text, civil, offset) in cases {
            let time = parse_time_value(text).unwrap();
            assert_eq!((time.civil.to_string().as_str(), time.offset.map(Offset::seconds)), (civil, offset), "{text}");
        }
        assert!(!parse_time_value("Feb 29 10:20:30").unwrap().has_year);
        for text in ["2026-02-30 10:20:30", "2026-03-04", "10:20:30", "12345", "03/04/2026 10:20:30"] {
            assert_eq!(parse_time_value(text), None, "{text}");
        }
    }
}
