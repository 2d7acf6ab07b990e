//! Converts between country codes and names, for databases that hold only codes and callers who send only names.

use std::sync::LazyLock;

use super::error::GeoIpError;
use crate::base::nearest::find_nearest;
use crate::content::fold;

/// One line for each country, sorted by code: its ISO 3166 code, its name, and its aliases.
const TABLE: &str = include_str!("../../data/countries.tsv");

/// Pairs of a code and a name, sorted by code.
static NAMES: LazyLock<Vec<(&str, &str)>> =
    LazyLock::new(|| TABLE.lines().filter_map(|line| Some((line.get(..2)?, line.split('\t').nth(1)?))).collect());

pub fn find_name(code: &str) -> Option<&'static str> {
    let index = NAMES.binary_search_by_key(&code, |(code, _)| code).ok()?;
    Some(NAMES[index].1)
}

/// `input` is a code, a name or an alias, in any letter case.
pub fn find_code(input: &str) -> Result<&'static str, GeoIpError> {
    let requested = normalize_name(input);
    if let Some(line) = TABLE.lines().find(|line| line.split('\t').any(|name| normalize_name(name) == requested)) {
        return Ok(&line[..2]);
    }
    let nearest_name = find_nearest(input, NAMES.iter().map(|&(_, name)| name)).unwrap_or_default();
    Err(GeoIpError::UnknownCountry { input: input.into(), nearest_name })
}

fn normalize_name(name: &str) -> String {
    fold::normalize_words(name.trim()).to_lowercase().trim_start_matches("the ").replace('.', "")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_code_by_code_or_name() {
        for input in ["nl", "Netherlands", " The Netherlands "] {
            assert_eq!(find_code(input).unwrap(), "NL", "{input}");
        }
        assert_eq!((find_name("DE"), find_name("ZZ")), (Some("Germany"), None));
    }

    #[test]
    fn unknown_country_has_nearest_name() {
        assert!(matches!(find_code("Germny"), Err(GeoIpError::UnknownCountry { nearest_name: "Germany", .. })));
    }
}
