//! No single item or echo makes a result exceed `result_bytes`.

use crate::contract::{build_sample_arguments, create_sample_context};
use crate::support::*;

#[track_caller]
fn assert_fits_result_bytes(reply: &Value, call: &str) {
    let sizes = [extract_text(reply).len(), reply["result"]["structuredContent"].to_string().len()];
    assert!(sizes.iter().all(|&size| size <= 16_000), "{call}: {sizes:?}");
}

#[test]
fn long_argument_is_truncated() {
    let (context, site) = create_sample_context();
    let mut server = context.start_server_for(&site);
    // None of these is a host name, so nothing is looked up.
    let values = ["é/ ".repeat(700_000), "404,".repeat(20_000) + "404", "\u{1} ".repeat(4900)];
    for tool in server.tools.clone() {
        let name = tool["name"].as_str().unwrap();
        let properties = tool["inputSchema"]["properties"].as_object().unwrap().iter();
        for (key, _) in properties.filter(|(_, schema)| schema["type"] == "string" || schema["type"] == "array") {
            for value in &values {
                let mut arguments = build_sample_arguments(name, &site);
                arguments[key] = value.as_str().into();
                arguments["limit"] = 1.into();
                assert_fits_result_bytes(
                    &server.client.call(name, arguments),
                    &format!("{name} {key} {:?}", &value[..4]),
                );
            }
        }
    }
}

#[test]
fn oversized_next_becomes_note() {
    let ips: Vec<_> = (0..5000).map(|index| format!("10.0.{}.{}", index / 250, index % 250)).collect();
    let result = TestContext::new().start_server().call_complete("query_hosts", json!({"ips": ips}));
    assert_json_includes(&result, json!({"total": 5000, "next": null}));
    assert_contains(&result.notes, r#"{"offset":50}"#);
}

#[test]
fn long_path_is_truncated() {
    let context = TestContext::new();
    let path = format!("{}/", "\"".repeat(250)).repeat(15) + "a.txt";
    context.write(&path, "text");
    let mut server = context.start_server();
    for tool in ["stat", "read_file", "list_dir", "file_info", "tree"] {
        let reply = server.client.call(tool, json!({"path": path}));
        assert_fits_result_bytes(&reply, tool);
        server.validate_reply(tool, reply).unwrap();
    }
}

#[test]
fn table_record_limit() {
    let mut snapshot = Snapshot::new();
    let context = TestContext::new();
    let commas = compress_gzip(",".repeat(1_000_000)).repeat(300);
    context.write("header.csv.gz", &commas);
    context.write("record.csv.gz", [compress_gzip("a,b\n1,2\n"), commas].concat());
    context.write("wide.csv", format!("a,b\n1,\"{}\"\ntotal,2\n", "x\n".repeat(2_000_000)));
    let mut server = context.start_server_with_ulimit("-v 1000000", &[]);
    snapshot.add_error(server.call_failing("file_info", json!({"path": "header.csv.gz"}), "too_large"));
    snapshot.add_error(server.call_failing("file_info", json!({"path": "record.csv.gz"}), "too_large"));
    assert_json_includes(
        &server.call_single_item("file_info", json!({"path": "wide.csv"})),
        json!({"rows": 2, "ends_in_total": true}),
    );
    assert_snapshot!(snapshot);
}
