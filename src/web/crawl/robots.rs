//! Parses robots.txt, with corrections where the library deviates from RFC 9309.

use std::time::Duration;

use percent_encoding::percent_decode;
use url::{Position, Url};

use crate::web::client::PRODUCT_TOKEN;

pub struct Robots {
    rules: robotxt::Robots,
    pub crawl_delay: Duration,
    pub sitemaps: Vec<Url>,
}

impl Robots {
    pub fn parse(body: &[u8]) -> Self {
        let (mut all_lines, mut without_delays) = (Vec::new(), Vec::new());
        for line in body.split(|byte| matches!(byte, b'\r' | b'\n')) {
            let Some(colon) = memchr::memchr(b':', line) else { continue };
            let (key, value) = line.split_at(colon + 1);
            let trimmed = value.split(|&byte| byte == b'#').next().unwrap_or_default().trim_ascii();
            let name = String::from_utf8_lossy(key).to_lowercase();
            let value = match () {
                // `lookout/1.0` matches the product token too.
                _ if name.contains("agent") => trimmed.split(|&byte| byte == b'/').next().unwrap_or_default().into(),
                _ if name.contains("allow") => normalize_rule(trimmed),
                _ => value.into(),
            };
            let line = [key, &value, b"\n"].concat();
            all_lines.extend(&line);
            // A record that the RFC does not define must not end a group's list of agents.
            without_delays.extend(line.iter().filter(|_| !name.contains("delay")));
        }
        let with_delays = robotxt::Robots::parse(&all_lines, PRODUCT_TOKEN);
        Self {
            rules: robotxt::Robots::parse(&without_delays, PRODUCT_TOKEN),
            crawl_delay: with_delays.crawl_delay().unwrap_or_default().min(Duration::from_secs(24 * 3600)),
            sitemaps: with_delays.sitemaps().into(),
        }
    }

    pub fn is_allowed(&self, url: &Url) -> bool {
        self.rules.is_allowed(&normalize_path(url[Position::BeforePath..Position::AfterQuery].as_bytes()))
    }
}

/// One spelling for all that percent-encode the same bytes, in which `*` and `$` are not special.
fn normalize_path(text: &[u8]) -> String {
    let encode_byte = |byte: u8| match byte.is_ascii_graphic() && !b"*$%#".contains(&byte) {
        true => char::from(byte).into(),
        false => format!("%{byte:02X}"),
    };
    percent_decode(text).map(encode_byte).collect()
}

fn normalize_rule(rule: &[u8]) -> Vec<u8> {
    let (pattern, end) = rule.strip_suffix(b"$").map_or((rule, ""), |pattern| (pattern, "$"));
    (pattern.split(|&byte| byte == b'*').map(normalize_path).collect::<Vec<_>>().join("*") + end).into()
}
