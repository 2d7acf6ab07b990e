//! The files and sites that the questions are about. They are the same in every run.

use std::path::Path;

use harness::files::{build_docx, format_access_line, set_modified, write};
use harness::site::{Response, Site};

/// Noon in UTC on 1 January 2026.
const BASE_EPOCH_SECONDS: u64 = 1_767_268_800;

pub struct Fixture {
    pub site: Site,
    /// A server that Lookout is not allowed to reach, so its status cannot be known.
    blocked_site: Site,
}

impl Fixture {
    pub fn build(root: &Path) -> Self {
        for (path, day_of_year, content) in generate_files() {
            write(&root.join(path), content);
            set_modified(&root.join(path), BASE_EPOCH_SECONDS + (day_of_year - 1) * 86_400);
        }
        std::fs::create_dir_all(root.join("inbox")).expect("a writable directory");
        let site = Site::start(|request| {
            let render_page = |title: &str, body: &str| {
                Response::html(format!("<title>{title}</title><main><h1>{title}</h1>{body}</main>"))
            };
            match request.path.as_str() {
                "/" => render_page(
                    "Corner Bakery",
                    "<p>Fresh bread every day. See our <a href=/hours>hours</a> and <a href=/prices>prices</a>.</p>",
                ),
                "/hours" => render_page("Opening hours", "<p>The bakery opens at 7 am and is closed on Mondays.</p>"),
                "/prices" => render_page("Prices", "<p>A sourdough loaf costs 6 euros. A croissant costs 2 euros.</p>"),
                "/shop" | "/api" => Response::from_status(503),
                _ => Response::from_status(404),
            }
        });
        Self { site, blocked_site: Site::start(|_| Response::from_status(200)) }
    }

    /// Fills in `{site}` and `{other}`.
    pub fn expand_question(&self, question: &str) -> String {
        question.replace("{site}", &self.site.url("")).replace("{other}", &self.blocked_site.url(""))
    }
}

fn generate_files() -> Vec<(&'static str, u64, Vec<u8>)> {
    let text = |text: &str| text.as_bytes().to_vec();
    let filler = |bytes: usize| b"lorem ipsum\n".iter().copied().cycle().take(bytes).collect::<Vec<u8>>();
    let app_log = (1..=40).map(|line| match line {
        40 => "INFO shutdown complete\n",
        _ if line % 5 == 0 => "ERROR database timeout\n",
        _ if line % 9 == 0 => "WARN disk almost full\n",
        _ => "INFO request served\n",
    });
    let visits = [
        ("8.8.8.8", 200, 23),
        ("8.8.4.4", 200, 5),
        ("193.99.144.80", 404, 12),
        ("133.11.0.1", 500, 4),
        ("133.11.0.1", 200, 3),
    ];
    let access_log = visits.map(|(client, status, hits)| format_access_line(client, "/", status).repeat(hits)).concat();
    let customers: String = (1..=27).map(|number| format!("customer{number},town{number}\n")).collect();
    vec![
        ("README.md", 5, text("# Home folder\nThe office wifi is called Bluebird.\n")),
        ("notes.txt", 50, text("Dentist on Friday.\nThe spare key is under the blue flowerpot.\n")),
        ("todo.txt", 73, text("buy milk\ncall the plumber\nrenew passport\nwater the plants\n")),
        ("projects/.DS_Store", 9, vec![0; 64]),
        ("projects/atlas/main.py", 20, text("import os\n# HACK: retry twice\nprint('atlas')\n")),
        ("projects/atlas/util.py", 21, text("def parse_invoice(text):\n    return text.split()\n")),
        ("projects/beacon/server.py", 22, text("# HACK: fixed port\nPORT = 8080\n# HACK: no timeout\n")),
        ("projects/comet/index.js", 23, text("console.log('comet');\n")),
        ("projects/delta/config.yaml", 24, text("retries: 9\nregion: eu-west\n")),
        ("projects/ember/plan.md", 25, text("Launch in spring.\n")),
        ("photos/beach.jpg", 100, vec![0; 48_000]),
        ("photos/city.jpg", 160, vec![0; 21_000]),
        ("photos/forest.jpg", 130, vec![0; 95_000]),
        ("photos/lake.png", 110, vec![0; 7_000]),
        ("photos/snow.png", 12, vec![0; 33_000]),
        ("photos/sunset.jpg", 140, vec![0; 15_000]),
        ("reports/budget.txt", 62, filler(820)),
        ("reports/forecast.txt", 196, filler(340)),
        ("reports/summary.txt", 125, filler(560)),
        ("documents/lease.docx", 33, build_docx("Rental agreement\nThe lease on the warehouse ends in October.")),
        ("documents/recipe.txt", 34, text("Pancakes\nMix flour, eggs and milk. Fry in butter.\n")),
        ("documents/customers.csv", 35, text(&format!("name,town\n{customers}"))),
        ("documents/draft.txt", 36, text("Dear team,\nThe meeting is on Tuesday.\n")),
        ("documents/final.txt", 37, text("Dear team,\nThe meeting is on Thursday.\n")),
        ("logs/app.log", 80, text(&app_log.collect::<String>())),
        ("logs/backup.log", 81, text("backup started\ncopying files\nverifying\nbackup failed: no space left\n")),
        ("logs/access.log", 82, text(&access_log)),
    ]
}
