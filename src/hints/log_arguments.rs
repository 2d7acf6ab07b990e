//! Recovers from mistakes in the arguments of the log tools.

use std::net::IpAddr;

use super::path_arguments::exists;
use crate::tool_api::Context;

/// Moves `path` to `ips` if it is an address, no file has that name, and `ips` is not set.
pub fn move_address_to_ips(path: &mut Option<String>, ips: &mut Option<Vec<String>>, cx: &Context) {
    let is_address = |path: &mut String| path.parse::<IpAddr>().is_ok() && !exists(path, cx);
    if ips.is_none()
        && let Some(address) = path.take_if(is_address)
    {
        cx.add_note("Took path, which is an address, to mean ips.");
        *ips = Some(vec![address]);
    }
}

/// The HTTP status that a `contains` of three digits stands for. As text it would also match sizes and URLs.
pub fn parse_bare_status(contains: &str) -> Option<u16> {
    match contains.parse() {
        Ok(status @ 100..600) if contains.len() == 3 => Some(status),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn bare_status_has_three_digits_in_range() {
        assert_eq!(["404", "0404", "600", "4xx"].map(parse_bare_status), [Some(404), None, None, None]);
    }
}
