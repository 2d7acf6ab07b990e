//! Prints the result of each check as it completes, and counts the faults.

use std::fmt::Display;
use std::process::ExitCode;

use crate::base::phrase::format_count;
use crate::cli::terminal::print_line;

#[derive(Default)]
pub struct Report {
    fault_count: usize,
}

impl Report {
    pub fn add_success(&mut self, topic: &str, detail: impl Display) {
        print_row("ok", topic, detail);
    }

    /// For an error whose message already includes its remedy.
    pub fn add_fault(&mut self, topic: &str, error: impl Display) {
        self.fault_count += 1;
        print_row("FAULT", topic, error);
    }

    pub fn add_fault_with_remedy(&mut self, topic: &str, error: impl Display, remedy: impl Display) {
        self.add_fault(topic, error);
        print_row("", "", remedy);
    }

    /// Prints the fault count and returns the exit status.
    pub fn finish(self) -> ExitCode {
        if self.fault_count == 0 {
            print_line("No faults.");
            return ExitCode::SUCCESS;
        }
        print_line(format!("{}.", format_count(self.fault_count, "fault")));
        ExitCode::FAILURE
    }
}

fn print_row(status: &str, topic: &str, text: impl Display) {
    print_line(format!("{status:<5} {topic:<14} {text}"));
}
