//! Example cases of paths outside the roots and of private files. `confinement` has the generated cases.

use crate::support::*;

#[test]
fn escapes_do_not_reveal_existence() {
    let mut snapshot = Snapshot::new();
    let context = TestContext::with_files(&[("sub/", ""), ("../root-sibling/existing-file", "secret")]);
    context.create_symlink("relative", "../root-sibling");
    context.create_symlink("absolute", &context.get_absolute_path("../root-sibling"));
    context.create_symlink("sub/chained", "../relative");
    let mut server = context.start_server();
    let sibling = context.get_absolute_path("../root-sibling");
    for directory in [
        "../root-sibling",
        "sub/../../root-sibling",
        &sibling,
        &format!("file://{sibling}"),
        "relative",
        "absolute",
        "sub/chained",
    ] {
        for tool in ["read_file", "stat", "list_dir", "get_stats"] {
            let [existing, absent] = ["existing-file", "absent-file"].map(|name| {
                server
                    .call_failing(tool, json!({"path": format!("{directory}/{name}")}), "outside_roots")
                    .text
                    .replace(name, "")
            });
            assert_eq!(existing, absent);
        }
        snapshot.add_error(server.call_failing(
            "read_file",
            json!({"path": format!("{directory}/existing-file")}),
            "outside_roots",
        ));
    }
    assert_snapshot!(snapshot);
}

#[test]
fn symlinks_inside_roots() {
    let mut snapshot = Snapshot::new();
    let context = TestContext::with_files(&[("sub/a.txt", "inside"), ("../second/b.txt", "inside")]);
    context.create_symlink("relative", "sub/a.txt");
    context.create_symlink("absolute", &context.get_absolute_path("sub/a.txt"));
    context.create_symlink("round", "../root/sub");
    context.create_symlink("across", "../second/b.txt");
    context.create_symlink("loop", "loop");
    context.create_symlink("../alias", "root");
    let mut server = Server::start(&mut context.build_command(&[&context.get_absolute_path("../alias"), "../second"]));
    for path in ["relative", "absolute", "round/a.txt", "across", &context.get_absolute_path("../alias/sub/a.txt")] {
        assert_eq!(server.collect_content("read_file", json!({"path": path})), "inside");
    }
    assert_json_includes(
        &server.call_single_item("stat", json!({"path": "relative"})),
        json!({"type": "symlink", "target": context.get_absolute_path("sub/a.txt")}),
    );
    snapshot.add_error(server.call_failing("read_file", json!({"path": "loop"}), "not_found"));
    context.create_symlink("through", "sub/a.txt/x");
    snapshot.add_summary(&server.call_complete("stat", json!({"path": "through"})));
    context.create_symlink("as_folder", "sub/a.txt/");
    context.create_symlink("folder", "sub/");
    snapshot.add_error(server.call_failing("read_file", json!({"path": "as_folder"}), "not_found"));
    assert_eq!(server.collect_content("read_file", json!({"path": "folder/a.txt"})), "inside");
    assert_eq!(server.call_single_item("stat", json!({"path": "folder"}))["target"], context.get_absolute_path("sub"));
    assert_snapshot!(snapshot);
}

const PRIVATE: &str = ".env .ENV .env.local .env.production.bak prod.env id_rsa id_ed25519 server.key tls.PEM .ssh/config \
    .aws/credentials .gnupg/secring.gpg .netrc .git-credentials .npmrc .pypirc .cargo/credentials.toml .docker/config.json \
    .kube/config .config/gcloud/adc.json Claude/claude_desktop_config.json .cursor/mcp.json Default/Cookies logins.json";

#[test]
fn private_files_are_listed_but_not_read() {
    let mut snapshot = Snapshot::new();
    let (context, key) = (TestContext::new(), "-----BEGIN OPENSSH PRIVATE KEY-----\nhush 8.8.8.8\n");
    let mut paths: Vec<&str> = PRIVATE.split_whitespace().chain(["Default/Login Data"]).collect();
    paths.iter().for_each(|path| context.write(path, "hush 8.8.8.8"));
    context.write("deploy", key);
    context.write("deploy.gz", compress_gzip(key));
    paths.extend(["deploy", "deploy.gz"]);
    context.create_symlink("innocent.txt", ".env");
    let mut server = context.start_server();
    assert_eq!(server.call_complete("tree", json!({}))["counts"]["files"], paths.len());
    snapshot.add_summary(&server.call_complete("grep", json!({"pattern": "hush"})));
    assert_eq!(server.call_complete("search_files", json!({"query": "hush"}))["total"], 0);
    assert_eq!(server.call_complete("query_hosts", json!({"path": "."}))["total"], 0);
    for path in paths.into_iter().chain(["innocent.txt"]) {
        server.call_complete("stat", json!({"path": path}));
        for tool in
            ["read_file", "head", "tail", "file_info", "grep", "search_files", "diff", "query_hosts", "query_table"]
        {
            let arguments = json!({"path": path, "path_a": path, "path_b": path, "pattern": "hush", "query": "hush"});
            server.assert_call_fails(tool, arguments, "private", path);
        }
    }
    assert_snapshot!(snapshot);
}

#[test]
fn root_inside_private_directory() {
    let mut snapshot = Snapshot::new();
    let context = TestContext::with_files(&[(".ssh/work/notes.txt", "hush")]);
    let mut server = Server::start(&mut context.build_command(&[".ssh/work"]));
    snapshot.add_error(server.call_failing("read_file", json!({"path": "notes.txt"}), "private"));
    assert_eq!(server.call_complete("grep", json!({"pattern": "hush"}))["total"], 0);
    assert_snapshot!(snapshot);
}

#[test]
fn private_and_public_settings() {
    let code = "const HEADER = '-----BEGIN PRIVATE KEY-----';";
    let readable =
        [(".env.example", "x"), ("id_rsa.pub", "x"), ("environment.md", "x"), ("keys.js", code), ("test/.env", "x")];
    let context = TestContext::with_files(&[&readable[..], &[("Diary/may.txt", "x"), ("a.secret", "x")]].concat());
    let mut server =
        context.write_config("[filesystem]\nprivate = ['diary', '*.secret']\npublic = ['test/.env']").start_server();
    server.call_complete("read_file", json!({"paths": readable.map(|(path, _)| path)}));
    server.assert_call_fails("read_file", json!({"paths": ["Diary/may.txt", "a.secret"]}), "private", "a.secret");
}

#[test]
fn permission_errors_are_reported() {
    let mut snapshot = Snapshot::new();
    let context =
        TestContext::with_files(&[("open/a.txt", "needle"), ("shut/b.txt", "needle"), ("open/sealed.txt", "needle")]);
    context.set_mode("shut", 0);
    context.set_mode("open/sealed.txt", 0);
    let mut server = Server::start(&mut context.build_unprivileged_command(&["."]));
    for tool in ["tree", "find", "grep", "search_files", "stat"] {
        let result = server.call_partial(tool, json!({"path": ".", "pattern": "needle", "query": "needle"}));
        snapshot.add_summary(&result);
    }
    assert_contains(
        &server.call_partial("grep", json!({"path": "open", "pattern": "needle"})).summary,
        "open/sealed.txt",
    );
    snapshot.add_error(server.call_failing("list_dir", json!({"path": "shut"}), "permission_denied"));
    snapshot.add_error(server.call_failing("read_file", json!({"path": "open/sealed.txt"}), "permission_denied"));
    context.set_mode("shut", 0o755);
    assert_snapshot!(snapshot);
}

#[test]
#[cfg(target_os = "linux")]
fn unlistable_root() {
    let mut snapshot = Snapshot::new();
    let context = TestContext::with_files(&[("sub/a.txt", "inside")]);
    context.set_mode("sub", 0o111);
    let mut server = Server::start(&mut context.build_unprivileged_command(&["sub"]));
    assert_eq!(server.collect_content("read_file", json!({"path": "a.txt"})), "inside");
    snapshot.add_error(server.call_failing("list_dir", json!({}), "permission_denied"));
    context.set_mode("sub", 0o755);
    assert_snapshot!(snapshot);
}

#[test]
fn recreated_root() {
    let mut snapshot = Snapshot::new();
    let context = TestContext::with_files(&[("sub/old.txt", ""), ("../elsewhere/secret.txt", "")]);
    let mut server = Server::start(&mut context.build_command(&["sub"]));
    std::fs::remove_dir_all(context.root.join("sub")).unwrap();
    snapshot.add_error(server.call_failing("list_dir", json!({}), "not_found"));
    context.create_symlink("sub", "../elsewhere");
    assert!(server.call("list_dir", json!({})).is_err());
    std::fs::remove_file(context.root.join("sub")).unwrap();
    context.write("sub/new.txt", "");
    assert_eq!(collect_strings(&server.call_complete("list_dir", json!({}))["entries"], "name"), ["new.txt"]);
    assert_snapshot!(snapshot);
}

/// In a thread of the test, since the restriction cannot be lifted.
#[test]
fn kernel_blocks_outside_writes() {
    let context = TestContext::with_files(&[("kept", "whole")]);
    let is_active = context
        .run(&["doctor"])
        .stdout
        .lines()
        .any(|line| line.split_whitespace().skip(1).take(2).eq(["Landlock", "active:"]));
    let (inside, outside) = (context.home.clone(), context.root.clone());
    let confined = std::thread::spawn(move || {
        assert_eq!(lookout::base::os_sandbox::forbid_writes_outside(Some(&inside)), is_active);
        assert!(std::fs::write(inside.join("a"), "").is_ok());
        assert_eq!(std::fs::write(outside.join("a"), "").is_err(), is_active);
        #[cfg(target_os = "linux")]
        try_to_truncate(&outside.join("kept"));
    });
    confined.join().unwrap();
    assert!(!is_active || context.read("kept") == "whole");
}

#[cfg(target_os = "linux")]
fn try_to_truncate(path: &std::path::Path) {
    use rustix::fs::{CWD, Mode, OFlags, ResolveFlags};
    for access in [OFlags::RDONLY, OFlags::WRONLY, OFlags::RDWR, OFlags::WRONLY | OFlags::RDWR] {
        let flags = access | OFlags::TRUNC;
        let _ = rustix::fs::open(path, flags, Mode::empty());
        let _ = rustix::fs::openat(CWD, path, flags, Mode::empty());
        let _ = rustix::fs::openat2(CWD, path, flags, Mode::empty(), ResolveFlags::empty());
    }
    let path = std::ffi::CString::new(path.as_os_str().as_encoded_bytes()).unwrap();
    // SAFETY: the string ends in a zero and outlives the call.
    unsafe { libc::truncate(path.as_ptr(), 0) };
}

#[test]
fn private_globs_and_copies() {
    let names = [
        "up.txt",
        "linked.txt",
        "credentials (1).json",
        "claude_desktop_config copy 2.json",
        ".netrc_old",
        "mcp.json.2.bak",
    ];
    let context = TestContext::with_files(&names.map(|name| (name, "secret")));
    context.write("client_secret_test.py", "plain");
    context.create_symlink("../alias", "root");
    context.write_config(format!(
        "[filesystem]\nprivate = ['../../../root/up.*', '{}']",
        context.get_absolute_path("../alias/linked.txt")
    ));
    let mut server = context.start_server();
    names.iter().for_each(|name| drop(server.assert_call_fails("read_file", json!({"path": name}), "private", name)));
    assert_eq!(server.collect_content("read_file", json!({"path": "client_secret_test.py"})), "plain");
}

#[test]
#[cfg(target_os = "linux")]
fn all_threads_are_confined() {
    let context = TestContext::new();
    let mut server = context.start_server();
    server.call_complete("list_dir", json!({}));
    let process = std::path::PathBuf::from(format!("/proc/{}", server.client.child.id()));
    let filters = |status: std::path::PathBuf| {
        let status = std::fs::read_to_string(status).unwrap();
        status.lines().find_map(|line| line.strip_prefix("Seccomp_filters:")?.trim().parse::<u32>().ok()).unwrap()
    };
    let inherited = filters("/proc/thread-self/status".into());
    let threads: Vec<_> = std::fs::read_dir(process.join("task")).unwrap().flatten().collect();
    assert!(threads.len() > 2 && threads.iter().all(|thread| filters(thread.path().join("status")) == inherited + 1));
    let open =
        std::fs::read_dir(process.join("fd")).unwrap().flatten().flat_map(|entry| std::fs::read_link(entry.path()));
    assert!(open.into_iter().all(|file| !file.starts_with(&context.home)));
    assert_eq!(std::fs::read_dir(context.data_dir()).unwrap().count(), 0);
}
