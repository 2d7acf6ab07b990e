use serde_json::{Value, json};

use super::super::model::OmissionKind;
use super::*;

fn parse_json(notebook: Value) -> Document {
    parse(notebook.to_string().as_bytes()).unwrap()
}

fn parse_outputs(outputs: Value) -> Document {
    let mut document = parse_json(json!({"cells": [{"cell_type": "code", "source": "", "outputs": outputs}]}));
    document.text = document.text.strip_prefix("[Cell 1: code]\n\n").unwrap().into();
    document
}

#[test]
fn writes_cells_in_order() {
    let cells = json!([
        {"cell_type": "markdown", "source": ["# Rent\n", "![plan](data:image/png;base64,AAAA+/==) ends"],
            "attachments": {"a.png": {"image/png": "AAAA"}}},
        {"cell_type": "code", "source": "if x:\n    print('```')", "outputs": []},
        {"cell_type": "raw", "source": "\\newpage"},
    ]);
    let document = parse_json(json!({"metadata": {"language_info": {"name": "python"}}, "cells": cells}));
    let expected = "[Cell 1: markdown]\n\n# Rent\n![plan](data:image/png,…) ends\n\n\
        [Cell 2: code]\n\n````python\nif x:\n    print('```')\n````\n\n[Cell 3: raw]\n\n```\n\\newpage\n```\n";
    assert_eq!(document.text, expected);
}

#[test]
fn reads_version_3() {
    let outputs = json!([
        {"output_type": "pyout", "text": ["2"], "html": "<b>two</b>"},
        {"output_type": "stream", "stream": "stderr", "text": "slow"},
        {"output_type": "display_data", "png": "AAAA", "text": "<matplotlib.figure.Figure at 0x10>"},
        {"output_type": "pyerr", "ename": "KeyError", "evalue": "'a'", "traceback": []},
    ]);
    let cells = json!([
        {"cell_type": "heading", "level": 2, "source": "Sum"},
        {"cell_type": "code", "language": "python", "input": ["x = 1", "x + 1"], "outputs": outputs},
    ]);
    let expected = "[Cell 1: heading]\n\n## Sum\n\n[Cell 2: code]\n\n```python\nx = 1\nx + 1\n```\n\n> [Output] 2\n\n\
        > [Output: stderr] slow\n\n> [Image output] image/png\n\n> [Error] KeyError: 'a'\n";
    assert_eq!(parse_json(json!({"worksheets": [{"cells": cells}]})).text, expected);
}

#[test]
fn renders_streams_and_errors_like_a_terminal() {
    let outputs = json!([
        {"output_type": "stream", "name": "stdout", "text": "10%\r50%"},
        {"output_type": "stream", "name": "stdout", "text": "\r100%\r\ndonx\u{8}e\n"},
        {"output_type": "error", "ename": "OSError", "evalue": "full",
            "traceback": ["line 1", "\u{1b}[0;31mOSError\u{1b}[0m: full"]},
    ]);
    assert_eq!(parse_outputs(outputs).text, "> [Output]\n> 100%\n> done\n\n> [Error]\n> line 1\n> OSError: full\n");
}

#[test]
fn selects_one_representation() {
    let placeholder = "<IPython.core.display.HTML object>";
    let cases = [
        (json!({"text/plain": ["   a\n", "0  1"], "text/html": "<p>table"}), "> [Output]\n>    a\n> 0  1\n"),
        (json!({"text/plain": "repr", "text/markdown": "text"}), "> [Output] text\n"),
        (json!({"text/plain": placeholder, "text/html": "<b>Due</b> 30"}), "> [Output] Due 30\n"),
        (json!({"text/plain": "<Response [200]>", "text/html": "<p>ok"}), "> [Output] <Response [200]>\n"),
        (json!({"application/json": {"a": 1}}), "> [Output] {\"a\":1}\n"),
        (json!({"text/plain": "x**2", "image/png": "AAAA"}), "> [Output] x**2\n\n> [Image output] image/png\n"),
    ];
    for (data, expected) in cases {
        let document = parse_outputs(json!([{"output_type": "display_data", "data": data}]));
        assert_eq!((document.text.as_str(), document.omissions.len()), (expected, 0));
    }
}

#[test]
fn output_without_text_is_an_omission() {
    let data = json!({"application/vnd.plotly.v1+json": {}, "text/html": "<script>plot()</script>"});
    let document = parse_outputs(json!([{"output_type": "display_data", "data": data}]));
    let name = "application/vnd.plotly.v1+json output of cell 1".into();
    assert_eq!(document.omissions[0].kind, OmissionKind::EmbeddedPart { name });
}

#[test]
fn removes_wrapped_base64() {
    let source = format!("<img src=\"data:image/png;base64,{0}\n{0}\nAA==\">\nNext line", "A".repeat(76));
    assert_eq!(read_text(&source.into()), "<img src=\"data:image/png,…\">\nNext line");
}

#[test]
fn rejects_other_json() {
    for json in ["{\"a\": 1}", "[]", "{\"cells\": ["] {
        assert!(matches!(parse(json.as_bytes()), Err(DocumentError::Damaged { .. })), "{json}");
    }
}
