//! What a running tool can use, and where it records notes and omissions.

use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;
use serde_json::Value;

use crate::base::{Deadline, Error};
use crate::config::{Config, Limits};
use crate::fs::Sandbox;
use crate::geoip::DatabaseLoader;
use crate::table::columns::ColumnCache;
use crate::web::Web;

pub type Object = serde_json::Map<String, Value>;

/// The engines, which live as long as the process and load their data on first use.
pub struct Services {
    pub config: Config,
    pub enabled_tools: Vec<&'static str>,
    /// Whether an enabled tool reaches the network.
    pub online: bool,
    pub sandbox: Arc<Sandbox>,
    pub column_cache: ColumnCache,
    pub geoip: DatabaseLoader,
    pub web: Arc<Web>,
    pub recovery: &'static dyn Recovery,
}

/// What the generic layer asks about particular tools' words, in order to recover from a caller's mistake.
pub trait Recovery: Sync {
    /// The argument of a tool with these `properties` that an unknown `key` stands for.
    fn find_key_synonym(&self, key: &str, properties: &Object) -> Option<&'static str>;

    /// The enum value that a lower-case `value` stands for.
    fn find_value_synonym(&self, value: &str) -> Option<&'static str>;

    /// Whether a lower-case `value` of this argument means "no filter".
    fn is_wildcard(&self, key: &str, value: &str) -> bool;

    /// Whether the answer without an argument that was not applied could be taken for the answer with it.
    fn could_change_answer(&self, key: &str, value: &Value) -> bool;

    /// A valid string for the argument `key`.
    fn get_example(&self, key: &str) -> &'static str;

    /// Adds hints to the error of a call that lacks a required argument and has these `arguments`.
    fn explain_missing_argument(&self, error: Error, arguments: &Object) -> Error;

    /// Adds hints that name another tool to an engine's error.
    fn explain_engine_error(&self, error: Error) -> Error;

    /// What a path that does not exist, or lies outside the roots, may have been meant to be.
    fn suggest_paths(&self, input: &str, is_outside_roots: bool, cx: &Context) -> PathSuggestions;
}

pub enum PathSuggestions {
    /// The end of the input, which exists as a relative path.
    Suffix(String),
    /// Paths with the same file name. May be empty.
    SameName(Vec<String>),
}

pub struct Image {
    pub mime: String,
    pub bytes: Vec<u8>,
}

#[derive(Default)]
pub(super) struct Diagnostics {
    pub notes: Vec<String>,
    pub omissions: Vec<String>,
    pub images: Vec<Image>,
}

pub struct Context {
    pub services: Arc<Services>,
    pub deadline: Deadline,
    /// The time that the call has spent on hints. The items of a batch share it.
    pub hint_time: Arc<Mutex<Duration>>,
    /// After normalization. `next` is built from them.
    pub(super) arguments: Arc<Object>,
    pub(super) ignored_arguments: Object,
    diagnostics: Mutex<Diagnostics>,
}

impl Context {
    pub fn new(services: Arc<Services>, deadline: Deadline) -> Self {
        let (hint_time, arguments, ignored_arguments, diagnostics) = Default::default();
        Self { services, deadline, hint_time, arguments, ignored_arguments, diagnostics }
    }

    pub fn sandbox(&self) -> &Arc<Sandbox> {
        &self.services.sandbox
    }

    pub fn limits(&self) -> Limits {
        self.services.config.limits
    }

    pub fn is_tool_enabled(&self, tool: &str) -> bool {
        self.services.enabled_tools.contains(&tool)
    }

    /// The value of an argument that this tool does not take, which can show what the caller intended.
    pub fn get_ignored_text(&self, key: &str) -> Option<&str> {
        self.ignored_arguments.get(key)?.as_str().filter(|text| !text.is_empty())
    }

    /// Records that the server adjusted something.
    pub fn add_note(&self, sentence: impl Into<String>) {
        let sentence = sentence.into();
        let notes = &mut self.diagnostics.lock().notes;
        if !notes.contains(&sentence) {
            notes.push(sentence);
        }
    }

    /// Records that something requested was not examined, which makes the result partial.
    pub fn add_omission(&self, sentence: impl Into<String>) {
        self.diagnostics.lock().omissions.push(sentence.into());
    }

    pub fn add_omissions(&self, sentences: impl IntoIterator<Item = String>) {
        self.diagnostics.lock().omissions.extend(sentences);
    }

    pub fn attach_image(&self, image: Image) {
        self.diagnostics.lock().images.push(image);
    }

    /// A context for one item of a batch, with diagnostics of its own.
    pub(super) fn for_item(&self, deadline: Deadline) -> Self {
        let (arguments, hint_time) = (self.arguments.clone(), self.hint_time.clone());
        Self { arguments, hint_time, ..Self::new(self.services.clone(), deadline) }
    }

    pub(super) fn take_diagnostics(&self) -> Diagnostics {
        std::mem::take(&mut self.diagnostics.lock())
    }

    pub(super) fn merge_diagnostics(&self, diagnostics: Diagnostics) {
        diagnostics.notes.into_iter().for_each(|note| self.add_note(note));
        self.add_omissions(diagnostics.omissions);
        self.diagnostics.lock().images.extend(diagnostics.images);
    }
}
