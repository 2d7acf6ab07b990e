//! HTTP and SOCKS proxies. A failure of the proxy is local, and never a verdict on the site.

use std::io::{Read, Write};
use std::sync::{Arc, Mutex};

use crate::check_url::{assert_no_verdict, reserve_closed_port, respond_with_status};
use crate::support::tls::CertificateAuthority;
use crate::support::*;

const SOCKS5_CONNECTED: &[u8] = &[5, 0, 0, 1, 0, 0, 0, 0, 0, 0];

/// Starts a proxy that sends `replies` during the handshake. Also returns the handshake bytes that it received.
fn start_socks_proxy(replies: &'static [&[u8]]) -> (Site, Arc<Mutex<Vec<u8>>>) {
    let received = Arc::new(Mutex::new(Vec::new()));
    let record = received.clone();
    let perform_handshake = move |mut socket: std::net::TcpStream| {
        let mut message = [0; 300];
        for reply in replies {
            let length = socket.read(&mut message).unwrap();
            record.lock().unwrap().extend(&message[..length]);
            socket.write_all(reply).unwrap();
        }
        socket
    };
    (Site::start_with_wrapper(move |socket| Box::new(perform_handshake(socket)), respond_with_status), received)
}

#[test]
fn http_proxy() {
    let mut snapshot = Snapshot::new();
    let authority = CertificateAuthority::new("ours");
    let origin = authority.start_site("site.invalid", 2200, respond_with_status).host();
    let proxy = Site::start(move |request| match request.method.as_str() {
        "CONNECT" => Response::from_status(502),
        _ if request.path.contains("gateway") => Response::from_status(502),
        _ => Response::html(format!("<p>Relayed to {origin}</p>")),
    });
    let context = TestContext::new();
    let by_variable =
        Server::start(context.build_command(&[]).env("http_proxy", proxy.url("")).env("HTTPS_PROXY", proxy.url("")));
    let by_setting = context.write_config(format!("[webcrawler]\nproxy = '{}'", proxy.url(""))).start_server();
    for mut server in [by_variable, by_setting] {
        assert_contains(
            &server.collect_content("get_page_content", json!({"url": "http://site.invalid/a"})),
            "Relayed",
        );
        for url in ["https://site.invalid/", "http://gateway.invalid/"] {
            assert_no_verdict(&snapshot.add_error(server.call_failing("check_url", json!({"url": url}), "internal")));
        }
        for host in ["127.0.0.1", "localhost"] {
            server.assert_call_fails(
                "check_url",
                json!({"url": format!("http://{host}:{}/", proxy.port)}),
                "blocked",
                "allow_private",
            );
        }
    }
    assert_eq!(proxy.paths()[..3], ["http://site.invalid/a", "site.invalid:443", "http://gateway.invalid/"]);
    assert_eq!(proxy.paths().len(), 6);
    assert_snapshot!(snapshot);
}

#[test]
fn socks_proxy_resolves_names() {
    let ((proxy, received), context) = (start_socks_proxy(&[&[5, 0], SOCKS5_CONNECTED]), TestContext::new());
    let mut server = context.write_config(format!("[webcrawler]\nproxy = 'socks5://{}'", proxy.host())).start_server();
    assert_eq!(server.call_single_item("check_url", json!({"url": "http://site.invalid/404"}))["status"], 404);
    assert_contains(&String::from_utf8_lossy(&received.lock().unwrap()), "site.invalid");
}

#[test]
fn socks4_name_and_socks5_password() {
    let cases = [
        ("socks4://", start_socks_proxy(&[&[0, 0x5a, 0, 0, 0, 0, 0, 0]]), "localhost"),
        ("socks5://ann:a%2541b@", start_socks_proxy(&[&[5, 2], &[1, 0], SOCKS5_CONNECTED]), "a%41b"),
    ];
    let context = TestContext::new();
    for (start, (proxy, received), expected_bytes) in cases {
        let mut command = context.build_command(&[".", "--allow-private", "localhost"]);
        let mut server = Server::start(command.env("ALL_PROXY", format!("{start}{}", proxy.host())));
        let url = format!("http://localhost:{}/404", proxy.port);
        assert_eq!(server.call_single_item("check_url", json!({"url": url}))["status"], 404);
        assert_contains(&String::from_utf8_lossy(&received.lock().unwrap()), expected_bytes);
    }
}

#[test]
fn all_proxy_socks_scheme() {
    let (socks, _) = start_socks_proxy(&[&[5, 0], SOCKS5_CONNECTED]);
    let (http, context) = (Site::start(|_| Response::from_status(204)), TestContext::new());
    for (http_proxy, expected_status) in [(String::new(), 404), (http.url("/"), 204)] {
        let mut command = context.build_command(&[]);
        command.env("all_proxy", format!("socks://{}/", socks.host())).env("http_proxy", http_proxy);
        let item = Server::start(&mut command).call_single_item("check_url", json!({"url": "http://site.invalid/404"}));
        assert_eq!(item["status"], expected_status);
    }
}

#[test]
fn closed_proxy_port_is_local_failure() {
    let mut snapshot = Snapshot::new();
    let (context, (_closed, host)) = (TestContext::new(), reserve_closed_port());
    let mut server = context.write_config(format!("[webcrawler]\nproxy = 'http://{host}'")).start_server();
    assert_no_verdict(&snapshot.add_error(server.call_failing(
        "check_url",
        json!({"url": "site.invalid"}),
        "internal",
    )));
    assert_snapshot!(snapshot);
}

#[test]
fn bad_proxy_certificate_is_local_failure() {
    let mut snapshot = Snapshot::new();
    let (context, site) = (TestContext::new(), Site::start(respond_with_status));
    let proxy = CertificateAuthority::new("unknown").start_site("127.0.0.1", 2999, respond_with_status);
    let mut server =
        context.write_config(format!("[webcrawler]\nproxy = 'https://{}'", proxy.host())).start_server_for(&site);
    assert_no_verdict(&snapshot.add_error(server.call_failing("check_url", json!({"url": site.url("/")}), "internal")));
    assert_snapshot!(snapshot);
}

#[test]
fn proxy_403_is_inconclusive() {
    let mut snapshot = Snapshot::new();
    let proxy = Site::start(|request| match request.path.trim_start_matches("http://site.invalid") {
        "/" => build_page("home", &["/shut"]),
        _ => Response::from_status(403),
    });
    let context = TestContext::new();
    let mut server = context.write_config(format!("[webcrawler]\nproxy = '{}'", proxy.url(""))).start_server();
    assert_no_verdict(&snapshot.add_error(server.call_failing(
        "check_url",
        json!({"url": "http://site.invalid/shut"}),
        "http_status",
    )));
    assert_json_includes(
        &server.call_partial("crawl_website", json!({"url": "http://site.invalid/"})),
        json!({"state": "complete", "counts": {"fetched": 1, "failed": 0, "skipped": 1}}),
    );
    assert_snapshot!(snapshot);
}

/// Only Linux reads the system certificates from `SSL_CERT_FILE`.
#[test]
#[cfg(target_os = "linux")]
fn https_tunnel_and_no_proxy() {
    let authority = CertificateAuthority::new("ours");
    let origin = authority.start_site("127.0.0.1", 2200, respond_with_status);
    let host = origin.host();
    let tunnel = move |mut client: std::net::TcpStream| {
        let (mut head, mut byte) = (Vec::new(), [0]);
        while !head.ends_with(b"\r\n\r\n") && client.read_exact(&mut byte).is_ok() {
            head.push(byte[0]);
        }
        let mut server = std::net::TcpStream::connect(&host)?;
        client.write_all(b"HTTP/1.1 200 OK\r\n\r\n")?;
        let (mut from_client, mut to_server) = (client.try_clone()?, server.try_clone()?);
        std::thread::spawn(move || std::io::copy(&mut from_client, &mut to_server));
        std::io::copy(&mut server, &mut client)
    };
    let tunnels = Arc::new(Mutex::new(0));
    let opened = tunnels.clone();
    let proxy = Site::start_with_wrapper(
        move |client| {
            *opened.lock().unwrap() += 1;
            let _ = tunnel(client);
            Box::new(std::io::empty())
        },
        respond_with_status,
    );
    let context = TestContext::with_files(&[("../home/system.pem", &authority.pem())]);
    context.write_config("[webcrawler]\nallow_private = ['127.0.0.1']\ndeny_hosts = ['denied.invalid']");
    for no_proxy in ["", "127.0.0.1"] {
        let mut command = context.build_command(&[]);
        command
            .env("HTTPS_PROXY", proxy.url(""))
            .env("NO_PROXY", no_proxy)
            .env("SSL_CERT_FILE", context.home.join("system.pem"));
        let mut server = Server::start(&mut command);
        assert_eq!(server.call_single_item("check_url", json!({"url": origin.host()}))["state"], "up");
        server.assert_call_fails("check_url", json!({"url": "denied.invalid"}), "blocked", "deny_hosts");
        assert_eq!(*tunnels.lock().unwrap(), 1);
    }
}
