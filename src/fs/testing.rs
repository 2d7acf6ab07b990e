//! A sandbox over a temporary directory, for the engines' unit tests.

use std::sync::Arc;

use super::{ResolvedPath, Sandbox};
use crate::base::Deadline;
use crate::config::{Config, Options};

pub struct TestRoot {
    /// The root itself.
    pub starts: Vec<ResolvedPath>,
    pub deadline: Deadline,
    directory: tempfile::TempDir,
}

impl TestRoot {
    /// `files` are pairs of a relative path and its content.
    pub fn new(files: &[(&str, &str)]) -> Self {
        let directory = tempfile::tempdir().unwrap();
        files.iter().for_each(|(path, content)| harness::files::write(&directory.path().join(path), content));
        let config = Some(concat!(env!("CARGO_MANIFEST_DIR"), "/tools.toml").into());
        let options = Options { config, root: vec![directory.path().into()], ..Options::default() };
        let sandbox = Arc::new(Sandbox::new(&Config::load(&options).unwrap().filesystem).unwrap());
        let deadline = Deadline::unbounded(Default::default());
        Self { starts: sandbox.resolve_roots(&deadline).0, deadline, directory }
    }

    pub fn write_file(&self, path: &str, content: &str) {
        harness::files::write(&self.directory.path().join(path), content);
    }
}
