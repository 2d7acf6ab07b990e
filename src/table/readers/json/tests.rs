use super::*;
use crate::table::readers::testing::{create_deadline, open_source, read_table};

fn read_json(text: &str) -> Result<Vec<String>> {
    Ok(read_table(&*open_json(open_source(text), &create_deadline())?[0])?.0)
}

#[test]
fn layouts_give_the_same_table() {
    let (first, second) = (r#"{"id": 1, "user": {"name": "Ada"}}"#, r#"{"id": 2, "tags": [{"a": 1}]}"#);
    for text in [
        format!("[{first},\n{second}]"),
        format!("{first}\n{second}\n"),
        format!(r#"{{"fields": ["a"], "page": 1, "result": {{"items": [{first}, {second}]}}}}"#),
    ] {
        assert_eq!(read_json(&text).unwrap(), ["id|user.name|tags", "1|Ada|", r#"2||[{"a":1}]"#], "{text}");
    }
}

#[test]
fn late_key_in_streamed_file() {
    let text = format!("[{}{{\"late\": 5}}]", "{\"n\": 123456},".repeat(60_000));
    let source = open_source(harness::files::compress_gzip(text));
    let rows = read_table(&*open_json(source, &create_deadline()).unwrap()[0]).unwrap().0;
    assert_eq!((rows.len(), rows[0].as_str(), rows[60_001].as_str()), (60_002, "n|late", "|5"));
    assert!(rows[1..=60_000].iter().all(|row| row == "123456|"));
}

#[test]
fn invalid_json_names_its_line() {
    for text in ["{\"a\": 1}\n{\"a\": 2}\n{\"a\": ", "[{\"a\": 1},\n{\"a\":\nx}]"] {
        assert!(matches!(read_json(text).unwrap_err().downcast_source(), Some(TableError::InvalidJson { line: 3 })));
    }
}
