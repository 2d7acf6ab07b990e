//! Times: epoch seconds, their RFC 3339 form, and time arguments.

use std::time::{SystemTime, UNIX_EPOCH};

use jiff::tz::TimeZone;
use jiff::{Span, Timestamp, ZonedDateTime, civil};
use schemars::JsonSchema;
use serde::Deserialize;

/// Whole seconds, rounded down.
pub fn to_epoch_seconds(time: SystemTime) -> i64 {
    match time.duration_since(UNIX_EPOCH) {
        Ok(after) => after.as_secs() as i64,
        Err(before) => -(before.duration().as_secs_f64().ceil() as i64),
    }
}

pub fn get_epoch_seconds() -> i64 {
    to_epoch_seconds(SystemTime::now())
}

/// RFC 3339 in the machine's zone.
pub fn format_iso(epoch: i64) -> String {
    let time = Timestamp::from_second(epoch).unwrap_or(if epoch < 0 { Timestamp::MIN } else { Timestamp::MAX });
    format!("{:.0}", time.display_with_offset(TimeZone::system().to_offset(time)))
}

/// The date part of a result of [`format_iso`].
pub fn get_date_part(iso: &str) -> &str {
    iso.split('T').next().unwrap_or(iso)
}

/// A time argument, in epoch seconds. A date means its first second in the machine's zone.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(try_from = "String")]
#[schemars(with = "String")]
pub struct Time(pub i64);

impl TryFrom<String> for Time {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        parse_time(&text, &ZonedDateTime::now()).map(Self).ok_or(
            "expected a date such as \"2026-02-19\", a time such as \"2026-02-19T14:30\", \"today\", \"yesterday\" or \"7d\"",
        )
    }
}

fn parse_time(text: &str, now: &ZonedDateTime) -> Option<i64> {
    let text = text.trim();
    let to_local = |time: civil::DateTime| time.to_zoned_datetime(now.time_zone().clone()).ok();
    let time = match text.to_ascii_lowercase().as_str() {
        "now" => now.clone(),
        "today" => now.start_of_day().ok()?,
        "yesterday" => now.yesterday().ok()?.start_of_day().ok()?,
        // Four and eight digits are a year and a date far more often than a time in 1970.
        _ if text.len() == 4 && text.parse::<u16>().is_ok() => to_local(format!("{text}-01-01").parse().ok()?)?,
        _ if let Ok(time) = text.parse::<Timestamp>() => return Some(time.as_second()),
        _ if let Ok(time) = text.replace('/', "-").parse() => to_local(time)?,
        _ if let Ok(month) = format!("{text}-01").parse()
            && text.contains('-') =>
        {
            to_local(month)?
        }
        _ if let Ok(seconds) = text.parse::<f64>() => {
            return (seconds.abs() < 1e11).then_some(seconds.floor() as i64);
        }
        lower => now.checked_sub(lower.parse::<Span>().ok()?.abs()).ok()?,
    };
    Some(time.timestamp().as_second())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn parses_forms_in_local_zone() {
        let now: ZonedDateTime = "2026-02-20T10:00:00+01:00[+01:00]".parse().unwrap();
        let midnight = 1_771_542_000;
        let valid = [
            ("Today", midnight),
            ("yesterday", midnight - 86_400),
            ("2026-02-20", midnight),
            ("2026/02/20", midnight),
            ("20260220", midnight),
            ("2026-02", midnight - 19 * 86_400),
            ("2026", midnight - 50 * 86_400),
            ("2026-02-20 00:30", midnight + 1800),
            ("2026-02-19T23:42:54Z", 1_771_544_574),
            ("1771544574", 1_771_544_574),
            ("7d", midnight + 36_000 - 7 * 86_400),
            ("36h", midnight + 36_000 - 36 * 3600),
            ("2 weeks ago", midnight + 36_000 - 14 * 86_400),
        ];
        for (text, epoch) in valid {
            assert_eq!(parse_time(text, &now), Some(epoch), "{text}");
        }
        for text in ["01/02/2026", "soon", "2026-13-01", "1771544574000", "nan"] {
            assert_eq!(parse_time(text, &now), None, "{text}");
        }
    }
}
