//! Large logs: searching and counting them, and geolocating their addresses.

use std::path::Path;

use serde_json::json;

use crate::inputs;
use crate::measure::{Row, build_lookout_command, measure_shell};

pub fn run(work_directory: &Path) {
    let root = &inputs::prepare_directory(work_directory, "logs", |directory, rng| {
        inputs::write_access_log(&directory.join("huge.log"), rng, 10_600_000);
        inputs::write_access_log(&directory.join("access.log"), rng, 1_000_000);
        measure_shell(directory, "gzip -kf access.log");
        std::fs::write(directory.join("country.mmdb.gz"), include_bytes!("../../data/dbip-country-lite.mmdb.gz"))
            .expect("room");
        measure_shell(directory, "gunzip -kf country.mmdb.gz");
    });
    let measure_lookout =
        |label, tool, arguments| Row::measure(label, &mut build_lookout_command(root), tool, arguments);
    Row::print_header();
    measure_lookout(
        "`grep`, 2 GB log",
        "grep",
        json!({"pattern": "rare-page", "path": "huge.log", "case_sensitive": true}),
    )
    .print_count_comparison("ripgrep", root, "rg -c rare-page huge.log", "/total", Some(1.5));
    measure_lookout("`grep`, gzipped log", "grep", json!({"pattern": "rare-page", "path": "access.log.gz"}))
        .print_count_comparison("ripgrep", root, "rg -z -i -c rare-page access.log.gz", "/total", Some(1.0));
    let info = measure_lookout("`file_info`, 2 GB log", "file_info", json!({"paths": "huge.log"}));
    let (cost, output) = measure_shell(root, "wc -l < huge.log; sha256sum < huge.log");
    let item = &info.lookout_call.fields["results"][0];
    assert!(
        output.starts_with(&format!("{}\n{} ", item["lines"], item["sha256"].as_str().expect("a hash"))),
        "{output}"
    );
    info.print_comparison("wc -l, sha256sum", cost, Some(1.0));

    let stats = measure_lookout("1M log lines to countries", "get_stats", json!({"path": "access.log"}));
    assert_eq!(stats.lookout_call.get_number("/hits"), 1_000_000);
    stats.print_comparison("geoipsed, sort, uniq", measure_geoipsed(work_directory, root), Some(5.0));
    let (cost, report) = measure_shell(
        root,
        "goaccess access.log --log-format=COMBINED --geoip-database=country.mmdb --no-progress -o json",
    );
    let report: serde_json::Value = serde_json::from_str(&report).expect("GoAccess's report");
    assert_eq!(report["general"]["valid_requests"], 1_000_000);
    stats.print_comparison("GoAccess", cost, Some(50.0));

    let address = json!({"ips": "8.8.8.8"});
    measure_lookout("First `lookup_ip`, built in", "lookup_ip", address.clone()).print_time_target(50.0);
    Row::measure(
        "First `lookup_ip`, city database",
        build_lookout_command(root).arg("--geoip-db").arg(find_city_database(work_directory)),
        "lookup_ip",
        address,
    )
    .print_time_target(150.0);
}

fn find_city_database(work_directory: &Path) -> std::path::PathBuf {
    work_directory.join(measure_shell(work_directory, "find venv -name '*.mmdb'").1.trim())
}

/// geoipsed parses `Chrome/120.0.0.0` as an address, so its counts cannot be compared.
fn measure_geoipsed(work_directory: &Path, root: &Path) -> crate::measure::Cost {
    let databases = inputs::prepare_directory(work_directory, "geoipsed", |directory, _| {
        std::fs::copy(find_city_database(work_directory), directory.join("GeoLite2-City.mmdb")).expect("room");
        std::fs::copy(root.join("country.mmdb"), directory.join("GeoLite2-ASN.mmdb")).expect("room");
    });
    let (cost, output) = measure_shell(
        root,
        &format!("geoipsed -I '{}' -o -t '{{country_iso}}' access.log | sort | uniq -c", databases.display()),
    );
    assert!(output.contains(" US\n"), "{output}");
    cost
}
