//! Timeouts on sites and mounts that stop responding.

use std::time::Duration;

use crate::support::*;

#[test]
fn response_and_read_timeouts() {
    let mut snapshot = Snapshot::new();
    let site = Site::start(|request| match request.path.as_str() {
        "/silent" => Response::no_reply(),
        "/stops" => Response::raw(|stream| {
            stream.write_all(b"HTTP/1.1 200 OK\r\n\r\nbegun")?;
            stream.read(&mut [0]).map(drop)
        }),
        _ => {
            std::thread::sleep(Duration::from_secs(11));
            Response::html("<p>late</p>")
        }
    });
    let context = TestContext::new();
    let urls = ["/slow", "/silent", "/stops"].map(|path| site.url(path));
    let result = context
        .write_config("[limits]\ncall_seconds = 300")
        .start_server_for(&site)
        .call_partial("get_page_content", json!({"urls": urls}));
    assert_json_includes(
        &result,
        json!({"results": [{"content": "late"}], "missing": [{"code": "unreachable"}, {"code": "unreachable"}]}),
    );
    snapshot.add_summary(&result);
    // The timer can fire late on a loaded machine.
    snapshot.redact(r"\b1[5-9] seconds", "[15 to 19] seconds");
    assert_snapshot!(snapshot);
}

/// Nothing reads the FUSE device, so any access to `drive` blocks in the kernel, as on an unresponsive network mount.
/// The mount ends with the process.
#[cfg(target_os = "linux")]
fn build_stalled_mount_command(context: &TestContext, roots: &[&str]) -> std::process::Command {
    context.write("office/drive/", "");
    let script = "exec 9<>/dev/fuse && mount -i -t fuse -o fd=9,rootmode=40000,user_id=0,group_id=0 none office/drive \
                  && exec \"$0\" \"$@\"";
    let mut command =
        context.build_program_command("unshare", &["-Urm", "sh", "-c", script, env!("CARGO_BIN_EXE_lookout")]);
    command.args(roots);
    command
}

#[test]
#[cfg(target_os = "linux")]
#[ignore = "needs FUSE and user namespaces"]
fn stalled_root_does_not_exhaust_workers() {
    let mut snapshot = Snapshot::new();
    let context = TestContext::with_files(&[("local/a.txt", "fine")]);
    let mut server = Server::start(&mut build_stalled_mount_command(
        context.write_config("[limits]\ncall_seconds = 1"),
        &["office", "local"],
    ));
    let stalled = json!({"path": context.get_absolute_path("office/drive/a.txt")});
    for round in 0..5 {
        (0..200).for_each(|_| _ = server.client.send_tool_call("read_file", stalled.clone()));
        for _ in 0..200 {
            let reply = server.client.receive_reply();
            let code = server.validate_reply("read_file", reply).err().unwrap().code;
            assert!(code == "busy" || (code == "timeout" && round == 0), "{code} in round {round}");
        }
        std::thread::sleep(Duration::from_millis(if round == 0 { 1100 } else { 0 }));
    }
    snapshot.add_error(server.call_failing("read_file", stalled, "busy"));
    assert_eq!(server.collect_content("read_file", json!({"path": "a.txt"})), "fine");
    snapshot.add_summary(&server.call_partial("list_dir", json!({})));
    assert!(server.client.close().1.success());
    assert_snapshot!(snapshot);
}

#[test]
#[cfg(target_os = "linux")]
#[ignore = "needs FUSE and user namespaces"]
fn stalled_root_at_startup() {
    let mut snapshot = Snapshot::new();
    let context = TestContext::with_files(&[("local/a.txt", "fine")]);
    let run = CommandOutput::capture(&mut build_stalled_mount_command(
        &context,
        &["call", "head", "path=a.txt", "--root=office/drive", "--root=local"],
    ));
    snapshot.add("stderr", &run.stderr);
    assert_contains(&run.assert_exit_code(0), "fine");
    assert_snapshot!(snapshot);
}
