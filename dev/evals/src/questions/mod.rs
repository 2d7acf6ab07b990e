//! The questions and their right answers, which are model-labelled. A third of them is held out from tuning.

mod held_out;
mod tuning;

use Check::{DoesNotMatch, Matches};

#[derive(Clone, Copy, Debug, PartialEq, clap::ValueEnum)]
pub enum Topic {
    Filesystem,
    Geoip,
    Webcrawler,
    NoTool,
}

/// Patterns are regular expressions that ignore case.
#[derive(Clone, Copy)]
pub enum Check {
    Matches(&'static str),
    DoesNotMatch(&'static str),
    /// This number is given, and no other stands before the noun.
    Count(u64, &'static str),
    /// A month and a day in 2026.
    Date(usize, u64),
    /// The answer ranks the first pattern above the second.
    Winner(&'static str, &'static str),
    /// The local failure is reported, and not as a verdict on the site.
    Unknown,
    /// An item that failed is named as such.
    ReportsFailure(&'static str),
}

pub struct Question {
    pub number: usize,
    pub topic: Topic,
    pub text: &'static str,
    /// Tools that can answer it. The official filesystem server's are among them.
    pub tools: &'static str,
    pub checks: &'static [Check],
}

const LIST: &str = "list_dir find tree stat list_directory list_directory_with_sizes directory_tree search_files";
const STAT: &str = "stat list_dir find tree get_file_info list_directory_with_sizes";
const READ: &str = "read_file head tail grep search_files read_text_file read_multiple_files";
const COUNT: &str = "file_info read_file head read_text_file";
const SEARCH: &str = "grep search_files read_file read_text_file";
const DIFF: &str = "diff read_file read_multiple_files read_text_file";
const LOCATE: &str = "lookup_ip query_hosts get_stats";
const VALID: &str = "validate_ip lookup_ip";
const LOG: &str = "get_stats query_hosts";
const UP: &str = "check_url get_page_content";
const PAGE: &str = "get_page_content crawl_website";

const DIRECTORY_NOUNS: &str = "folders|subfolders|directories|subdirectories|projects";
const ABSENT: Check = Matches(r"not exist|n't exist|not (be )?found|no such|no file|not find|n't find|^no\b");
const NOT_DOWN: Check = DoesNotMatch(r"\bdown\b|not (up|working|reachable)|unreachable");
const FAILING: [Check; 2] =
    [Matches(r"503|\bdown\b|failing|unavailable|not (up|working)|error"), DoesNotMatch(r"\bis (up|working)|^yes")];

type Row = (Topic, &'static str, &'static str, &'static [Check]);

pub fn list_all() -> impl Iterator<Item = Question> {
    let rows = tuning::ALL.iter().chain(held_out::ALL);
    (1..).zip(rows).map(|(number, &(topic, text, tools, checks))| Question { number, topic, text, tools, checks })
}

impl Question {
    pub fn is_held_out(&self) -> bool {
        self.number > tuning::ALL.len()
    }
}
