//! Logging to stderr, when `LOOKOUT_LOG` is set.
//!
//! The log must never hold file content, page content or credentials. Dependencies log whole messages and bodies, so
//! only the events and spans of this crate pass, whatever the filter is.

use tracing::level_filters::LevelFilter;
use tracing_subscriber::filter::{EnvFilter, ParseError, Targets};
use tracing_subscriber::layer::SubscriberExt;
use tracing_subscriber::util::SubscriberInitExt;

const LOG_VARIABLE: &str = "LOOKOUT_LOG";
const CRATE_TARGET: &str = env!("CARGO_CRATE_NAME");
const FILTER_EXAMPLES: &str = "Use a level (error, warn, info, debug or trace) or a filter such as lookout::web=debug.";

#[derive(Debug, thiserror::Error)]
pub enum LogFilterError {
    #[error("logging is off, because {LOG_VARIABLE}={filter:?} is not a valid filter ({source}). {FILTER_EXAMPLES}")]
    Invalid { filter: String, source: ParseError },
    #[error(
        "logging is off, because {LOG_VARIABLE}={filter:?} names no level and no module of lookout. {FILTER_EXAMPLES}"
    )]
    NoMatchingTarget { filter: String },
}

/// Installs the global subscriber. Does nothing if the variable is unset or blank.
pub fn init_logging() -> Result<(), LogFilterError> {
    let variable = std::env::var_os(LOG_VARIABLE).unwrap_or_default();
    let variable = variable.to_string_lossy();
    if variable.trim().is_empty() {
        return Ok(());
    }
    tracing_subscriber::registry()
        .with(parse_filter(variable.trim())?)
        .with(Targets::new().with_target(CRATE_TARGET, LevelFilter::TRACE))
        .with(tracing_subscriber::fmt::layer().with_writer(std::io::stderr).log_internal_errors(false))
        .init();
    Ok(())
}

fn parse_filter(text: &str) -> Result<EnvFilter, LogFilterError> {
    let filter = EnvFilter::try_new(text).map_err(|source| LogFilterError::Invalid { filter: text.into(), source })?;
    if selects_only_other_targets(text) {
        return Err(LogFilterError::NoMatchingTarget { filter: text.into() });
    }
    Ok(filter)
}

/// A misspelled level, such as `debgu`, is a valid filter: it names a target.
fn selects_only_other_targets(text: &str) -> bool {
    let Ok(targets) = text.parse::<Targets>() else { return false };
    let can_match = |target: &str| target.starts_with(CRATE_TARGET) || target.starts_with('[');
    targets.default_level().is_none() && !targets.iter().any(|(target, _)| can_match(target))
}
