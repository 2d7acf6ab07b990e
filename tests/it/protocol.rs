//! The five protocol revisions, and the transport's guarantee of one reply to every request line.

use std::time::Duration;

use harness::client::{STATELESS, build_cancellation, build_request};

use crate::support::*;

pub const REVISIONS: [&str; 5] = ["2024-11-05", "2025-03-26", "2025-06-18", "2025-11-25", STATELESS];

fn start_client(context: &TestContext, revision: &str) -> Client {
    let mut client = Client::spawn(&mut context.build_command(&["."]));
    client.start_session(revision);
    client
}

fn build_stat_request(id: u64) -> Value {
    build_request(id, "tools/call", json!({"name": "stat", "arguments": {"paths": ["."]}}))
}

#[test]
fn every_revision_lists_and_calls() {
    let context = TestContext::with_files(&[("a.txt", "hello")]);
    for revision in REVISIONS {
        let mut client = Client::spawn(&mut context.build_command(&["."]));
        let handshake = client.start_session(revision)["result"].take();
        match revision {
            STATELESS => assert_eq!(handshake["supportedVersions"], json!(REVISIONS)),
            _ => assert_eq!(handshake["protocolVersion"], revision),
        }
        assert_contains(handshake["instructions"].as_str().unwrap(), &context.get_absolute_path(""));
        let mut server = Server::from_client(client);
        assert_eq!(server.tools.len(), 21);
        assert_eq!(server.call_single_item("stat", json!({"paths": ["a.txt"]}))["size"], 5);
    }
}

#[test]
fn unknown_revision_fallback() {
    let handshake = Client::spawn(&mut TestContext::new().build_command(&[])).start_session("1999-01-01");
    assert_eq!(handshake["result"]["protocolVersion"], "2025-11-25");
}

#[test]
fn json_rpc_batches() {
    let (context, batch) = (
        TestContext::new(),
        json!([build_stat_request(7), build_cancellation(99), build_request(8, "ping", json!({})), 5]),
    );
    let mut client = start_client(&context, "2025-03-26");
    client.send(&batch);
    let mut replies: Vec<Value> = serde_json::from_value(client.receive_reply()).unwrap();
    replies.sort_by_key(|reply| reply["id"].as_u64());
    assert_json_includes(&replies.into(), json!([{"error": {"code": -32600}}, {"id": 7, "error": null}, {"id": 8}]));

    let mut client = start_client(&context, "2025-06-18");
    client.send(&batch);
    assert_eq!(client.receive_reply()["error"]["code"], -32600);
}

#[test]
fn malformed_lines() {
    let context = TestContext::new();
    let mut client = start_client(&context, "2025-06-18");
    let nested = "[".repeat(100_000);
    let lines: [(&[u8], i32); 9] = [
        (b"{not json", -32700),
        (b"\xff\xfe", -32700),
        (nested.as_bytes(), -32700),
        (b"42", -32600),
        (br#"{"id":1,"method":"ping"}"#, -32600),
        (br#"{"jsonrpc":"2.0","id":{},"method":"ping"}"#, -32600),
        (br#"{"jsonrpc":"2.0","id":1,"method":"nothing"}"#, -32601),
        (br#"{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":5}}"#, -32602),
        (br#"{"jsonrpc":"2.0","id":1,"method":"tools/call"}"#, -32602),
    ];
    for (line, code) in lines {
        client.send_raw(&[b"\r\n", line, b"\r\n"].concat());
        assert_eq!(client.receive_reply()["error"]["code"], code, "{:.60}", String::from_utf8_lossy(line));
    }
    assert_eq!(client.request("ping", json!({}))["result"], json!({}));
}

#[test]
fn call_before_handshake() {
    let context = TestContext::new();
    let mut client = Client::spawn(&mut context.build_command(&["."]));
    client.send(&json!({"jsonrpc": "2.0", "method": "notifications/initialized"}));
    assert_contains(&extract_text(&client.call("stat", json!({"paths": ["."]}))), "initialize");
    assert_eq!(client.start_session("2025-06-18")["result"]["serverInfo"]["name"], "lookout");
    assert_eq!(client.list_tools().len(), 21);
}

#[test]
fn end_of_input_drains_calls() {
    // Longer than rmcp's own transport would wait.
    let site = start_branching_site(1, Duration::from_millis(5500));
    let context = TestContext::new();
    let mut client = context.start_server_for(&site).client;
    let slow = client.send_tool_call("check_url", json!({"urls": [site.url("/")]}));
    client.send_raw(build_stat_request(50).to_string().as_bytes());
    let (replies, status) = client.close();
    assert_json_includes(&replies.into(), json!([{"id": 50}, {"id": slow, "result": {"isError": false}}]));
    assert!(status.success());
    assert_eq!(context.run(&["."]).assert_exit_code(0), "");
}

#[test]
fn slow_calls_do_not_block_others() {
    let (site, context) = (Site::start(|_| Response::no_reply()), TestContext::new());
    let mut server = context.start_server_for(&site);
    (0..80).for_each(|_| _ = server.client.send_tool_call("check_url", json!({"urls": [site.url("/")]})));
    wait_until(|| site.requests().len() >= 64);
    assert_eq!(server.client.request("ping", json!({}))["result"], json!({}));
    server.call_complete("list_dir", json!({}));
    assert_eq!(site.requests().len(), 64, "the others wait their turn");
}

#[test]
fn cancellation_stops_request() {
    let (disconnect_sender, disconnect_receiver) = std::sync::mpsc::channel();
    let site = Site::start(move |_| {
        let disconnect_sender = disconnect_sender.clone();
        Response::raw(move |stream| stream.read(&mut [0]).map(|_| disconnect_sender.send(()).unwrap()))
    });
    let context = TestContext::new();
    let mut client = context.start_server_for(&site).client;
    let id = client.send_tool_call("get_page_content", json!({"urls": [site.url("/")]}));
    wait_until(|| !site.requests().is_empty());
    client.send(&build_cancellation(id));
    // Without cancellation, the request would time out after 15 seconds.
    disconnect_receiver.recv_timeout(Duration::from_secs(12)).unwrap();
    let (replies, status) = client.close();
    assert!(replies.is_empty() && status.success(), "{replies:?}");
}

#[test]
#[cfg(target_os = "linux")]
fn search_progress_and_cancellation() {
    let context = TestContext::new();
    let log = compress_gzip(generate_numbered_lines(100_000)).repeat(10);
    context.write("0.gz", &log);
    (1..5000).for_each(|number| {
        std::fs::hard_link(context.root.join("0.gz"), context.root.join(format!("{number}.gz"))).unwrap()
    });
    let mut client = context.write_config("[limits]\ncall_seconds = 3600").start_server().client;
    let id = client.send_request(
        "tools/call",
        json!({"name": "grep", "arguments": {"pattern": "e"}, "_meta": {"progressToken": 7}}),
    );
    let steps = [(); 2].map(|()| client.receive().unwrap()["params"]["progress"].as_f64().unwrap());
    assert!(steps[0] < steps[1], "{steps:?}");
    client.send(&build_cancellation(id));
    wait_until(|| {
        let before = client.read_proc_value("io", "rchar");
        std::thread::sleep(Duration::from_secs(1));
        client.read_proc_value("io", "rchar") == before
    });
    assert!(client.read_proc_value("io", "rchar") < 2500 * log.len() as u64);
    let (later, status) = client.close();
    assert!(status.success() && later.iter().all(|message| message["id"].is_null()), "{later:?}");
}

#[test]
fn progress_requires_token() {
    let (site, context) = (start_branching_site(15, Duration::from_millis(200)), TestContext::new());
    let mut client = context.start_server_for(&site).client;
    let mut params = json!({"name": "crawl_website", "arguments": {"url": site.url("/")}});
    client.request("tools/call", params.clone());
    assert!(client.notifications.is_empty());
    params["_meta"] = json!({"progressToken": "mine"});
    client.request("tools/call", params);
    let steps: Vec<f64> =
        client.notifications.iter().map(|notification| notification["params"]["progress"].as_f64().unwrap()).collect();
    assert!(steps.len() > 1 && steps.is_sorted_by(|a, b| a < b), "{steps:?}");
    assert_json_includes(
        &client.notifications[0],
        json!({"method": "notifications/progress", "params": {"progressToken": "mine"}}),
    );
}

#[test]
fn invalid_params_keep_request_id() {
    let context = TestContext::new();
    let mut client = start_client(&context, "2025-06-18");
    client.send_raw(b"{\"jsonrpc\":\"2.0\",\"method\":\"ping\",\"params\":{\"a\":\"\\ud83d\"},\"id\":77}\n");
    assert_json_includes(&client.receive_reply(), json!({"id": 77, "error": {"code": -32602}}));
    assert_eq!(client.request("initialize", json!({}))["error"]["code"], -32602);
    assert_eq!(client.request("tools/list", json!({"cursor": "bogus"}))["error"]["code"], -32602);
    assert_eq!(client.call("stat", json!({"path": "."}))["result"]["isError"], false);
}

#[test]
fn stateless_results_have_server_info() {
    let context = TestContext::new();
    let mut client = start_client(&context, "2026-07-28");
    for reply in [client.request("tools/list", json!({})), client.call("stat", json!({"path": "absent"}))] {
        assert_eq!(reply["result"]["_meta"]["io.modelcontextprotocol/serverInfo"]["name"], "lookout");
    }
}

#[test]
fn mixed_stateless_and_stateful_requests() {
    let context = TestContext::new();
    let mut client = Client::spawn(&mut context.build_command(&["."]));
    let meta =
        json!({"io.modelcontextprotocol/protocolVersion": STATELESS, "io.modelcontextprotocol/clientCapabilities": {}});
    // That revision has no ping.
    assert_eq!(client.request("ping", json!({"_meta": meta}))["error"]["code"], -32601);
    assert_eq!(client.request("tools/list", json!({"_meta": meta}))["result"]["resultType"], "complete");
    assert_eq!(client.request("tools/list", json!({}))["error"]["code"], -32602);

    for (requested, negotiated) in [("2025-06-18", "2025-06-18"), ("2099-01-01", "2025-11-25")] {
        assert_eq!(client.start_session(requested)["result"]["protocolVersion"], negotiated);
        assert_json_includes(
            &client.call("stat", json!({"path": "."}))["result"],
            json!({"isError": false, "resultType": null}),
        );
        assert_eq!(client.request("ping", json!({}))["result"], json!({}));
    }
    assert_eq!(client.request("tools/list", json!({"_meta": meta}))["result"]["resultType"], "complete");
}
