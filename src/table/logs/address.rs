//! Finds the addresses in one line of a log.

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};
use std::ops::Range;

use memchr::memchr2;

/// How far before a dotted quad a label such as `version` is looked for.
const MAX_LABEL_DISTANCE_BYTES: usize = 40;
/// The longest IPv6 address, with a service name.
const MAX_ENDPOINT_BYTES: usize = 64;

/// An address by itself, with no port.
#[inline]
pub(super) fn parse_ip(text: &str) -> Option<IpAddr> {
    match parse_ipv4(text) {
        Some(address) => Some(address.into()),
        None => Some(text.parse::<Ipv6Addr>().ok()?.to_canonical()),
    }
}

/// Accepts what `Ipv4Addr::from_str` accepts. It runs for every line of an access log, and is faster.
fn parse_ipv4(text: &str) -> Option<Ipv4Addr> {
    let (mut rest, mut bits) = (text.as_bytes(), 0);
    for octet_index in 0..4 {
        if octet_index > 0 {
            rest = rest.strip_prefix(b".")?;
        }
        let digits;
        (digits, rest) = match *rest {
            [a @ b'1'..=b'2', b @ b'0'..=b'9', c @ b'0'..=b'9', ref tail @ ..] => ([a, b, c], tail),
            [b @ b'1'..=b'9', c @ b'0'..=b'9', ref tail @ ..] => ([b'0', b, c], tail),
            [c @ b'0'..=b'9', ref tail @ ..] => ([b'0', b'0', c], tail),
            _ => return None,
        };
        let octet = digits.iter().fold(0, |octet, digit| octet * 10 + u32::from(digit - b'0'));
        bits = bits << 8 | u32::from(u8::try_from(octet).ok()?);
    }
    rest.is_empty().then(|| Ipv4Addr::from_bits(bits))
}

/// An address, with or without a port, brackets or a zone.
#[inline]
pub(super) fn parse_endpoint(text: &str) -> Option<IpAddr> {
    parse_ip(text).or_else(|| match text.strip_prefix('[') {
        Some(bracketed) => parse_ip(bracketed.split([']', '%']).next()?),
        None => parse_ip(text.rsplit_once([':', '%', '#'])?.0),
    })
}

fn is_word_byte(byte: &u8) -> bool {
    byte.is_ascii_alphanumeric() || *byte == b'_'
}

/// Visits each address in `line` with its byte range. A candidate is a run of hex digits, dots and colons.
pub fn find_addresses(line: &str, mut visit: impl FnMut(IpAddr, Range<usize>)) {
    let line = line.as_bytes();
    let is_run_byte = |byte: &&u8| byte.is_ascii_hexdigit() || matches!(byte, b'.' | b':');
    let mut end = 0;
    while let Some(separator) = memchr2(b'.', b':', &line[end..]).map(|separator| end + separator) {
        let start = separator - line[end..separator].iter().rev().take_while(is_run_byte).count();
        end = separator + line[separator..].iter().take_while(is_run_byte).count();
        match parse_ipv6_run(line, start, end) {
            Some((address, range)) => visit(address.to_canonical(), range),
            None if end - start >= "1.1.1.1".len() => find_ipv4_addresses(line, start, end, &mut visit),
            None => {}
        }
    }
}

fn parse_ipv6_run(line: &[u8], start: usize, end: usize) -> Option<(Ipv6Addr, Range<usize>)> {
    if line.get(end).is_some_and(is_word_byte) {
        return None;
    }
    let mut run = str::from_utf8(&line[start..end]).ok()?;
    // In `src:2001:db8::1` the run begins inside the label.
    if line[..start].last().is_some_and(is_word_byte) || (run.starts_with(':') && !run.starts_with("::")) {
        run = run.split_once(':')?.1;
    }
    run = run.trim_start_matches('.');
    let address_start = end - run.len();
    run = run.trim_end_matches('.');
    if !run.ends_with("::") {
        run = run.strip_suffix(':').unwrap_or(run);
    }
    // Times, MAC addresses and `a::b` have short first groups; real addresses have four digits there.
    let first_group = run.split(':').next()?;
    let is_plausible = run == "::1"
        || run.to_ascii_lowercase().starts_with("::ffff:")
        || run.starts_with("64:ff9b:")
        || run.starts_with("0:0:0:0:")
        || (first_group.len() == 4 && run.bytes().any(|byte| byte.is_ascii_digit()));
    if !is_plausible {
        return None;
    }
    if has_dotted_port(&line[..address_start], &line[address_start..]) {
        run = run.rsplit_once('.').map_or(run, |(address, _)| address);
    }
    Some((run.parse().ok()?, address_start..address_start + run.len()))
}

fn find_ipv4_addresses(line: &[u8], mut start: usize, end: usize, visit: &mut impl FnMut(IpAddr, Range<usize>)) {
    for segment in line[start..end].split(|&byte| byte == b':') {
        let dot_count = segment.iter().take_while(|&&byte| byte == b'.').count();
        let mut text = str::from_utf8(&segment[dot_count..]).unwrap_or_default().trim_end_matches('.');
        let (before, rest) = line.split_at(start + dot_count);
        start += segment.len() + 1;
        if has_dotted_port(before, rest) {
            text = text.match_indices('.').nth(3).map_or(text, |(index, _)| &text[..index]);
        } else if matches!(&rest[text.len()..], [next, ..] | [b'.', next, ..] if is_word_byte(next)) {
            continue;
        }
        if let Ok(address) = text.parse::<Ipv4Addr>()
            && !is_version(before, &rest[text.len()..])
        {
            visit(address.into(), before.len()..before.len() + text.len());
        }
    }
}

/// Whether the word at the start of `rest` is where tcpdump or BSD's netstat writes `address.port`.
fn has_dotted_port(before: &[u8], rest: &[u8]) -> bool {
    let word_length = rest.iter().take(MAX_ENDPOINT_BYTES).take_while(|&&byte| byte != b' ').count();
    let is_netstat_line = matches!(before, [b't', b'c', b'p', b'4' | b'6', ..] | [b'u', b'd', b'p', b'4' | b'6', ..]);
    is_netstat_line || before.ends_with(b" > ") || rest[word_length..].starts_with(b" > ")
}

/// Whether the dotted quad between `before` and `after` is a version number.
fn is_version(before: &[u8], after: &[u8]) -> bool {
    let has_port = matches!(after, [b':' | b'#', digit, ..] if digit.is_ascii_digit());
    let preceding = &before[before.len().saturating_sub(MAX_LABEL_DISTANCE_BYTES)..];
    let label = preceding
        .rsplit(|byte| !byte.is_ascii_alphanumeric())
        .find(|word| !word.is_empty())
        .unwrap_or_default()
        .to_ascii_lowercase();
    match before {
        // An escaped newline or tab in JSON.
        [.., b'\\', b'n' | b't'] => false,
        [.., last] | [.., last, b'.'] if is_word_byte(last) => true,
        // `Chrome/120.0.0.0` and `lib-1.2.3.4`, but not `client/192.0.2.1:1194` or Squid's `HIER_DIRECT/192.0.2.1`.
        [.., last, b'/' | b'-'] if last.is_ascii_alphabetic() => {
            !has_port
                && !matches!(&label[..], b"direct" | b"dst" | b"parent" | b"tcp" | b"udp" | b"host" | b"ip" | b"client")
        }
        _ => {
            label.ends_with(b"version")
                || matches!(&label[..], b"v" | b"ver" | b"rv" | b"build" | b"release" | b"firmware" | b"oid")
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ipv4_parser_agrees_with_the_standard_one() {
        for octet in (0..1000).map(|number| number.to_string()).chain(["", "00", "01", "1.1", "1a"].map(String::from)) {
            for text in [format!("{octet}.2.30.200"), format!("1.{octet}.3.4"), format!("1.2.3.{octet}")] {
                assert_eq!(parse_ipv4(&text), text.parse().ok(), "{text}");
            }
        }
    }

    #[test]
    fn excludes_versions_times_and_identifiers() {
        let cases = [
            ("Failed password from 203.0.113.7.", "203.0.113.7"),
            ("HIER_DIRECT/192.0.2.1 tcp/192.0.2.2 host-192.0.2.3", "192.0.2.1 192.0.2.2 192.0.2.3"),
            ("src=10.0.0.1:22 dst:10.0.0.2, 10.0.0.3-10.0.0.4", "10.0.0.1 10.0.0.2 10.0.0.3 10.0.0.4"),
            (r#"{"ip":"2001:db8::1","peer":"[::1]:80","via":"::ffff:8.8.8.8"}"#, "2001:db8::1 ::1 8.8.8.8"),
            (
                "src:2001:db8::2. fe80::1%eth0 http://1.1.1.1/x alice/192.0.2.1:1194",
                "2001:db8::2 fe80::1 1.1.1.1 192.0.2.1",
            ),
            ("Chrome/120.0.0.0 v1.2.3.4 version 2.0.0.1 rv:1.9.2.3 lib-1.2.3.4.tar.gz \"appVersion\": \"4.0.0.0\"", ""),
            ("1.3.6.1.4.1 .1.3.6.1.2 12:34:56 00:1a:2b:3c:4d:5e 00:11:22:33:44:55:66:77 std::vector Face::add ::", ""),
            ("IP 8.8.8.8.443 > 1.1.1.1.domain: ack 1.2.3.4.5", "8.8.8.8 1.1.1.1"),
            ("IP6 2001:db8::1.443 > 2001:db8::2.51000: ack", "2001:db8::1 2001:db8::2"),
            ("tcp4 0 0 10.0.0.1.52000 8.8.8.8.443 ESTABLISHED", "10.0.0.1 8.8.8.8"),
            ("999.1.1.1 01.2.3.4 1.2.3 1.2.3.4a [02/Jan/2027:10:11:12 +0000]", ""),
        ];
        for (line, expected) in cases {
            let mut addresses = Vec::new();
            find_addresses(line, |address, _| addresses.push(address));
            assert_eq!(addresses.iter().map(IpAddr::to_string).collect::<Vec<_>>().join(" "), expected, "{line}");
        }
    }
}
