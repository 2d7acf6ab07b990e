//! What a git repository ignores. Rules count only in or below a directory that holds `.git`, which may be
//! above the root. Ignore files are all that is read outside the roots, and nothing of them is returned.

use std::ffi::OsStr;
use std::io::Read;
use std::path::Path;
use std::sync::Arc;

use ignore::gitignore::{Gitignore, GitignoreBuilder};

use super::directory::DirectoryHandle;
use super::{EntryKind, ResolvedPath};

const MAX_IGNORE_FILE_BYTES: u64 = 1_000_000;

/// The rules that apply in a directory. `None` outside a repository.
pub type Rules = Option<Arc<IgnoreRules>>;

pub struct IgnoreRules {
    own: Gitignore,
    /// The length of its directory's path.
    base_len: usize,
    outer: Rules,
}

/// The rules for a directory's children, given its parent's. `has_entry` says whether it has an entry with a name.
pub fn load_rules(outer: &Rules, directory: &DirectoryHandle, path: &Path, has_entry: impl Fn(&str) -> bool) -> Rules {
    let is_repository = has_entry(".git");
    if !is_repository && (outer.is_none() || !has_entry(".gitignore")) {
        return outer.clone();
    }
    let mut builder = GitignoreBuilder::new("");
    if is_repository
        && let Ok(git) = directory.open_directory(OsStr::new(".git"))
        && let Ok(info) = git.open_directory(OsStr::new("info"))
    {
        add_rules_from_file(&mut builder, &info, "exclude");
    }
    add_rules_from_file(&mut builder, directory, ".gitignore");
    let own = builder.build().unwrap_or_else(|_| Gitignore::empty());
    Some(Arc::new(IgnoreRules {
        own,
        base_len: path.as_os_str().len(),
        outer: outer.clone().filter(|_| !is_repository),
    }))
}

/// A missing or unreadable file has no rules.
fn add_rules_from_file(builder: &mut GitignoreBuilder, directory: &DirectoryHandle, name: &str) {
    let Ok((file, _)) = directory.open_file(OsStr::new(name)) else { return };
    let mut bytes = Vec::new();
    let _ = file.take(MAX_IGNORE_FILE_BYTES).read_to_end(&mut bytes);
    for line in encoding_rs::UTF_8.decode(&bytes).0.lines() {
        // Git also skips an invalid line.
        let _ = builder.add_line(None, line);
    }
}

pub fn is_ignored(rules: &IgnoreRules, path: &Path, kind: EntryKind) -> bool {
    let path = path.to_string_lossy();
    let layers = std::iter::successors(Some(rules), |layer| layer.outer.as_deref());
    let mut verdicts = layers.map(|layer| {
        let relative = path.get(layer.base_len..).unwrap_or_default().trim_start_matches(std::path::is_separator);
        layer.own.matched(relative, kind == EntryKind::Directory)
    });
    verdicts.find(|verdict| !verdict.is_none()).is_some_and(|verdict| verdict.is_ignore())
}

/// The rules of the directories above `start`. They are dropped if they ignore it, since a requested path is searched.
pub fn load_ancestor_rules(start: &ResolvedPath) -> Rules {
    let mut path = start.root_path().to_owned();
    let mut directory = DirectoryHandle::open_root(&path).ok()?;
    let mut rules = load_rules_above_root(&path);
    for name in &start.parts {
        rules = load_rules(&rules, &directory, &path, |name| has_entry(&directory, name));
        path.push(name);
        rules = rules.filter(|rules| name != ".git" && !is_ignored(rules, &path, EntryKind::Directory));
        directory = directory.open_directory(name).ok()?;
    }
    rules
}

/// The rules of the repository that `root` is a subdirectory of. If they ignore `root`, only its own files count.
fn load_rules_above_root(root: &Path) -> Rules {
    let mut ancestors = Vec::new();
    for path in root.ancestors() {
        let (_, directory) = ancestors.push_mut((path, DirectoryHandle::open_root(path).ok()?));
        if has_entry(directory, ".git") {
            break;
        }
    }
    let mut rules = None;
    for [(child_path, _), (path, directory)] in ancestors.array_windows().rev() {
        let layer = load_rules(&rules, directory, path, |name| has_entry(directory, name))?;
        if child_path.ends_with(".git") {
            return None;
        }
        if is_ignored(&layer, child_path, EntryKind::Directory) {
            return Some(Arc::new(IgnoreRules { own: Gitignore::empty(), base_len: 0, outer: None }));
        }
        rules = Some(layer);
    }
    rules
}

fn has_entry(directory: &DirectoryHandle, name: &str) -> bool {
    directory.metadata(OsStr::new(name)).is_ok()
}
