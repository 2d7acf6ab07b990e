//! Writes small IPv4 databases in the MaxMind DB format.

use ipnet::Ipv4Net;

use super::{Value, json};

const MAP: u8 = 7;

#[derive(Clone, Copy)]
enum Branch {
    Empty,
    Node(usize),
    Data(usize),
}

/// The networks must not overlap.
pub fn build_database(kind: &str, records: &[(&str, Value)]) -> Vec<u8> {
    let (mut nodes, mut data) = (vec![[Branch::Empty; 2]], Vec::new());
    for (network, record) in records {
        let network: Ipv4Net = network.parse().unwrap();
        let bit = |depth: u8| (network.addr().to_bits() >> (31 - depth) & 1) as usize;
        let mut node = 0;
        for side in (0..network.prefix_len() - 1).map(bit) {
            node = if let Branch::Node(next) = nodes[node][side] {
                next
            } else {
                nodes[node][side] = Branch::Node(nodes.len());
                nodes.push([Branch::Empty; 2]);
                nodes.len() - 1
            };
        }
        nodes[node][bit(network.prefix_len() - 1)] = Branch::Data(data.len());
        data.extend(encode("", record));
    }
    let encode_branch = |branch: &Branch| match *branch {
        Branch::Empty => nodes.len(),
        Branch::Node(node) => node,
        Branch::Data(offset) => nodes.len() + 16 + offset,
    };
    let tree: Vec<u8> =
        nodes.iter().flatten().flat_map(|branch| (encode_branch(branch) as u32).to_be_bytes()).collect();
    let metadata = json!({
        "binary_format_major_version": 2, "binary_format_minor_version": 0, "build_epoch": 1_771_544_574,
        "database_type": kind, "description": {"en": "test"}, "ip_version": 4, "languages": ["en"],
        "node_count": nodes.len(), "record_size": 32,
    });
    [&tree[..], &[0; 16], &data, b"\xAB\xCD\xEFMaxMind.com", &encode("", &metadata)].concat()
}

/// The key decides the width of an integer.
fn encode(key: &str, value: &Value) -> Vec<u8> {
    let (kind, size, payload): (u8, usize, Vec<u8>) = match value {
        Value::String(text) => (2, text.len(), text.as_bytes().into()),
        Value::Bool(flag) => (14, usize::from(*flag), Vec::new()),
        Value::Array(items) => (11, items.len(), items.iter().flat_map(|item| encode("", item)).collect()),
        Value::Object(fields) => {
            let field = |(key, field): (&String, _)| [encode("", &key.as_str().into()), encode(key, field)].concat();
            (MAP, fields.len(), fields.iter().flat_map(field).collect())
        }
        number => match number.as_u64() {
            None => (3, 8, number.as_f64().unwrap().to_be_bytes().into()),
            Some(integer) if key == "build_epoch" => (9, 8, integer.to_be_bytes().into()),
            Some(integer) if key.ends_with("version") || key == "record_size" => {
                (5, 2, (integer as u16).to_be_bytes().into())
            }
            Some(integer) => (6, 4, (integer as u32).to_be_bytes().into()),
        },
    };
    let control = (if kind > MAP { 0 } else { kind << 5 }) | size.min(29) as u8;
    let (extended, size_extension) =
        ((kind > MAP).then(|| kind - MAP), size.checked_sub(29).map(|excess| excess as u8));
    [control].into_iter().chain(extended).chain(size_extension).chain(payload).collect()
}

/// 8.8.8.0/24 as a city in Austria, where the built-in database says United States.
pub fn build_city_database(city: &str) -> Vec<u8> {
    let record = json!({
        "city": {"names": {"de": "Anderswo", "en": city}},
        "country": {"iso_code": "AT", "names": {"en": "Austria"}},
        "location": {"latitude": 47.0707, "longitude": 15.4395, "accuracy_radius": 20, "time_zone": "Europe/Vienna"},
        "subdivisions": [{"names": {"en": "Styria"}}],
    });
    build_database("Test-City", &[("8.8.8.0/24", record)])
}

pub fn build_asn_database() -> Vec<u8> {
    let build_record =
        |asn: u32, name| json!({"autonomous_system_number": asn, "autonomous_system_organization": name});
    build_database(
        "Test-ASN",
        &[("8.8.0.0/16", build_record(64500, "Eight Networks")), ("1.1.1.0/24", build_record(64501, "One Ltd"))],
    )
}
