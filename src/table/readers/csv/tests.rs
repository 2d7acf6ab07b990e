use harness::files::{compress_gzip, encode_utf16};

use super::splitter::{Dialect, Splitter};
use super::*;
use crate::base::Result;
use crate::table::error::TableError;
use crate::table::readers::testing::{create_deadline, open_source, read_table};
use crate::table::row::ExclusionReason::{self, *};
use crate::table::row::ReadReport;

fn read_csv(content: impl Into<Vec<u8>>) -> Result<(Vec<String>, ReadReport)> {
    read_table(&CsvReader::open(open_source(content), &create_deadline())?)
}

/// Also checks that the summary counts the rows that the reader visits.
fn list_excluded_rows(text: &str) -> Vec<(u64, ExclusionReason)> {
    let (rows, report) = read_csv(text).unwrap();
    let (source, deadline) = (open_source(text), create_deadline());
    let summary = CsvStructure::detect(&source, &deadline).unwrap().summarize(&source, &deadline).unwrap();
    assert_eq!(summary.data_row_count as usize, rows.len() - 1, "{text}");
    report.excluded_rows.iter().map(|row| (row.line, row.reason)).collect()
}

#[test]
fn variants_give_the_clean_table() {
    let clean = "part,count,cost\nbolt,4,2\nnut,9,3\nclip,1,7\n";
    let texts = [
        clean.replace(',', ";"),
        clean.replace(',', "\t"),
        clean.replace(',', " | "),
        clean.replace('\n', "\r\n"),
        clean.replace('\n', "\r"),
        clean.replace('\n', ",\n,,,\n\n"),
        format!("sep=:\n{}", clean.replace(',', ":")),
        format!("# one, two\n# three\n{clean}"),
        format!("# {clean}"),
        format!("Stock list\nDate:,2024-01-05\n\n{clean}"),
        format!("Stock list,,\n{clean}\nSource: the warehouse\n"),
        format!("```csv\n{clean}```\n"),
        format!("{clean}Total,14,12\n"),
        clean.replace("bolt", ",pcs,EUR\nbolt"),
        clean.replace("nut", "part,count,cost\nnut"),
    ];
    let encoded = [compress_gzip(clean), encode_utf16(clean)];
    for content in texts.map(String::into_bytes).into_iter().chain(encoded) {
        let rows = read_csv(content.clone()).unwrap().0;
        assert_eq!(rows, ["part|count|cost", "bolt|4|2", "nut|9|3", "clip|1|7"], "{}", content.escape_ascii());
    }
}

#[test]
fn header_detection() {
    let cases = [
        ("a,1\nb,2\nc,3\n", "column1|column2", 3),
        ("2020,1\n2021,2\n2022,3\n", "column1|column2", 3),
        ("name,2023,2024\na,1,2\nb,3,4\n", "name|2023|2024", 2),
        ("name,city\nAda,Oslo\nBob,Bern\n", "name|city", 2),
        ("x,X,,x_2\n1,2,3,4\n5,6,7,8\n", "x|X_3|column3|x_2", 2),
        (",cost\n0,5\n1,6\n", "column1|cost", 2),
        (",Sales,,Cost,\narea,Q1,Q2,Q1,Q2\na,1,2,3,4\nb,5,6,7,8\n", "area|Sales Q1|Sales Q2|Cost Q1|Cost Q2", 2),
        ("area,Sales,Sales\n,Q1,Q2\na,1,2\nb,5,6\n", "area|Sales Q1|Sales Q2", 2),
        ("name,score\nAda,pending\nBob,3\nCy,4\n", "name|score", 3),
        ("full name\nAda King\nBob Ray\n", "full name", 2),
        ("amount\n1,5\n2,25\n", "amount", 2),
        ("a;1,5\nb;2,5\nc;3,5\n", "column1|column2", 3),
        ("a,b\n", "a|b", 0),
    ];
    for (text, expected_names, expected_row_count) in cases {
        let rows = read_csv(text).unwrap().0;
        assert_eq!((rows[0].as_str(), rows.len() - 1), (expected_names, expected_row_count), "{text}");
    }
}

#[test]
fn totals_are_excluded() {
    let grouped = "area,city,n\nN,a,1\nN,b,2\nN Total,,3\nS,c,4\nS,d,6\nS Total,,10\nGrand Total,,13\n";
    assert_eq!(list_excluded_rows(grouped), [(4, Subtotal), (7, Subtotal), (8, Total)]);
    assert_eq!(list_excluded_rows("k;n\na;1.200,50\nb;300,25\nSumme;1.500,75\n"), [(4, Total)]);
    assert_eq!(list_excluded_rows("k,n\na,5\nb,7\n,12\n"), [(4, Total)]);
    assert_eq!(list_excluded_rows("k,n\nTotal,12\na,5\nb,7\n"), [(2, Total)]);
}

#[test]
fn data_named_total_is_kept() {
    for rows in
        ["BP,5\nTotal,7\nShell,4", "BP,5\nShell,4\nTotal,7", "Total,4\nTotal Gas,1", "a,5\nb,4\nTotal Recall,80"]
    {
        assert_eq!(list_excluded_rows(&format!("name,n\n{rows}\n")), []);
    }
}

#[test]
fn malformed_records_name_their_line() {
    let read_error = |text: &str| read_csv(text).map(drop).unwrap_err();
    for text in ["id,part\n1,bolt\n2,\"nut\n3,clip\n", "id,part\n1,bolt\n2,\"nut\n3,\"clip\"\n"] {
        assert!(matches!(read_error(text).downcast_source(), Some(TableError::UnclosedQuote { line: 3 })));
    }
    let error = read_error("name,n\na,1\nb,1,200\nc,3\n");
    assert!(matches!(error.downcast_source(), Some(TableError::ExtraFields { line: 3, .. })));
    assert_eq!(read_csv("a,b,c\n1,2,3\n4,5\n7,8,9\n").unwrap().0[2], "4|5|");
}

#[test]
fn extra_text_is_not_dropped_from_a_text_column() {
    let error = read_csv(format!("n,name\n{}7,Smith, John\n", "1,Ann\n".repeat(100_000))).err().unwrap();
    assert!(matches!(error.downcast_source(), Some(TableError::ExtraFields { line: 100_002, .. })));
}

#[test]
fn wide_table() {
    let join_fields = |prefix: &str| (0..20_000).map(|index| format!("{prefix}{index}")).collect::<Vec<_>>().join(",");
    let rows = read_csv([join_fields("a_rather_long_column_name_"), join_fields("7")].join("\n")).unwrap().0;
    assert_eq!((rows.len(), rows[0].split('|').count()), (2, 20_000));
}

#[test]
fn splitter_round_trips_at_any_chunk_size() {
    let mut random = fastrand::Rng::with_seed(7);
    let dialect = Dialect { delimiter: b',', quote: b'"', has_backslash_escapes: false };
    for _ in 0..300 {
        let mut generate_field =
            || (0..random.usize(..6)).map(|_| random.choice(["a", ",", "\"", "x\ny"]).unwrap()).collect();
        let expected: Vec<Vec<String>> = (0..5).map(|_| (0..3).map(|_| generate_field()).collect()).collect();
        let quote = |field: &String| match field.contains([',', '"', '\n']) {
            true => format!("\"{}\"", field.replace('"', "\"\"")),
            false => field.clone(),
        };
        let text: String =
            expected.iter().map(|row| row.iter().map(quote).collect::<Vec<_>>().join(",") + "\r\n").collect();
        let (mut splitter, mut actual) = (Splitter::new(dialect, 1), Vec::<Vec<String>>::new());
        for chunk in text.as_bytes().chunks(random.usize(1..40)) {
            let result = splitter.split(str::from_utf8(chunk).unwrap(), false, |record| {
                actual.push((0..record.len()).map(|index| record.get(index).into()).collect());
                Ok(true)
            });
            result.unwrap();
        }
        assert_eq!(actual, expected);
    }
}

#[test]
fn partitions_respect_quoted_newlines() {
    let note = format!("{}.", "1,looks like a row\n".repeat(500));
    let quoted_rows = format!("2,\"{note}\"\n").repeat(900);
    // The middle of the file is inside a quoted field, and then between plain rows.
    for (middle, middle_count) in [(format!("3,\"{note}\"\n"), 1), ("3,plain\n".repeat(1000), 1000)] {
        let (rows, report) = read_csv(format!("n,note\n{quoted_rows}{middle}{quoted_rows}n,note\n")).unwrap();
        assert_eq!(rows.len() - 1, 1800 + middle_count);
        assert_eq!(report.excluded_rows[0].line, report.line_count);
    }
}

#[test]
#[ignore = "needs LOOKOUT_TEST_DATA"]
#[expect(clippy::disallowed_methods, reason = "reference data")]
fn delimiter_accuracy() {
    let directory = std::path::Path::new(&std::env::var_os("LOOKOUT_TEST_DATA").unwrap()).join("csv-dialects");
    let annotations = std::fs::read_to_string(directory.join("dialects.tsv")).unwrap();
    let delimiters = [("comma", ','), ("semicolon", ';'), ("tab", '\t'), ("space", ' '), ("vslash", '|')];
    let mut failures = Vec::new();
    for fields in annotations.lines().skip(1).map(|line| line.split('\t').collect::<Vec<_>>()) {
        let expected = delimiters.iter().find(|(name, _)| *name == fields[2]).unwrap().1;
        let source = open_source(std::fs::read(directory.join("files").join(fields[0])).unwrap());
        let actual = CsvStructure::detect(&source, &create_deadline()).map(|structure| structure.schema.delimiter);
        if actual.as_ref().ok() != Some(&Some(expected)) {
            failures.push(format!("{}: {:?}", fields[0], actual.map_err(|error| error.message)));
        }
    }
    println!("{failures:#?}");
    let file_count = annotations.lines().count() - 1;
    assert!(failures.len() * 50 <= file_count);
}
