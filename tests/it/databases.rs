//! Users' GeoIP databases, and `lookout geoip update`.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use crate::support::mmdb::{build_asn_database, build_city_database, build_database};
use crate::support::*;

const SAMPLE_IP: &str = "8.8.8.8";

#[test]
fn databases_merge_by_field() {
    let context = TestContext::new();
    context.write("../geo/city.mmdb", build_city_database("Graz"));
    context.write("../home/.local/share/lookout/geoip/asn.mmdb.gz", compress_gzip(build_asn_database()));
    let result = context
        .start_server_with(&["--geoip-db", "../geo"])
        .call_complete("lookup_ip", json!({"ips": [SAMPLE_IP, "8.8.4.4"]}));
    let graz = json!({
        "city": "Graz", "region": "Styria", "country_code": "AT", "latitude": 47.0707, "accuracy_km": 20,
        "time_zone": "Europe/Vienna", "asn": 64500, "organization": "Eight Networks", "network": "8.8.8.0/24",
    });
    assert_json_includes(&result["results"], json!([graz, {"country_code": "US", "city": null, "asn": 64500}]));
    assert_json_includes(&result["sources"], json!([{"built": 1_771_544_574}, {}, {}]));
}

#[test]
fn location_comes_from_one_database() {
    let context = TestContext::new();
    context.write("country.mmdb", build_database("Country", &[("8.0.0.0/8", json!({"country": {"iso_code": "FR"}}))]));
    context.write("city.mmdb", build_city_database("Graz"));
    let look_up = |first, second| {
        context
            .start_server_with(&["--geoip-db", first, "--geoip-db", second])
            .call_single_item("lookup_ip", json!({"ip": SAMPLE_IP}))
    };
    assert_json_includes(&look_up("country.mmdb", "city.mmdb"), json!({"city": null, "country_code": "FR"}));
    assert_json_includes(&look_up("city.mmdb", "country.mmdb"), json!({"city": "Graz", "country_code": "AT"}));
}

#[test]
fn record_layouts() {
    let mut snapshot = Snapshot::new();
    let layouts = [
        (
            json!({"country_code": "AT", "city": "Graz", "state1": "Styria", "latitude": 47.5, "longitude": 15.5}),
            json!({"country": "Austria", "region": "Styria", "latitude": 47.5}),
        ),
        (
            json!({"country": "AT", "city": "Graz", "lat": "47.5", "lng": "15.5"}),
            json!({"country_code": "AT", "longitude": 15.5}),
        ),
        (
            json!({"country": "Austria", "country_code": "AT", "asn": "AS64500", "as_name": "Eight"}),
            json!({"asn": 64500, "organization": "Eight"}),
        ),
        (
            json!({"traits": {"isp": "Eight", "is_hosting_provider": true, "is_anonymous_vpn": true}}),
            json!({"isp": "Eight", "is_hosting": true, "is_vpn": true}),
        ),
        (
            json!({"country": {"iso_code": "AT"}, "location": {"latitude": 47.5, "longitude": 15.5}}),
            json!({"country_code": "AT", "latitude": null}),
        ),
        (
            json!({"registered_country": {"iso_code": "AT"}}),
            json!({"registered_country_code": "AT", "country_code": "US"}),
        ),
    ];
    let context = TestContext::new();
    let mut server = context.write_config("[geoip]\ndatabases = ['~/a.mmdb']").start_server();
    for (record, expected) in layouts {
        context.write("../home/a.mmdb", build_database("Any", &[("8.8.8.0/24", record)]));
        assert_json_includes(&server.call_single_item("lookup_ip", json!({"ip": SAMPLE_IP})), expected);
    }
    snapshot.add_summary(&server.call_complete("lookup_ip", json!({"ip": SAMPLE_IP})));
    assert_eq!(server.call_single_item("lookup_ip", json!({"ip": "2001:4860:4860::8888"}))["found"], true);
    assert_snapshot!(snapshot);
}

#[test]
fn concurrent_database_overwrite() {
    let context = TestContext::new();
    context.write("city.mmdb", "rubbish");
    let mut server = context.start_server_with(&["--geoip-db", "city.mmdb"]);
    server.assert_call_fails("lookup_ip", json!({"ip": SAMPLE_IP}), "unsupported", "city.mmdb");
    let is_done = AtomicBool::new(false);
    let replies: Vec<_> = std::thread::scope(|scope| {
        scope.spawn(|| {
            let versions =
                [build_city_database("Graz"), build_city_database("Linz")[..100].into(), build_city_database("Leoben")];
            versions
                .iter()
                .cycle()
                .take_while(|_| !is_done.load(Relaxed))
                .for_each(|bytes| context.write("city.mmdb", bytes));
        });
        let replies = (0..select_iteration_count(300, 20_000))
            .map(|_| server.client.call("lookup_ip", json!({"ip": SAMPLE_IP})))
            .collect();
        is_done.store(true, Relaxed);
        replies
    });
    for reply in replies {
        match server.validate_reply("lookup_ip", reply) {
            Ok(result) => {
                assert!(["Graz", "Leoben"].map(Value::from).contains(&result["results"][0]["city"]), "{}", result.text)
            }
            Err(error) => assert_contains(&error.text, "city.mmdb"),
        }
    }
    context.write("city.mmdb", build_city_database("Wels"));
    assert_eq!(server.call_single_item("lookup_ip", json!({"ip": SAMPLE_IP}))["city"], "Wels");
}

#[test]
fn update_fallback_and_failure() {
    let mut snapshot = Snapshot::new();
    let this_month = jiff::Timestamp::now().to_string()[..7].to_owned();
    let is_broken = Arc::new(AtomicBool::new(false));
    let is_broken_setter = is_broken.clone();
    let site = Site::start(move |request| match (request.path.split('-').nth(1).unwrap(), is_broken.load(Relaxed)) {
        _ if request.path.contains(&this_month) => Response::from_status(404),
        ("asn", false) => Response::new("application/gzip", compress_gzip(build_asn_database())),
        (_, false) => Response::new("application/gzip", compress_gzip(build_city_database("Graz"))),
        ("city", true) => Response::new("application/gzip", &compress_gzip(build_city_database("Linz"))[..150]),
        ("asn", true) => Response::new("application/gzip", compress_gzip("<html>Sign in</html>")),
        (_, true) => Response::from_status(500),
    });
    let context = TestContext::new();
    let mut server = context.write_config(format!("[geoip]\nupdate_url = '{}'", site.url("/free"))).start_server();
    assert_contains(&context.run(&["geoip", "update"]).assert_exit_code(0), "DB-IP");
    assert!(regex::Regex::new(r"^/free/dbip-city-lite-\d{4}-\d\d\.mmdb\.gz$").unwrap().is_match(&site.paths()[1]));
    is_broken_setter.store(true, Relaxed);
    snapshot.add_output(context.run(&["geoip", "update"]), 1);
    snapshot.redact(r"\d{4}-\d\d\b", "[MONTH]");
    assert_json_includes(
        &server.call_single_item("lookup_ip", json!({"ip": SAMPLE_IP})),
        json!({"city": "Graz", "asn": 64500}),
    );
    assert_eq!(context.data_dir().join("geoip").read_dir().unwrap().count(), 3);
    assert_snapshot!(snapshot);
}
