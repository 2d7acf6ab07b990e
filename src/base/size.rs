//! Parses and formats byte counts.

use schemars::JsonSchema;
use serde::Deserialize;

use super::phrase::format_count;

/// A size argument: `1500`, `10MB` (decimal) or `1.5 GiB` (binary).
#[derive(Clone, Copy, Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(try_from = "String")]
#[schemars(with = "String")]
pub struct Size(pub u64);

impl TryFrom<String> for Size {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        parse_size(&text).map(Self).ok_or("expected bytes or a size with a unit, such as \"10MB\" or \"1.5 GiB\"")
    }
}

fn parse_size(text: &str) -> Option<u64> {
    let text = text.trim().to_ascii_lowercase();
    let (number, unit) = text.split_at(text.find(|c: char| c.is_ascii_alphabetic()).unwrap_or(text.len()));
    let number = number.trim();
    // "1,500" groups thousands; "1,5" could be a decimal comma, so it is refused.
    let grouped = number.split('.').next()?.split(',').skip(1).all(|group| group.len() == 3);
    let number: f64 = number.replace(',', "").parse().ok().filter(|number| grouped && *number >= 0.0)?;
    let unit = unit.trim_end_matches('s');
    if matches!(unit, "" | "b" | "byte") {
        return Some(number.round() as u64);
    }
    let (power, name) =
        (1..).zip(["kilobyte", "megabyte", "gigabyte", "terabyte"]).find(|(_, name)| unit.starts_with(&name[..1]))?;
    let base: f64 = match &unit[1..] {
        "ib" | "i" => 1024.0,
        "b" | "" => 1000.0,
        _ if unit == name => 1000.0,
        _ => return None,
    };
    Some((number * base.powi(power)).round() as u64)
}

/// "512 bytes", "1.5 MB".
pub fn format_size(bytes: u64) -> String {
    if bytes < 1000 {
        return format_count(bytes, "byte");
    }
    let mut value = bytes as f64 / 1000.0;
    let mut units = ["KB", "MB", "GB", "TB", "PB", "EB"].as_slice();
    while value >= 999.95 {
        value /= 1000.0;
        units = &units[1..];
    }
    format!("{} {}", format!("{value:.1}").trim_end_matches(".0"), units[0])
}

/// "512 bytes", "1500000 bytes (1.5 MB)".
pub fn format_exact_size(bytes: u64) -> String {
    if bytes < 1000 { format_size(bytes) } else { format!("{bytes} bytes ({})", format_size(bytes)) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn parses_units() {
        let valid = [("0", 0), ("10MB", 10_000_000), ("1.5 GiB", 1_610_612_736), ("2k", 2000), ("1,500 bytes", 1500)];
        for (text, bytes) in valid {
            assert_eq!(parse_size(text), Some(bytes), "{text}");
        }
        for text in ["", "big", "-1", "1,5MB", "3 miles", "1é", "nan"] {
            assert_eq!(parse_size(text), None, "{text}");
        }
    }

    #[test]
    fn rounds_up_into_the_next_unit() {
        assert_eq!(format_size(999_960), "1 MB");
        assert_eq!(format_exact_size(1536), "1536 bytes (1.5 KB)");
        assert_eq!(format_size(u64::MAX), "18.4 EB");
    }
}
