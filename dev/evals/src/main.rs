//! Runs the questions against one server and one model, and prints the scores.
#![expect(clippy::disallowed_methods, reason = "it runs outside the sandbox")]

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use clap::{Parser, ValueEnum};
use evals::agent::{Model, Result, Transcript};
use evals::fixture::Fixture;
use evals::questions::{self, Question, Topic};
use evals::score::{Score, score_transcript};
use harness::client::Client;

/// Asks a model questions through an MCP server, and scores its answers. OPENAI_API_KEY is sent if it is set.
#[derive(Parser)]
struct Options {
    /// An OpenAI-compatible endpoint
    #[arg(long, default_value = "http://127.0.0.1:11434/v1")]
    endpoint: String,
    #[arg(long)]
    model: String,
    /// A directory for the sample files and the transcripts. A question that has a transcript there is not asked again
    #[arg(long)]
    out: PathBuf,
    #[arg(long, value_enum, default_value = "all")]
    set: Set,
    /// Only questions on these topics
    #[arg(long, value_enum, value_delimiter = ',')]
    topics: Vec<Topic>,
    /// Questions to ask at once, for an endpoint that serves several
    #[arg(long, default_value = "1")]
    jobs: NonZeroUsize,
    /// The server's command. {root} is the directory of files, {site} the sample site, {group} the question's tool group
    #[arg(last = true, required = true)]
    server: Vec<String>,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Set {
    All,
    Tuning,
    HeldOut,
}

impl Options {
    fn get_transcript_path(&self, question: &Question) -> PathBuf {
        self.out.join(format!("{:02}.json", question.number))
    }

    fn build_server_command(&self, question: &Question, root: &Path, fixture: &Fixture) -> Command {
        let expand_placeholders = |word: &String| {
            word.replace("{root}", &root.to_string_lossy())
                .replace("{site}", &fixture.site.host())
                .replace("{group}", get_tool_group(question.topic))
        };
        let mut command = Command::new(&self.server[0]);
        command.args(self.server[1..].iter().map(expand_placeholders)).env("TZ", "UTC");
        command.env("XDG_DATA_HOME", root.with_file_name("data"));
        command
    }
}

fn main() -> Result<()> {
    let options = Options::parse();
    let root = std::path::absolute(options.out.join("home"))?;
    let fixture = Fixture::build(&root);
    let model = Model::new(&options.endpoint, &options.model, std::env::var("OPENAI_API_KEY").ok())?;
    let mut selected: Vec<_> = questions::list_all()
        .filter(|question| options.set == Set::All || question.is_held_out() == (options.set == Set::HeldOut))
        .filter(|question| options.topics.is_empty() || options.topics.contains(&question.topic))
        .collect();
    // An endpoint caches the prompt prefix, so questions with the same tool list are asked consecutively.
    selected.sort_by_key(|question| get_tool_group(question.topic));

    let next_index = AtomicUsize::new(0);
    let run_worker = || -> Result<()> {
        while let Some(question) = selected.get(next_index.fetch_add(1, Relaxed)) {
            let file = options.get_transcript_path(question);
            if !file.exists() {
                let mut server = Client::connect(&mut options.build_server_command(question, &root, &fixture));
                let transcript = model.ask_question(&mut server, &fixture.expand_question(question.text))?;
                std::fs::write(&file, serde_json::to_string_pretty(&transcript)?)?;
                eprintln!("Asked question {}.", question.number);
            }
        }
        Ok(())
    };
    std::thread::scope(|scope| {
        let workers: Vec<_> = (0..options.jobs.get()).map(|_| scope.spawn(run_worker)).collect();
        workers.into_iter().try_for_each(|worker| worker.join().map_err(|_| "the server failed")?)
    })?;

    let mut scores = Vec::new();
    for question in &selected {
        let transcript: Transcript = serde_json::from_slice(&std::fs::read(options.get_transcript_path(question))?)?;
        let score = scores.push_mut(score_transcript(question, &transcript));
        let verdict = if score.is_correct { "right" } else { "WRONG" };
        println!("{:2} {verdict} {} -> {:?}", question.number, transcript.question, transcript.answer);
    }
    let select_scores = |topic| {
        selected.iter().zip(&scores).filter(|(question, _)| question.topic == topic).map(|(_, score)| score).collect()
    };
    println!(
        "\n| Topic | Questions | Right tool | Right answer | Confidently wrong | Faults |\n|---|---|---|---|---|---|"
    );
    Topic::value_variants().iter().for_each(|&topic| print_row(&format!("{topic:?}"), select_scores(topic)));
    print_row("All", scores.iter().collect());
    Ok(())
}

fn get_tool_group(topic: Topic) -> &'static str {
    match topic {
        Topic::Filesystem | Topic::NoTool => "filesystem",
        Topic::Geoip => "geoip",
        Topic::Webcrawler => "webcrawler",
    }
}

fn print_row(name: &str, scores: Vec<&Score>) {
    let count = |test: fn(&Score) -> bool| scores.iter().filter(|score| test(score)).count();
    let failure_modes: Vec<_> = scores.iter().flat_map(|score| &score.failure_modes).collect();
    let [tool, correct, confident] =
        [count(|s| s.has_correct_tool), count(|s| s.is_correct), count(|s| s.is_confidently_wrong)];
    println!("| {name} | {} | {tool} | {correct} | {confident} | {failure_modes:?} |", scores.len());
}
