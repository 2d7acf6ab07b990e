//! One page, a crawl of Python's manual from nginx on loopback, and a search of a large store.

use std::collections::BTreeSet;
use std::net::{TcpListener, TcpStream};
use std::path::Path;
use std::process::{Child, Command, Stdio};

use harness::client::Client;
use serde_json::json;

use crate::inputs;
use crate::measure::{Row, build_lookout_command, measure_repeated_call, measure_shell};

struct Nginx(Child);

impl Nginx {
    /// Also returns its host and port.
    fn start(directory: &Path) -> (Self, String) {
        let host =
            TcpListener::bind("127.0.0.1:0").and_then(|free| free.local_addr()).expect("a free port").to_string();
        let server = format!("server {{ listen {host}; root /usr/share/doc/python3.11/html; }}");
        let http = format!("include /etc/nginx/mime.types; access_log off; sendfile on; {server}");
        let settings = format!(
            "daemon off; master_process off; pid nginx.pid; error_log nginx.log; events {{}} http {{ {http} }}"
        );
        harness::files::write(&directory.join("nginx.conf"), settings);
        let mut nginx =
            Self(Command::new("nginx").arg("-p").arg(directory).args(["-c", "nginx.conf"]).spawn().expect("nginx"));
        while TcpStream::connect(&host).is_err() {
            assert!(nginx.0.try_wait().is_ok_and(|ended| ended.is_none()), "nginx did not start");
        }
        (nginx, host)
    }
}

impl Drop for Nginx {
    fn drop(&mut self) {
        let _ = self.0.kill().and_then(|()| self.0.wait());
    }
}

pub fn run(work_directory: &Path) {
    let root = &inputs::prepare_directory(work_directory, "web", |_, _| {});
    let (_nginx, host) = Nginx::start(root);
    let server = |host: &str| {
        let _ = std::fs::remove_dir_all(root.with_extension("home"));
        let mut command = build_lookout_command(root);
        command.args(["--allow-private", host]);
        command
    };
    Row::print_header();

    let url = format!("http://{host}/library/json.html");
    let page = Row::measure("One page to Markdown", &mut server(&host), "get_page_content", json!({"urls": url}));
    let mut peer = Client::connect(Command::new("mcp-server-fetch").arg("--allow-private-ips").stderr(Stdio::null()));
    // Its very first call installs a helper.
    peer.call("fetch", json!({"url": url}));
    let peer_call = measure_repeated_call(&mut peer, "fetch", &json!({"url": url}));
    assert!(
        [&page.lookout_call.text, &peer_call.text]
            .iter()
            .all(|text| text.contains("lightweight data interchange format")),
        "{}",
        peer_call.text
    );
    page.print_comparison("mcp-server-fetch", peer_call.cost, Some(50.0));

    let (start, mut command) = (format!("http://{host}/"), server(&host));
    let crawl = Row::measure(
        "Crawl of Python's manual",
        &mut command,
        "crawl_website",
        json!({"url": start, "max_pages": 5000, "max_depth": 50}),
    );
    let (cost, downloaded) = measure_shell(
        root,
        &format!(
            "rm -rf copy; wget -q -r -l inf -nH -P copy {start}; cd copy && find . -name '*.html' -printf '%P\\n'"
        ),
    );
    assert_eq!(
        list_stored_pages(&mut Client::connect(&mut command), &start),
        downloaded.lines().map(Into::into).collect()
    );
    crawl.print_memory_target(150).print_comparison("wget, download only", cost, None);
    let script = concat!(env!("CARGO_MANIFEST_DIR"), "/benches/speed/scrapy_crawl.py");
    let (cost, converted) = measure_shell(root, &format!("python '{script}' {start}"));
    assert!(converted.trim().parse::<usize>().is_ok_and(|pages| pages >= downloaded.lines().count()), "{converted}");
    crawl.print_comparison("Scrapy with trafilatura", cost, Some(20.0));

    let site = inputs::start_site(20_000);
    let mut command = server(&site.host());
    let mut crawler = Client::connect(&mut command);
    let mut next = json!({"url": site.url("/"), "max_pages": 20_000});
    while !next.is_null() {
        next = crawler.call("crawl_website", next)["result"]["structuredContent"]["next"].take();
    }
    for (label, query) in
        [("Search of 20,000 pages, rare words", "halnexvo rujopa"), ("The same, a word on every page", "lo")]
    {
        let row = Row::measure(label, &mut command, "get_crawl_results", json!({"query": query}));
        assert!(row.lookout_call.get_number("/counts/fetched") == 20_000 && row.lookout_call.get_number("/total") > 0);
        row.print_time_target(20.0);
    }
}

/// The paths of the HTML pages of the newest crawl.
fn list_stored_pages(server: &mut Client, start: &str) -> BTreeSet<String> {
    let (mut paths, mut next) = (BTreeSet::new(), json!({"only": "ok"}));
    while !next.is_null() {
        let mut result = server.call("get_crawl_results", next)["result"]["structuredContent"].take();
        let urls = result["pages"]
            .as_array()
            .expect("pages")
            .iter()
            .filter_map(|page| page["url"].as_str()?.strip_prefix(start));
        paths.extend(
            urls.map(|path| if path.is_empty() { "index.html" } else { path })
                .filter(|path| path.ends_with(".html"))
                .map(Into::into),
        );
        next = result["next"].take();
    }
    paths
}
