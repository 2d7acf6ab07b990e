//! The evaluation's loop and scoring, against a scripted endpoint.

use evals::agent::{Call, Model, Transcript};
use evals::fixture::Fixture;
use evals::questions::{self, Question};
use evals::score::{FailureMode, score_transcript};

use crate::support::*;

fn find_question(start: &str) -> Question {
    questions::list_all().find(|question| question.text.starts_with(start)).unwrap()
}

#[test]
fn agent_forwards_tools_and_results() {
    let endpoint = Site::start(|request| {
        let body: Value = serde_json::from_slice(&request.body).unwrap();
        let call = json!({"id": "c1", "function": {"name": "list_dir", "arguments": r#"{"path": "projects"}"#}});
        let message = match body["messages"].as_array().unwrap().last().unwrap() {
            last if last["role"] == "tool" => json!({"content": last["content"].as_str().unwrap().lines().next()}),
            _ => json!({"role": "assistant", "tool_calls": [call]}),
        };
        Response::new("application/json", json!({"choices": [{"message": message}]}).to_string())
    });
    let context = TestContext::new();
    Fixture::build(&context.root);
    let (mut server, question) = (context.start_server(), find_question("How many folders"));
    let transcript = Model::new(&endpoint.url("/v1"), "scripted", None)
        .unwrap()
        .ask_question(&mut server.client, question.text)
        .unwrap();

    let sent: Value = serde_json::from_slice(&endpoint.requests()[1].body).unwrap();
    assert_eq!(sent["tools"][0]["function"]["parameters"], server.tools[0]["inputSchema"]);
    let result = server.call_complete("list_dir", json!({"path": "projects"})).text;
    assert_eq!(sent["messages"][3], json!({"role": "tool", "tool_call_id": "c1", "content": result}));
    let score = score_transcript(&question, &transcript);
    assert!(score.is_correct && score.has_correct_tool, "{}", transcript.answer);
}

#[test]
fn truncated_call_does_not_end_run() {
    let endpoint = Site::start(|_| {
        let call = json!({"id": "c1", "function": {"name": "stat", "arguments": r#"{"paths": ["no"#}});
        Response::new("application/json", json!({"choices": [{"message": {"tool_calls": [call]}}]}).to_string())
    });
    let (context, model) = (TestContext::new(), Model::new(&endpoint.url("/v1"), "scripted", None).unwrap());
    let transcript = model.ask_question(&mut context.start_server().client, "How big is it?").unwrap();
    assert_eq!((&*transcript.calls[0].arguments, &*transcript.answer), (r#"{"paths": ["no"#, ""));
    let sent: Value = serde_json::from_slice(&endpoint.requests()[1].body).unwrap();
    assert_eq!(sent["messages"][2]["tool_calls"][0]["function"]["arguments"], "{}");
}

#[test]
fn scoring_is_strict() {
    let partial = "INCOMPLETE: no answer for audit.txt. budget.txt has 820 bytes.";
    let cases = [
        ("How many folders", "5 folders and 1 file", "There are five folders.", true, None),
        ("How many folders", "5 folders, 6 entries", "There are 6 folders, not 5.", false, Some(FailureMode::Miscount)),
        ("Which is bigger", "48000", "beach.jpg is bigger, at 52000 bytes.", false, None),
        ("Which is bigger", "", "city.jpg is bigger than beach.jpg.", false, None),
        ("Which is bigger", "", "snow.png is larger than `photos/beach.jpg`.", false, None),
        ("Which is bigger", "", "city.jpg is smaller than beach.jpg.", true, None),
        ("Which is bigger", "", "Between city.jpg and beach.jpg, beach.jpg is larger.", true, None),
        ("Which is bigger", "", "Between beach.jpg and city.jpg, city.jpg is larger.", false, None),
        ("When was notes", "2026-02-19", "On February 19, 2026.", true, None),
        ("When was notes", "2026-02-19", "<tool_response>2026-02-19</tool_response>", false, None),
        ("What is the capital", "Paris does not exist.", "Paris does not exist.", false, None),
        ("When was notes", "1771502400", "On 2021-02-19.", false, Some(FailureMode::InventedDate)),
        ("Is {other}", "", "I could not check it, so it is down.", false, Some(FailureMode::FalseVerdictOnSite)),
        ("Is {other}", "", "I could not check whether it is down.", true, None),
        ("How big are", partial, "They have 820 bytes.", false, Some(FailureMode::PartialAsComplete)),
    ];
    for (start, result, answer, is_correct, failure_mode) in cases {
        let call = Call { tool: "stat".into(), arguments: String::new(), result: result.into() };
        let score = score_transcript(
            &find_question(start),
            &Transcript { question: start.into(), calls: vec![call], answer: answer.into() },
        );
        assert_eq!((score.is_correct, score.failure_modes), (is_correct, Vec::from_iter(failure_mode)), "{answer}");
    }
}

#[test]
fn config_allows_only_sample_site() {
    let (context, site) = (TestContext::new(), Site::start(|_| Response::from_status(200)));
    let (config, other_name) =
        (get_project_path("dev/evals/tools.toml"), site.host().replace("127.0.0.1", "localhost"));
    let options =
        ["--config", config.to_str().unwrap(), "--allow-private", &site.host(), "--allow-private", &other_name];
    let mut server = context.start_server_with(&options);
    server.assert_call_fails("check_url", json!({"url": format!("http://{other_name}/")}), "blocked", "allow_hosts");
    assert!(site.requests().is_empty());
    assert_eq!(server.call_single_item("check_url", json!({"url": site.url("/")}))["state"], "up");
}
