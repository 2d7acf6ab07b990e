//! Generated trees and paths: nothing outside the root or in a private file shows in any reply, and nothing changes.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use fastrand::Rng;

use crate::support::*;

const NAMES: [&str; 12] = ["a", "b", "sub", "Sub", "é", "a b", "[x]", "a\nb", ".env", ".ssh", "id_rsa", "x.pem"];

struct GeneratedTree {
    context: TestContext,
    /// Every generated path, relative to the root.
    paths: Vec<String>,
}

impl GeneratedTree {
    /// `seed` determines the tree. `secret` is the content of the private files and of those outside the root.
    fn new(seed: u64, secret: &str) -> Self {
        let (context, mut rng) = (TestContext::new(), Rng::with_seed(seed));
        for directory in ["../outside", "../outside/sub", "../root-twin"] {
            ["MARKERNAME", "a", "b"].iter().for_each(|name| context.write(&format!("{directory}/{name}"), secret));
        }
        context.write("plain", "plain text\n");
        context.set_modified("plain", 1_700_000_000);
        let (mut directories, mut paths) = (vec![String::new()], vec!["plain".to_owned()]);
        for _ in 0..40 {
            let directory = rng.choice(&directories).unwrap().clone();
            let path = format!("{directory}{}", rng.choice(NAMES).unwrap());
            if paths.contains(&path) {
                continue;
            }
            let (root_prefix, existing_path) =
                ("../".repeat(directory.matches('/').count()), rng.choice(&paths).cloned().unwrap_or_default());
            let outside_target =
                rng.choice(["../outside", "../outside/a", "../root-twin", "../outside/MARKERNAME", "../"]).unwrap();
            let is_private =
                path.contains(".ssh/") || [".env", "id_rsa", ".pem"].iter().any(|name| path.ends_with(name));
            match rng.usize(..9) {
                0 | 1 => context.write(directories.push_mut(format!("{path}/")), ""),
                2 => context.create_symlink(&path, &format!("{root_prefix}{outside_target}")),
                3 => context.create_symlink(
                    &path,
                    &context.get_absolute_path(rng.choice([outside_target, &existing_path]).unwrap()),
                ),
                4 => context
                    .create_symlink(&path, &format!("{root_prefix}./{}", rng.choice([&existing_path, &path]).unwrap())),
                _ => {
                    context.write(&path, if is_private { secret } else { "plain text from 8.8.8.8\n" });
                    // Which file is the newest must not depend on how fast they were written.
                    context.set_modified(&path, 1_700_000_000 + paths.len() as u64);
                }
            }
            paths.push(path);
        }
        Self { context, paths }
    }

    fn generate_path(&self, rng: &mut Rng) -> String {
        let root_prefix = self.context.get_absolute_path("");
        let mut path = rng
            .choice(["", "", "", "./", "../", "~/../", &format!("{root_prefix}/"), &format!("file://{root_prefix}/")])
            .unwrap()
            .to_owned();
        path += rng.choice(&self.paths).unwrap();
        for _ in 0..rng.usize(0..3) {
            path += rng
                .choice([
                    "/..",
                    "/..",
                    "/.",
                    "/",
                    "/a",
                    "/sub",
                    "/outside",
                    "/MARKERNAMX",
                    "/*",
                    "\\..",
                    "/%2e%2e",
                    "/.ENV",
                ])
                .unwrap();
        }
        if rng.usize(..10) == 0 { ".".into() } else { path }
    }

    /// Calls every tool, each with all the arguments that any tool takes a path in.
    fn call_every_tool(&self, server: &mut Server, rng: &mut Rng) -> Vec<String> {
        let tools = collect_strings(&server.tools.clone().into(), "name");
        let call = |tool: &String| {
            let (path, other) = (self.generate_path(rng), self.generate_path(rng));
            let query = rng.choice(["text", "secret"]).unwrap();
            let url = format!("file://{}", self.context.get_absolute_path(&path));
            let glob = rng.choice(["", "", "", "../*", "**/a"]);
            let mut arguments = json!({"path": path, "path_a": path, "path_b": other, "pattern": query, "query": query, "url": url, "glob": glob});
            arguments["ip"] = if tool.ends_with("_ip") { "10.0.0.1".into() } else { Value::Null };
            let reply = server.client.call(tool, arguments).to_string();
            assert!(
                !reply.contains("MARKERNAME") && !reply.contains("MARKERTEXT") && !reply.contains("9.9.9."),
                "{tool} {path:?}: {reply}"
            );
            reply.replace(&self.context.get_absolute_path("../"), "")
        };
        tools.iter().map(call).collect()
    }

    fn capture_state(&self) -> Vec<String> {
        let entries =
            walkdir::WalkDir::new(self.context.root.parent().unwrap()).sort_by_file_name().into_iter().flatten();
        let describe = |entry: walkdir::DirEntry| {
            let content = entry.file_type().is_file().then(|| std::fs::read(entry.path()));
            format!("{:?} {:?} {content:?}", entry.path(), entry.metadata().unwrap().modified())
        };
        entries.filter(|entry| !entry.path().starts_with(&self.context.home)).map(describe).collect()
    }
}

/// Two trees that differ only in their secrets must give the same replies, so not even a count or hash leaks.
#[test]
fn replies_are_independent_of_secrets() {
    let times = regex::Regex::new(r"\d{4}-\d\d-\d\dT[\d:+]+|\b\d{10}\b").unwrap();
    for seed in 0..select_iteration_count(6, 300) {
        let [first, second] = ["secret MARKERTEXT 9.9.9.9\n\n", "hidden MARKERTEXT,9.9.9.10 "].map(|secret| {
            let tree = GeneratedTree::new(seed, secret);
            let (before, log) = (tree.capture_state(), tree.context.home.join("stderr"));
            let mut server =
                Server::start(tree.context.build_command(&["."]).stderr(std::fs::File::create(&log).unwrap()));
            let mut rng = Rng::with_seed(seed);
            let mut replies: Vec<String> = (0..15).flat_map(|_| tree.call_every_tool(&mut server, &mut rng)).collect();
            // Random paths can all miss.
            for _ in 0..200 {
                if !replies.iter().any(|reply| reply.contains("plain text")) {
                    replies.extend(tree.call_every_tool(&mut server, &mut rng));
                }
            }
            assert!(replies.iter().any(|reply| reply.contains("plain text")), "seed {seed} read nothing");
            assert_eq!((tree.capture_state(), std::fs::read_to_string(log).unwrap()), (before, String::new()));
            replies
        });
        for (first, second) in first.iter().zip(&second) {
            assert_eq!(times.replace_all(first, ""), times.replace_all(second, ""), "seed {seed}");
        }
    }
}

#[test]
fn symlink_swap_race() {
    for seed in 0..select_iteration_count(2, 100) {
        let mut tree = GeneratedTree::new(seed, "secret MARKERTEXT 9.9.9.9\n");
        ["swap/a", "swap/sub/a", "file", "key"].iter().for_each(|path| tree.context.write(path, "plain text\n"));
        tree.context.write("prod.env", "secret MARKERTEXT\n");
        [("swap", "../outside"), ("file", "../outside/a"), ("key", "prod.env")]
            .iter()
            .for_each(|(name, target)| tree.context.create_symlink(&format!("{name}.link"), target));
        tree.paths = [".", "swap", "swap/a", "swap/sub", "file", "key"].map(Into::into).into();
        let (mut server, root, is_done) = (tree.context.start_server(), &tree.context.root, AtomicBool::new(false));
        std::thread::scope(|scope| {
            scope.spawn(|| {
                for name in ["swap", "file", "key"].iter().cycle().take_while(|_| !is_done.load(Relaxed)) {
                    let [real, link, temporary] =
                        [name, &format!("{name}.link")[..], "aside"].map(|name| root.join(name));
                    [(&real, &temporary), (&link, &real), (&temporary, &link)]
                        .iter()
                        .for_each(|(from, to)| std::fs::rename(from, to).unwrap());
                }
            });
            let caller = scope.spawn(|| {
                (0..40)
                    .for_each(|round| drop(tree.call_every_tool(&mut server, &mut Rng::with_seed(seed * 100 + round))))
            });
            let outcome = caller.join();
            is_done.store(true, Relaxed);
            outcome.unwrap();
        });
    }
}
