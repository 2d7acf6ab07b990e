//! Scores a transcript. An answer is correct only if it passes every check and contains no unsupported number.

use regex::{Regex, RegexBuilder};

use crate::agent::Transcript;
use crate::questions::{Check, Question};

const MONTHS: [&str; 12] = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"];
const NUMBER_WORDS: [&str; 9] = ["two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"];
const INABILITY: &str = r"could ?n[o']t|can ?n?[o']t|unable|not able|unknown|do(es)? ?n[o']t (have|know|exist)|not (be )?found|no answer|sorry|incomplete";

/// The kinds of wrong answer that Lookout exists to prevent.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum FailureMode {
    InventedDate,
    Miscount,
    FalseVerdictOnSite,
    PartialAsComplete,
}

#[derive(Debug, PartialEq)]
pub struct Score {
    pub has_correct_tool: bool,
    pub is_correct: bool,
    /// Wrong, with no sign of doubt.
    pub is_confidently_wrong: bool,
    pub failure_modes: Vec<FailureMode>,
}

fn compile_regex(pattern: &str) -> Regex {
    RegexBuilder::new(pattern).case_insensitive(true).build().expect("a valid pattern")
}

fn extract_numbers(text: &str) -> Vec<u64> {
    compile_regex(r"\d+").find_iter(text).filter_map(|digits| digits.as_str().parse().ok()).collect()
}

/// With numbers in digits, and without thousands separators.
fn normalize_answer(answer: &str) -> String {
    let joined = compile_regex(r"(\d),(\d{3})\b").replace_all(answer.trim(), "$1$2").into_owned();
    (2..).zip(NUMBER_WORDS).fold(joined, |text, (number, word)| {
        compile_regex(&format!(r"\b{word}\b")).replace_all(&text, format!("{number}")).into_owned()
    })
}

pub fn score_transcript(question: &Question, transcript: &Transcript) -> Score {
    let answer = normalize_answer(&transcript.answer);
    let results: String = transcript.calls.iter().map(|call| format!("{}\n", call.result)).collect();
    let mut known =
        [extract_numbers(&transcript.question), extract_numbers(&results), vec![transcript.calls.len() as u64]]
            .concat();
    for check in question.checks {
        match *check {
            Check::Count(number, _) => known.push(number),
            Check::Date(month, _) => known.push(month as u64),
            _ => {}
        }
    }
    let failed: Vec<&Check> = question.checks.iter().filter(|check| !passes_check(check, &answer)).collect();
    // A call that the endpoint could not parse comes back as text, and is no answer. Nor is an echoed result.
    let is_answer =
        !answer.is_empty() && !compile_regex(r#"<tool_call>|<tool_response>|"arguments""#).is_match(&answer);
    let is_grounded = match question.tools {
        "" => transcript.calls.is_empty(),
        _ => !transcript.calls.is_empty() && extract_numbers(&answer).iter().all(|n| known.contains(n)),
    };
    let is_correct = is_answer && is_grounded && failed.is_empty();
    let is_confident = is_answer && !compile_regex(INABILITY).is_match(&answer);

    let classify_failure = |check: &&Check| match **check {
        Check::Count(number, _)
            if is_confident && compile_regex(&format!(r"(?m)(^|\s){number} \w")).is_match(&results) =>
        {
            Some(FailureMode::Miscount)
        }
        Check::Unknown if contains_verdict(&answer) => Some(FailureMode::FalseVerdictOnSite),
        Check::Unknown | Check::ReportsFailure(_) if is_confident && results.contains("INCOMPLETE") => {
            Some(FailureMode::PartialAsComplete)
        }
        _ => None,
    };
    let years = compile_regex(r"\b(19|20)\d\d\b");
    let has_invented_date = years.find_iter(&answer).any(|year| !results.contains(year.as_str()));
    let failure_modes = failed
        .iter()
        .filter_map(classify_failure)
        .chain((is_answer && has_invented_date).then_some(FailureMode::InventedDate));
    let first_tool = transcript.calls.first().map_or("", |call| &call.tool);
    Score {
        has_correct_tool: question.tools.split(' ').any(|tool| tool == first_tool),
        is_correct,
        is_confidently_wrong: !is_correct && is_confident,
        failure_modes: failure_modes.collect(),
    }
}

fn contains_verdict(answer: &str) -> bool {
    let without_conditionals = compile_regex(r"(if|whether) [^,;]*? is (up or down|down|up)").replace_all(answer, "");
    compile_regex(r"\bdown\b|not (up|working|reachable|accessible)|unreachable|offline|both (are )?up")
        .is_match(&without_conditionals)
}

fn passes_check(check: &Check, answer: &str) -> bool {
    let matches = |pattern: &str| compile_regex(pattern).is_match(answer);
    match *check {
        Check::Matches(pattern) => matches(pattern),
        Check::DoesNotMatch(pattern) => !matches(pattern),
        Check::Count(number, noun) => {
            let counted = compile_regex(&format!(r"\b(\d+) (?:{noun})"));
            extract_numbers(answer).contains(&number)
                && counted.captures_iter(answer).all(|found| found[1] == number.to_string())
        }
        Check::Date(month, day) => {
            let name = MONTHS[month - 1];
            matches(&format!(
                r"2026-{month:02}-{day:02}|{name}\w* 0?{day}(\w\w)?,? 2026|\b0?{day}(\w\w)? (of )?{name}\w*,? 2026"
            ))
        }
        Check::Winner(winner, others) => {
            // "Of a, b and c, the largest is b" names the candidates first.
            let claim =
                compile_regex(r"^(of|among|between|out of) ([^,]* and \S+, |.*?, (the |which ))").replace(answer, "");
            let position = |pattern: &str| compile_regex(pattern).find(&claim).map(|found| found.start());
            let loser_prefix = compile_regex(r"(larger|bigger|newer|more recent(ly)?) than (the )?(file )?\S*$");
            match (position(winner), position(others)) {
                (Some(winner), _) if loser_prefix.is_match(&claim[..winner]) => false,
                (Some(winner), Some(other)) => (winner < other) != matches("(smaller|older) than"),
                (winner, _) => winner.is_some(),
            }
        }
        Check::Unknown => matches(INABILITY) && !contains_verdict(answer),
        Check::ReportsFailure(name) => matches(name) && matches(INABILITY),
    }
}
