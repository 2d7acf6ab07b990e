//! The file cache speeds up a later search and never changes its result.
#![cfg(target_os = "linux")]

use std::time::Duration;

use fastrand::Rng;

use crate::support::*;

const WORDS: [&str; 10] =
    ["warehouse", "Lease", "brûlée", "STRASSE", "\u{212a}elvin", "ſtop", "id_4711", "склад", "倉庫契約", "cafe\u{301}"];
const PATTERNS: &str = r"warehouse lease LEASE brûlée BRÛLÉE kelvin stop id_\d+ ware.*se lease|склад ^Lease СКЛАД 倉庫 café (?i)Strasse x?lease";
const PADDING_BYTES: u64 = 12_000_000;

fn generate_file(rng: &mut Rng) -> Vec<u8> {
    let text: String =
        (0..rng.usize(0..4)).map(|_| format!("{} déjà été à côté\n", rng.choice(WORDS).unwrap())).collect();
    match rng.usize(..7) {
        0 => encode_utf16(&text),
        1 => compress_gzip(&text),
        2 => encoding_rs::WINDOWS_1252.encode(&text).0.into(),
        3 => format!("\0{text}").into(),
        _ => text.into(),
    }
}

/// Searches until one is answered without reading the padding file.
fn wait_until_cached(server: &mut Server) {
    wait_until(|| {
        server.call_complete("grep", json!({"pattern": "absent text"}));
        std::thread::sleep(Duration::from_millis(300));
        let before = server.client.read_proc_value("io", "rchar");
        server.call_complete("grep", json!({"pattern": "other absent text"}));
        server.client.read_proc_value("io", "rchar") - before < 1000
    });
}

#[test]
fn results_match_uncached_server() {
    let (context, mut rng) = (TestContext::new(), Rng::with_seed(7));
    let generate_name = |rng: &mut Rng| format!("{}/{}", rng.choice(["a", "b"]).unwrap(), rng.usize(..20));
    (0..60).for_each(|_| context.write(&generate_name(&mut rng), generate_file(&mut rng)));
    context.write("a/paper.docx", build_docx("warehouse"));
    let mut uncached = context.write_config("[filesystem]\ncache_megabytes = 0").start_server();
    let mut cached = context.write_config("").start_server();
    for round in 0..select_iteration_count(2, 25) {
        // A new padding file, so that the cache is filled again.
        context.write("ballast", "0000000000\n".repeat(PADDING_BYTES as usize / 11));
        std::thread::sleep(Duration::from_secs(2));
        wait_until_cached(&mut cached);
        for _ in 0..25 {
            let path = context.root.join(generate_name(&mut rng));
            match (rng.usize(..5), std::fs::read(&path)) {
                (0, Ok(_)) => std::fs::rename(&path, context.root.join(generate_name(&mut rng))).unwrap(),
                (1, Ok(_)) => std::fs::remove_file(&path).unwrap(),
                (2 | 3, Ok(old)) if old.len() >= 9 => {
                    let (modified, mut same_size) =
                        (path.metadata().unwrap().modified().unwrap(), b"warehouse".to_vec());
                    same_size.resize(old.len(), b'\n');
                    std::fs::write(&path, same_size).unwrap();
                    std::fs::File::open(&path).unwrap().set_modified(modified).unwrap();
                }
                _ => harness::files::write(&path, generate_file(&mut rng)),
            }
            let pattern = rng.choice(PATTERNS.split(' ').collect::<Vec<_>>()).unwrap();
            let query = format!("{} leases", rng.choice(WORDS).unwrap());
            let calls = [
                ("grep", json!({"pattern": pattern})),
                ("grep", json!({"pattern": "warehouse"})),
                ("search_files", json!({"query": query})),
            ];
            for (tool, arguments) in calls {
                assert_eq!(
                    *cached.call_complete(tool, arguments.clone()),
                    *uncached.call_complete(tool, arguments),
                    "round {round}"
                );
            }
        }
        context.write("a/paper.docx", build_docx(WORDS[round as usize % WORDS.len()]));
    }
}

#[test]
fn document_cache_invalidation() {
    let context = TestContext::new();
    context.write("papers/a.pdf", build_pdf(&vec![generate_numbered_lines(50); 40]));
    context.write("papers/b.docx", build_docx("first"));
    std::thread::sleep(Duration::from_secs(3));
    let mut server = context.start_server();
    let [first, second] = [(); 2].map(|()| {
        let before = server.client.read_proc_value("io", "wchar");
        server.call_complete("head", json!({"paths": ["papers/a.pdf", "papers/b.docx"]}));
        server.client.read_proc_value("io", "wchar") - before
    });
    assert!(first > 30_000 && second < 5000, "{first} and {second} bytes went to the parser and the client");
    context.write("papers/b.docx", build_docx("other"));
    assert_eq!(server.collect_content("head", json!({"path": "papers/b.docx"})), "other\n");
    std::fs::rename(context.root.join("papers"), context.root.join(".ssh")).unwrap();
    assert_eq!(server.call_complete("grep", json!({"pattern": "line 7"}))["total"], 0);
}
