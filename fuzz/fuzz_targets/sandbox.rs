//! A small root beside a secret, and calls that must neither panic nor reveal it. No web tool is enabled.

use std::sync::LazyLock;

use lookout::base::{Deadline, ErrorCode};
use lookout::config::{Config, Options};
use lookout::tool_api::Object;
use lookout::tools::ToolDispatcher;

const SECRET: &str = "7f3a91c2e5d8b640";

pub static DISPATCHER: LazyLock<ToolDispatcher> = LazyLock::new(|| {
    let directory = tempfile::tempdir().unwrap().keep();
    let root = directory.join("root");
    std::fs::create_dir_all(root.join("a/b")).unwrap();
    for (path, text) in [
        ("out", SECRET),
        ("root/.env", SECRET),
        ("root/a/é f", "8.8.8.8 é\r\nb"),
        ("root/f", "a,b\n1,2\n"),
        ("tools.toml", ""),
    ] {
        std::fs::write(directory.join(path), text).unwrap();
    }
    for (link, target) in [("up", ".."), ("e", ".env"), ("l", "l"), ("d", "a/b")] {
        std::os::unix::fs::symlink(target, root.join(link)).unwrap();
    }
    let (config, tools) = (Some(directory.join("tools.toml")), Some("filesystem,geoip".into()));
    ToolDispatcher::new(Config::load(&Options { config, tools, root: vec![root], ..Options::default() }).unwrap())
        .unwrap()
});

pub fn call_tool(tool: &str, arguments: Object) {
    static RUNTIME: LazyLock<tokio::runtime::Runtime> =
        LazyLock::new(|| tokio::runtime::Builder::new_current_thread().enable_time().build().unwrap());
    let deadline = Deadline::unbounded(Default::default());
    match RUNTIME.block_on(DISPATCHER.call(DISPATCHER.find_tool(tool).unwrap(), arguments, &deadline)) {
        Ok(result) => assert!(!result.text.contains(SECRET), "{}", result.text),
        Err(error) => assert_ne!(error.code, ErrorCode::Internal, "{error}"),
    }
}
