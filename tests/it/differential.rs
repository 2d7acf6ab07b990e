//! Seeded differential tests against naive reference implementations.

use fastrand::Rng;

use crate::support::*;

pub fn generate_text(rng: &mut Rng) -> String {
    let pieces = ["needle", "Needle ", "hay ", "é", "語", "\"", "\\", "\t", "\n", "\n", "\r\n", "```"];
    let mut text = "start\n".repeat(rng.usize(0..2));
    for _ in 0..*rng.choice(&[0, 3, 40, 400]).unwrap() {
        let repeats = if rng.usize(..150) == 0 { 500 } else { 1 };
        text += &rng.choice(pieces).unwrap().repeat(repeats);
    }
    text
}

fn generate_tree(context: &TestContext, rng: &mut Rng) {
    let mut directories = vec![String::new()];
    for number in 0..rng.usize(0..150) {
        let name = rng.choice(["a", "B", ".h", "é ", "a-", "z."]).unwrap();
        let path = format!("{}{name}{number}", rng.choice(&directories).unwrap());
        match rng.usize(..8) {
            0 | 1 => context.write(directories.push_mut(path + "/"), ""),
            2 => context.create_symlink(&path, rng.choice([".", "..", "absent"]).unwrap()),
            _ => context.write(&path, generate_text(rng)),
        }
    }
}

#[test]
fn listings_match_reference_walk() {
    for seed in 0..select_iteration_count(10, 300) {
        let (context, mut rng) = (TestContext::new(), Rng::with_seed(seed));
        generate_tree(&context, &mut rng);
        let entries: Vec<_> = walkdir::WalkDir::new(&context.root).min_depth(1).into_iter().flatten().collect();
        let get_relative_path =
            |entry: &walkdir::DirEntry| entry.path().strip_prefix(&context.root).unwrap().to_str().unwrap().to_owned();
        let files = || entries.iter().filter(|entry| entry.file_type().is_file());
        let sum_sizes_below = |directory: &std::path::Path| -> u64 {
            files().filter(|file| file.path().starts_with(directory)).map(|file| file.metadata().unwrap().len()).sum()
        };
        let hidden = entries.iter().filter(|entry| entry.file_name().as_encoded_bytes()[0] == b'.').count();
        let links = entries.iter().filter(|entry| entry.path_is_symlink()).count();
        let counts = json!({"files": files().count(), "symlinks": links, "hidden": hidden, "total": entries.len()});
        let totals = json!({"counts": counts, "size": sum_sizes_below(&context.root)});

        let result_bytes = rng.usize(2000..8000);
        let mut server = context.write_config(format!("[limits]\nresult_bytes = {result_bytes}")).start_server();
        let tree = server.call_complete("tree", json!({}));
        assert_json_includes(&tree, totals.clone());
        assert_json_includes(&server.call_single_item("stat", json!({"path": "."})), totals);
        for entry in tree["entries"].as_array().unwrap().iter().filter(|entry| entry["type"] != "symlink") {
            assert_eq!(entry["size"], sum_sizes_below(&context.root.join(entry["path"].as_str().unwrap())));
        }

        let limit = rng.usize(1..60);
        for (tool, depth) in [("list_dir", 1), ("find", usize::MAX)] {
            let mut found =
                collect_strings(&server.collect_all_items(tool, json!({"limit": limit}), "entries"), "path");
            let mut expected: Vec<_> =
                entries.iter().filter(|entry| entry.depth() <= depth).map(get_relative_path).collect();
            found.sort();
            expected.sort();
            assert_eq!(found, expected, "seed {seed}");
        }
        let mut sizes: Vec<u64> = files().map(|file| file.metadata().unwrap().len()).collect();
        sizes.sort_by(|a, b| b.cmp(a));
        let by_size = server.collect_all_items("find", json!({"sort": "size", "limit": limit}), "entries");
        assert_json_includes(&by_size, sizes.iter().map(|size| json!({"size": size})).collect());

        let mut paths: Vec<String> = files().map(get_relative_path).collect();
        paths.sort();
        let mut matches = Vec::new();
        for path in paths {
            let text = context.read(&path);
            let lines = (1..).zip(text.lines()).filter(|(_, line)| line.contains("Needle hay"));
            matches.extend(lines.map(|(line, _)| json!({"path": path, "line": line})));
        }
        let pages = server.call_all_pages("grep", json!({"pattern": "Needle hay", "limit": limit}));
        assert!(
            pages
                .iter()
                .all(|page| page["total"] == matches.len()
                    && page.text.len().max(page.to_string().len()) <= result_bytes)
        );
        assert_json_includes(
            &pages.iter().flat_map(|page| page["matches"].as_array().unwrap().clone()).collect(),
            matches.into(),
        );
    }
}

#[test]
fn line_ranges_match_reference_split() {
    let context = TestContext::new();
    let mut small_limit_server = context.write_config("[limits]\nresult_bytes = 3000").start_server();
    let mut large_limit_server = context.write_config("[limits]\nresult_bytes = 10_000_000").start_server();
    for seed in 0..select_iteration_count(60, 3000) {
        let mut rng = Rng::with_seed(seed);
        // Some are longer than a read buffer.
        let text = generate_text(&mut rng).repeat(if seed % 5 == 0 { 60 } else { 1 });
        context
            .write("file", [text.clone().into(), encode_utf16(&text), compress_gzip(&text)][seed as usize % 3].clone());
        let lines: Vec<&str> = text.split_inclusive('\n').collect();
        let number = rng.usize(1..=lines.len() + 2);
        let (first, last) =
            (lines[..number.min(lines.len())].concat(), lines[lines.len().saturating_sub(number)..].concat());
        assert!(
            large_limit_server.collect_content("head", json!({"path": "file", "lines": number})) == first,
            "seed {seed}"
        );
        assert!(
            large_limit_server.collect_content("tail", json!({"path": "file", "lines": number})) == last,
            "seed {seed}"
        );
        assert!(
            small_limit_server.collect_content("read_file", json!({"path": "file", "start_line": -(number as i64)}))
                == last,
            "seed {seed}"
        );
        let start = rng.usize(1..=number);
        let range = lines.iter().take(number).skip(start - 1).copied().collect::<String>();
        assert!(
            small_limit_server
                .collect_content("read_file", json!({"path": "file", "start_line": start, "end_line": number}))
                == range,
            "seed {seed}"
        );
        assert_eq!(
            large_limit_server.call_single_item("file_info", json!({"path": "file"}))["lines"],
            lines.len(),
            "seed {seed}"
        );
    }
}
