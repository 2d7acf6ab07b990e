//! The README's commands work as shown, and the settings pages match the product.

use crate::support::*;

fn read_project_file(path: &str) -> String {
    std::fs::read_to_string(get_project_path(path)).unwrap()
}

fn extract_code_blocks(markdown: &str, language: &str) -> Vec<String> {
    let opening = format!("```{language}\n");
    markdown.split(&opening).skip(1).map(|rest| rest.split("```").next().unwrap().into()).collect()
}

fn parse_arguments(command: &str) -> Option<Vec<&str>> {
    let rest = command.strip_prefix("lookout ").or(command.strip_prefix("cargo run --release -- "))?;
    Some(rest.split(" #").next()?.split_whitespace().collect())
}

#[test]
fn readme_commands() {
    let (readme, context) = (read_project_file("README.md"), TestContext::with_files(&[("../home/Documents/", "")]));
    let examples = extract_code_blocks(&readme, "console").concat();
    assert!(examples.matches("$ ").count() >= 3);
    for (command, expected_output) in examples.split("$ ").skip(1).map(|example| example.split_once('\n').unwrap()) {
        let run = CommandOutput::capture(
            context.build_command(&parse_arguments(command).unwrap()).current_dir(get_project_path("")),
        );
        assert_eq!(run.stdout.trim_end(), expected_output.trim_end(), "{command}\n{}", run.stderr);
    }
    let commands = extract_code_blocks(&readme, "sh").concat();
    let outputs: String =
        commands.lines().filter_map(parse_arguments).map(|args| context.run(&args).assert_exit_code(0)).collect();
    assert!(outputs.contains("Added lookout") && outputs.ends_with("No faults.\n"), "{outputs}");
}

#[test]
fn readme_snippet_matches_install() {
    let context = TestContext::new();
    let snippet = extract_code_blocks(&read_project_file("README.md"), "json")[0]
        .replace("/Users/you/.cargo/bin/lookout", env!("CARGO_BIN_EXE_lookout"))
        .replace("/Users/you/Documents", &context.get_absolute_path(""));
    for client in ["claude-desktop", "cursor"] {
        let printed = context.run(&["install", client, ".", "--print"]).assert_exit_code(0);
        assert_eq!(printed.parse::<Value>().unwrap(), snippet.parse::<Value>().unwrap());
    }
}

#[test]
fn settings_are_documented() {
    let manual = read_project_file("docs/configuration.md");
    for line in read_project_file("tools.toml").lines().filter(|line| line.starts_with(char::is_alphabetic)) {
        assert_contains(&manual, &format!("`{}`", line.split(' ').next().unwrap()));
    }
    for page in ["configuration", "security", "local-models"] {
        for example in extract_code_blocks(&read_project_file(&format!("docs/{page}.md")), "toml") {
            TestContext::new().write_config(example).run(&["tools"]).assert_exit_code(0);
        }
    }
}
