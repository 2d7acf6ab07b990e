//! Selects HTTP statuses: `404`, `5xx`, or a comma-separated list of those.

use std::ops::RangeInclusive;

use schemars::JsonSchema;
use serde::Deserialize;

use super::error::GeoIpError;

#[derive(Clone, Deserialize, JsonSchema)]
#[serde(try_from = "String")]
#[schemars(with = "String")]
pub struct StatusFilter {
    pub input: String,
    ranges: Vec<RangeInclusive<u16>>,
}

impl StatusFilter {
    pub(super) fn matches(&self, status: u16) -> bool {
        self.ranges.iter().any(|range| range.contains(&status))
    }
}

impl TryFrom<String> for StatusFilter {
    type Error = GeoIpError;

    fn try_from(input: String) -> Result<Self, GeoIpError> {
        let ranges = input.split(',').map(parse_range).collect::<Option<_>>().ok_or(GeoIpError::InvalidStatus)?;
        Ok(Self { input, ranges })
    }
}

/// A trailing `x` stands for any digit. A plural such as `404s` is accepted.
fn parse_range(input: &str) -> Option<RangeInclusive<u16>> {
    let pattern = input.trim().trim_end_matches('s').to_ascii_lowercase();
    if pattern.len() != 3 || pattern.trim_end_matches('x').contains('x') {
        return None;
    }
    let start = pattern.replace('x', "0").parse().ok()?;
    let end = pattern.replace('x', "9").parse().ok()?;
    (start >= 100).then_some(start..=end)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn parses_statuses_and_classes() {
        let filter = StatusFilter::try_from("404s, 5XX,30x".to_owned()).unwrap();
        assert_eq!(filter.ranges, [404..=404, 500..=599, 300..=309]);
        for input in ["4x4", "xxx", "40", "4040", "404,"] {
            assert!(StatusFilter::try_from(input.to_owned()).is_err(), "{input}");
        }
    }
}
