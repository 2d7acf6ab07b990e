//! Scores main-content extraction against labelled pages.
//!
//! `cargo bench --bench extraction -- DATA [--worst]`, where DATA holds `pages/` (WCXB) and `articles/` (Scrapinghub's
//! benchmark). Every third page is held out: tuning looks only at the others, which `--worst` lists.
#![expect(clippy::disallowed_methods, reason = "a benchmark reads its own inputs")]

use std::collections::{BTreeMap, HashMap};
use std::io::Read;
use std::path::Path;
use std::time::{Duration, Instant};

use lookout::base::Deadline;
use lookout::html;
use serde::Deserialize;

#[derive(Deserialize)]
struct Label {
    url: Option<String>,
    page_type: Option<String>,
    #[serde(alias = "articleBody")]
    main_content: String,
}

struct PageScore {
    id: String,
    kind: String,
    is_held_out: bool,
    precision: f64,
    recall: f64,
    time: Duration,
}

fn main() {
    let args: Vec<String> = std::env::args().skip(1).collect();
    let data = Path::new(args.iter().find(|arg| !arg.starts_with("--")).expect("usage: extraction DATA [--worst]"));
    let (pages, articles) = (score_pages(&data.join("pages"), 1), score_pages(&data.join("articles"), 4));
    println!("| Set | Pages F1 | Lost | Articles F1 |\n|---|---|---|---|");
    for (name, is_held_out) in [("Tuned on", Some(false)), ("Held out", Some(true)), ("All", None)] {
        let [pages, articles]: [Vec<&PageScore>; 2] = [&pages, &articles].map(|all| {
            all.iter().filter(|page| is_held_out.is_none_or(|expected| page.is_held_out == expected)).collect()
        });
        let lost = compute_weighted_mean(&pages, |page| f64::from(page.recall < 0.5));
        let articles_f1 = compute_f1(
            compute_mean(articles.iter().map(|page| page.precision)),
            compute_mean(articles.iter().map(|page| page.recall)),
        );
        let pages_f1 = compute_weighted_mean(&pages, |page| compute_f1(page.precision, page.recall));
        println!("| {name} | {pages_f1:.3} | {:.1}% | {articles_f1:.3} |", lost * 100.0);
        let meets_target = match is_held_out {
            Some(false) => pages_f1 > 0.87 && articles_f1 > 0.97,
            Some(true) => pages_f1 >= 0.88 && lost < 0.03,
            None => articles_f1 >= 0.95,
        };
        assert!(meets_target, "extraction has become worse");
    }
    println!("| Target | 0.880 held out | under 3% held out | 0.950 over all |");
    println!(
        "\nCPU a page: {:.1} ms",
        compute_mean(pages.iter().chain(&articles).map(|page| page.time.as_secs_f64() * 1000.0))
    );
    if args.iter().any(|arg| arg == "--worst") {
        for set in [&pages, &articles] {
            let mut tuned: Vec<_> = set.iter().filter(|page| !page.is_held_out).collect();
            tuned.sort_by(|a, b| compute_f1(a.precision, a.recall).total_cmp(&compute_f1(b.precision, b.recall)));
            tuned.iter().take(30).for_each(|page| {
                println!("{:.8} {:<14} precision {:.2} recall {:.2}", page.id, page.kind, page.precision, page.recall)
            });
        }
    }
}

fn read_gzip(path: &Path) -> String {
    let mut bytes = Vec::new();
    flate2::read::GzDecoder::new(std::fs::File::open(path).expect("the data directory"))
        .read_to_end(&mut bytes)
        .expect("gzip");
    String::from_utf8_lossy(&bytes).into()
}

/// Compares shingles of `shingle_size` words; single words are compared in lower case.
fn score_pages(directory: &Path, shingle_size: usize) -> Vec<PageScore> {
    let labels: BTreeMap<String, Label> =
        serde_json::from_str(&read_gzip(&directory.join("truth.json.gz"))).expect("labels");
    let word = regex::Regex::new(r"\w+").unwrap();
    // The labels hold no alt text, so images count neither for nor against a page.
    let image = regex::Regex::new(r"!\[[^\]]*\]\([^\s)]*\)").unwrap();
    let count_shingles = |text: &str| {
        let text = if shingle_size == 1 { text.to_lowercase() } else { text.into() };
        let words: Vec<&str> = word.find_iter(&text).map(|word| word.as_str()).collect();
        let mut counts = HashMap::<String, usize>::new();
        words
            .windows(shingle_size.min(words.len()).max(1))
            .for_each(|run| *counts.entry(run.join(" ")).or_default() += 1);
        counts
    };
    let score = |(index, (id, label)): (usize, (String, Label))| {
        let page = read_gzip(&directory.join(format!("html/{id}.html.gz")));
        let url = label.url.and_then(|url| url.parse().ok()).unwrap_or("https://example.com/".parse().unwrap());
        let start_time = Instant::now();
        let markdown = html::extract(&page, &url, &Deadline::unbounded(Default::default()))
            .map(|page| page.markdown)
            .unwrap_or_default();
        let time = start_time.elapsed();
        let markdown = image.replace_all(&markdown, " ");
        let (actual, expected) =
            (count_shingles(&html::without_link_targets(&markdown)), count_shingles(&label.main_content));
        let shared: usize = actual.iter().map(|(run, count)| *count.min(expected.get(run).unwrap_or(&0))).sum();
        let overlap_ratio =
            |counts: &HashMap<String, usize>| shared as f64 / counts.values().sum::<usize>().max(1) as f64;
        PageScore {
            id,
            kind: label.page_type.unwrap_or_default(),
            is_held_out: index % 3 == 2,
            precision: overlap_ratio(&actual),
            recall: overlap_ratio(&expected),
            time,
        }
    };
    labels.into_iter().enumerate().map(score).collect()
}

/// Articles count for half, as they do in WCXB as a whole.
fn compute_weighted_mean(pages: &[&PageScore], value: impl Fn(&PageScore) -> f64) -> f64 {
    compute_mean([true, false].map(|articles| {
        compute_mean(pages.iter().filter(|page| (page.kind == "article") == articles).map(|page| value(page)))
    }))
}

fn compute_mean(values: impl IntoIterator<Item = f64>) -> f64 {
    let (sum, count) = values.into_iter().fold((0.0, 0.0), |(sum, count), value| (sum + value, count + 1.0));
    sum / count
}

fn compute_f1(precision: f64, recall: f64) -> f64 {
    if precision + recall == 0.0 { 0.0 } else { 2.0 * precision * recall / (precision + recall) }
}
