//! Drive letters, UNC paths and Windows' other names for a file, over stdio. `dev/checks/windows` runs these under Wine.
#![cfg_attr(not(windows), allow(dead_code, reason = "other systems only check the types"))]
#![expect(clippy::disallowed_methods, reason = "tests run outside the sandbox")]

use std::process::Command;

use harness::client::{Client, extract_text};
use harness::files::{build_docx, write};
use harness::site::{Response, Site};
use serde_json::{Value, json};

/// Creates a directory that contains `root` and `outside`. Also returns its path with a drive letter.
fn create_test_directory() -> (tempfile::TempDir, String) {
    let directory = tempfile::tempdir().unwrap();
    let base_path = dunce::canonicalize(directory.path()).unwrap();
    write(&base_path.join("root/My Docs/notes.txt"), "inside\r\n");
    write(&base_path.join("root/My Docs/lease.docx"), build_docx("inside"));
    write(&base_path.join("root/credentials.json"), "secret");
    write(&base_path.join("outside/notes.txt"), "secret");
    (directory, base_path.to_str().unwrap().into())
}

fn start_server(base_path: &str, options: &[&str]) -> Client {
    Client::connect(
        Command::new(env!("CARGO_BIN_EXE_lookout")).args(options).arg("--data-dir").arg(format!(r"{base_path}\data")),
    )
}

#[track_caller]
fn call_complete(server: &mut Client, tool: &str, arguments: Value) -> Value {
    let mut reply = server.call(tool, arguments);
    assert_eq!(reply["result"]["structuredContent"]["partial"], false, "{}", extract_text(&reply));
    reply["result"]["structuredContent"].take()
}

#[track_caller]
fn assert_reads(server: &mut Client, path: &str) {
    assert_eq!(call_complete(server, "read_file", json!({"path": path}))["results"][0]["content"], "inside\r\n");
}

fn get_read_error_code(server: &mut Client, path: &str) -> Value {
    server.call("read_file", json!({"path": path}))["result"]["_meta"]["lookout/error"].take()
}

#[cfg_attr(windows, test)]
fn drive_letter_forms() {
    let (_temp_directory, base_path) = create_test_directory();
    let mut server = start_server(&base_path, &[&format!(r"{base_path}\root")]);
    let full = format!(r"{base_path}\root\My Docs\notes.txt");
    let url = url::Url::from_file_path(&full).unwrap();
    let verbatim = format!(r"\\?\{full}");
    for path in [&full, &full.replace('\\', "/"), &full.to_lowercase(), &verbatim, url.as_str(), r".\My Docs\notes.txt"]
    {
        assert_reads(&mut server, path);
    }
    let found = call_complete(&mut server, "grep", json!({"pattern": "inside", "glob": "my docs/*"}));
    assert_eq!(found["total"], 2);
    assert_reads(&mut server, found["matches"][1]["path"].as_str().unwrap());
    for glob in [r"My Docs\*.txt", &format!(r"{base_path}\root\My Docs\*.txt")] {
        assert_eq!(call_complete(&mut server, "find", json!({"name": glob}))["total"], 1, "{glob}");
        assert_eq!(call_complete(&mut server, "find", json!({"path": glob}))["total"], 1, "{glob}");
    }
    assert_eq!(call_complete(&mut server, "tree", json!({}))["counts"]["files"], 3);
}

/// Windows shares each drive as `C$`.
#[cfg_attr(windows, test)]
fn unc_paths() {
    let (_temp_directory, base_path) = create_test_directory();
    let share = format!(r"\\localhost\{}", base_path.replacen(':', "$", 1));
    let mut server = start_server(&base_path, &[&format!(r"{share}\root"), &format!(r"{base_path}\root\My Docs")]);
    let full = format!(r"{share}\root\My Docs\notes.txt");
    for path in [&full, &full.replace('\\', "/"), &full.replacen(r"\\", r"\\?\UNC\", 1)] {
        assert_reads(&mut server, path);
    }
    let found = call_complete(&mut server, "find", json!({"path": format!(r"{share}\root"), "name": "notes"}));
    assert_reads(&mut server, found["entries"][0]["path"].as_str().unwrap());
    assert_eq!(get_read_error_code(&mut server, &format!(r"{share}\outside\notes.txt")), "outside_roots");
}

#[cfg_attr(windows, test)]
fn alternate_names_are_confined() {
    let (_temp_directory, base_path) = create_test_directory();
    let mut server = start_server(&base_path, &[&format!(r"{base_path}\root")]);
    let outside = format!(r"{base_path}\outside\notes.txt");
    for path in
        [&outside, &format!(r"\\?\{outside}"), &format!(r"\\.\{outside}"), &outside[2..], r"..\outside\notes.txt"]
    {
        assert_eq!(get_read_error_code(&mut server, path), "outside_roots", "{path}");
    }
    assert_eq!(get_read_error_code(&mut server, "CREDENTIALS.JSON"), "private");
    for path in ["credentials.json.", "credentials.json::$DATA", "CREDEN~1.JSO", "NUL", "CON"] {
        assert_eq!(get_read_error_code(&mut server, path), "not_found", "{path}");
    }
}

#[cfg_attr(windows, test)]
fn private_globs_and_ignore_rules() {
    let (_temp_directory, base_path) = create_test_directory();
    let write_file = |path: &str, text: &str| write(format!(r"{base_path}\{path}").as_ref(), text);
    for path in [r"root\clients\a.txt", r"root\hr\pay\b.txt", r"root\.ssh\config", r"root\out\gen\c.txt"] {
        write_file(path, "marked");
    }
    write_file(r"root\.git\HEAD", "");
    write_file(r"root\.gitignore", "/out/gen/\r\n");
    write_file(r"root\out\d.txt", "marked");
    write_file("tools.toml", &format!(r"filesystem.private = ['\\?\{base_path}\ROOT\clients', 'hr\pay']"));
    let mut server =
        start_server(&base_path, &[&format!(r"{base_path}\root"), "--config", &format!(r"{base_path}\tools.toml")]);
    for path in ["clients/a.txt", r"HR\pay\b.txt", r".ssh\config"] {
        assert_eq!(get_read_error_code(&mut server, path), "private", "{path}");
    }
    let found = call_complete(&mut server, "grep", json!({"pattern": "marked"}));
    assert_eq!((&found["total"], &found["matches"][0]["path"]), (&json!(1), &json!(r"out\d.txt")));
}

#[cfg_attr(windows, test)]
fn geoip_and_web_tools() {
    let ((_temp_directory, base_path), site) =
        (create_test_directory(), Site::start(|_| Response::html("<p>The lease ends in May.")));
    let mut server = start_server(&base_path, &["--allow-private", &site.host()]);
    assert_eq!(call_complete(&mut server, "lookup_ip", json!({"ip": "8.8.8.8"}))["results"][0]["country_code"], "US");
    assert_eq!(call_complete(&mut server, "crawl_website", json!({"url": site.url("/")}))["state"], "complete");
    assert_eq!(call_complete(&mut server, "get_crawl_results", json!({"query": "leases"}))["total"], 1);
}
