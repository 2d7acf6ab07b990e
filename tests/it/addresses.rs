//! `validate_ip` and `lookup_ip`, with no set-up.

use crate::support::*;

#[test]
fn pasted_address_forms() {
    let mut snapshot = Snapshot::new();
    let inputs = [
        (" 8.8.8.8 ", "8.8.8.8"),
        ("8.8.8.8:53", "8.8.8.8"),
        ("8[.]8[.]8[.]8", "8.8.8.8"),
        ("::ffff:8.8.8.8", "8.8.8.8"),
        ("[2606:4700:0::1111]:443", "2606:4700::1111"),
        ("FE80::1%eth0", "fe80::1"),
    ];
    let context = TestContext::new();
    let mut server = context.start_server();
    for (input, ip) in inputs {
        assert_json_includes(
            &server.call_single_item("validate_ip", json!({"ip": input})),
            json!({"valid": true, "ip": ip}),
        );
        assert_eq!(server.call_single_item("lookup_ip", json!({"ip": input}))["ip"], ip);
    }
    assert_eq!(
        collect_strings(&server.call_complete("lookup_ip", json!({"ips": "8.8.8.8, 1.1.1.1"}))["results"], "ip"),
        ["8.8.8.8", "1.1.1.1"]
    );
    let network =
        json!({"ip": "10.1.0.0/22", "first": "10.1.0.0", "last": "10.1.3.255", "addresses": 1024, "scope": "private"});
    assert_json_includes(&server.call_single_item("validate_ip", json!({"ip": "10.1.2.3/22"})), network);
    snapshot.add_summary(&server.call_complete("validate_ip", json!({"ip": "2001:db8::/32"})));
    assert_snapshot!(snapshot);
}

#[test]
fn invalid_address_has_reason() {
    let mut snapshot = Snapshot::new();
    let context = TestContext::new();
    let mut server = context.start_server();
    for input in ["010.1.1.1", "1.2.3.256", "1.2.3", "1.2.3.4/33"] {
        let item = server.call_single_item("validate_ip", json!({"ip": input}));
        assert_eq!(item["valid"], false);
        snapshot.add(&format!("reason: {input}"), item["reason"].as_str().unwrap());
        snapshot.add_error(server.call_failing("lookup_ip", json!({"ip": input}), "invalid_argument"));
    }
    assert_snapshot!(snapshot);
}

#[test]
fn special_address_scopes() {
    let scopes = [
        ("192.168.1.1", "private"),
        ("fd00::1", "private"),
        ("127.0.0.2", "loopback"),
        ("169.254.1.1", "link_local"),
        ("100.64.0.1", "shared"),
        ("ff02::1", "multicast"),
        ("203.0.113.9", "documentation"),
        ("3fff::1", "documentation"),
        ("240.0.0.1", "reserved"),
        ("4000::1", "reserved"),
        ("3000::1", "reserved"),
    ];
    let result = TestContext::new().start_server().call_complete("lookup_ip", json!({"ips": scopes.map(|(ip, _)| ip)}));
    assert_json_includes(
        &result["results"],
        scopes.iter().map(|(_, scope)| json!({"scope": scope, "found": false, "country_code": null})).collect(),
    );
}

#[test]
fn builtin_database_lookup() {
    let result = TestContext::new().start_server().call_complete("lookup_ip", json!({"ips": ["8.8.8.8"]}));
    assert_eq!(result.summary, "8.8.8.8 is estimated to be in United States (US).");
    assert_json_includes(
        &result["results"][0],
        json!({"country_code": "US", "country": "United States", "latitude": null}),
    );
    assert_contains(&collect_strings(&result["sources"], "name")[0], "DB-IP");
    assert_contains(&result.text, "lookout geoip update");
}

#[test]
fn hostname_resolution_follows_web_policy() {
    let mut snapshot = Snapshot::new();
    // `localhost` is answered without a query.
    let (context, name) = (TestContext::new(), json!({"ip": "http://localhost/page"}));
    snapshot.add_error(context.start_server_with(&["--tools", "geoip"]).call_failing(
        "lookup_ip",
        name.clone(),
        "invalid_argument",
    ));
    context.start_server().assert_call_fails("lookup_ip", name.clone(), "blocked", "allow_private");
    let found = context.start_server_with(&["--allow-private", "localhost"]).call_single_item("lookup_ip", name);
    assert_json_includes(&found, json!({"host": "localhost", "ip": "127.0.0.1", "scope": "loopback"}));
    assert_snapshot!(snapshot);
}

#[test]
fn embedded_ipv4_network_scope() {
    let ips = ["64:ff9b::808:808/128", "2002:a00:1::/48", "64:ff9b::/96", "2002::/16"];
    let result = TestContext::new().start_server().call_complete("validate_ip", json!({"ips": ips}));
    assert_eq!(collect_strings(&result["results"], "scope"), ["public", "private", "public", "public"]);
}
