//! Checks against published schemas and databases. `LOOKOUT_TEST_DATA` names the directory that holds them.

use harness::client::STATELESS;

use crate::contract::{build_sample_arguments, create_sample_context};
use crate::protocol::REVISIONS;
use crate::support::*;

fn read_json(path: &str) -> Value {
    std::fs::read_to_string(get_reference_data_path(path)).unwrap().parse().unwrap()
}

#[test]
#[ignore = "needs LOOKOUT_TEST_DATA"]
fn replies_match_published_schemas() {
    let (context, site) = create_sample_context();
    context.write("dot.png", read_fixture("dot.png"));
    for revision in REVISIONS {
        let published = read_json(&format!("mcp-schemas/{revision}.json"));
        let validator = |name: &str| {
            let mut schema = published.clone();
            schema["$ref"] =
                format!("#/{}/{name}", if schema["$defs"].is_null() { "definitions" } else { "$defs" }).into();
            jsonschema::validator_for(&schema).unwrap()
        };
        let (message, call) = (validator("JSONRPCMessage"), validator("CallToolResult"));
        let check = |reply: &Value, result: &jsonschema::Validator| {
            message
                .validate(reply)
                .and(result.validate(&reply["result"]))
                .unwrap_or_else(|error| panic!("{revision}: {error}"));
            assert!(!result.is_valid(&json!({})));
        };
        let mut client = Client::spawn(&mut context.build_command(&[".", "--allow-private", &site.host()]));
        check(
            &client.start_session(revision),
            &validator(if revision == STATELESS { "DiscoverResult" } else { "InitializeResult" }),
        );
        check(&client.request("tools/list", json!({})), &validator("ListToolsResult"));
        let mut server = Server::from_client(client);
        for tool in collect_strings(&server.tools.clone().into(), "name") {
            let reply = server.client.call(&tool, build_sample_arguments(&tool, &site));
            check(&reply, &call);
            server.validate_reply(&tool, reply).unwrap();
        }
        for paths in [&["dot.png"][..], &["absent"], &["notes.txt", "absent"]] {
            check(&server.client.call("read_file", json!({"paths": paths})), &call);
        }
        assert!(message.is_valid(&server.client.call("unknown", json!({}))));
    }
}

fn start_server_with_database(context: &TestContext, path: &str) -> Server {
    context.start_server_with(&["--geoip-db", get_reference_data_path(path).to_str().unwrap()])
}

#[test]
#[ignore = "needs LOOKOUT_TEST_DATA"]
fn maxmind_test_databases() {
    let fields = [
        ("country_code", "/country/iso_code"),
        ("country", "/country/names/en"),
        ("region", "/subdivisions/0/names/en"),
        ("city", "/city/names/en"),
        ("time_zone", "/location/time_zone"),
        ("asn", "/autonomous_system_number"),
        ("asn", "/traits/autonomous_system_number"),
        ("organization", "/autonomous_system_organization"),
        ("organization", "/traits/autonomous_system_organization"),
        ("isp", "/isp"),
        ("isp", "/traits/isp"),
        ("is_vpn", "/is_anonymous_vpn"),
        ("is_tor", "/is_tor_exit_node"),
        ("is_hosting", "/is_hosting_provider"),
    ];
    let with_city = [
        ("latitude", "/location/latitude"),
        ("longitude", "/location/longitude"),
        ("accuracy_km", "/location/accuracy_radius"),
    ];
    let context = TestContext::new();
    for name in [
        "GeoIP2-City",
        "GeoLite2-City",
        "GeoIP2-Country",
        "GeoLite2-Country",
        "GeoLite2-ASN",
        "GeoIP2-ISP",
        "GeoIP2-Enterprise",
        "GeoIP2-Anonymous-IP",
    ] {
        let mut server = start_server_with_database(&context, &format!("maxmind-test/test-data/{name}-Test.mmdb"));
        let source = read_json(&format!("maxmind-test/source-data/{name}-Test.json"));
        let records = source.as_array().unwrap().iter().flat_map(|entry| entry.as_object().unwrap());
        let records: Vec<(ipnet::IpNet, &Value)> =
            records.map(|(network, record)| (network.parse().unwrap(), record)).collect();
        let mut compared = 0;
        for (network, _) in &records {
            // A later entry overrides an earlier one.
            let (_, record) = records.iter().rfind(|(other, _)| other.contains(&network.addr())).unwrap();
            let address = network.addr().to_string();
            // The source writes some IPv4 networks as `::a.b.c.d`.
            let address = address
                .parse::<std::net::Ipv6Addr>()
                .ok()
                .and_then(|v6| v6.to_ipv4())
                .map_or(address, |v4| v4.to_string());
            let found = server.call_single_item("lookup_ip", json!({"ip": address}));
            let located = if record["city"].is_null() { &[][..] } else { &with_city };
            for (field, pointer) in fields.iter().chain(located).filter(|_| found["scope"] == "public") {
                // With no country here, the whole place comes from the built-in database.
                let has_location = !pointer.starts_with("/location") || !record["country"].is_null();
                let Some(expected) = record.pointer(pointer).filter(|_| has_location) else { continue };
                let number = expected.as_f64().or_else(|| expected.as_str()?.parse().ok());
                assert!(
                    found[field] == *expected || (number.is_some() && found[field].as_f64() == number),
                    "{name} {network} {field}: {found}"
                );
                compared += 1;
            }
        }
        assert!(compared > 5, "{name}: {compared}");
    }
}

#[test]
#[ignore = "needs LOOKOUT_TEST_DATA"]
fn ipinfo_sample_databases() {
    let context = TestContext::new();
    for name in ["ip_country_asn", "ipinfo_location", "ip_geolocation", "ipinfo_lite", "ipinfo_core"] {
        let path = format!("ipinfo-samples/{name}_sample.mmdb");
        let (mut server, reader) = (
            start_server_with_database(&context, &path),
            maxminddb::Reader::open_readfile(get_reference_data_path(&path)).unwrap(),
        );
        let networks: Vec<_> = reader.networks(Default::default()).unwrap().map(Result::unwrap).collect();
        assert!(networks.len() > 10);
        for entry in networks {
            let record: Value = entry.decode().unwrap().unwrap();
            let text = |keys: &[&str]| keys.iter().find_map(|key| record[key].as_str()).filter(|text| !text.is_empty());
            let expected = json!({
                "country_code": text(&["country_code", "country"]),
                "city": text(&["city"]),
                "latitude": record["latitude"].as_f64().or(text(&["latitude", "lat"]).map(|number| number.parse().unwrap())),
                "asn": text(&["asn"]).map(|number| number[2..].parse::<u32>().unwrap()),
                "organization": text(&["as_name"]),
            });
            assert_json_includes(
                &server.call_single_item("lookup_ip", json!({"ip": entry.network().unwrap().ip()})),
                expected,
            );
        }
    }
}

#[test]
#[ignore = "needs LOOKOUT_TEST_DATA"]
fn database_errors_name_the_file() {
    let context = TestContext::new();
    for file in get_reference_data_path("maxmind-test/test-data")
        .read_dir()
        .unwrap()
        .map(|entry| entry.unwrap().file_name().into_string().unwrap())
    {
        let mut server = start_server_with_database(&context, &format!("maxmind-test/test-data/{file}"));
        if let Err(error) = server.call("lookup_ip", json!({"ips": ["1.1.1.1", "81.2.69.160", "2001:218::1"]})) {
            assert_contains(&error.text, &file);
        }
    }
}
