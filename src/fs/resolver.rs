//! Follows one path, a name at a time. Inside a root each step is taken on a handle. Outside, steps are only
//! lexical and only towards a root, so a refusal cannot depend on what exists outside the roots.

use std::collections::VecDeque;
use std::ffi::{OsStr, OsString};
use std::io;
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use cap_std::fs::Metadata;

use super::attachment::{AttachmentHandle, MAX_ATTACHMENT_DEPTH};
use super::directory::DirectoryHandle;
use super::error::AccessError;
use super::private::Sensitivity;
use super::resolved_path::{Link, ResolvedPath};
use super::roots::RootLease;
use super::{Sandbox, names};
use crate::base::deadline::timeout_error;
use crate::base::nearest::measure_similarity;
use crate::base::{Deadline, Error, ErrorCode};
use crate::content::fold;

const MAX_SYMLINKS: usize = 40;

pub enum ResolveError {
    Outside,
    /// With the nearest names in the last directory that exists.
    NotFound(Vec<String>),
    Ambiguous(Vec<String>),
    Failed(Error),
}

impl From<io::Error> for ResolveError {
    fn from(error: io::Error) -> Self {
        Self::Failed(error.into())
    }
}

enum PathComponent {
    /// A drive or `/`.
    Root(PathBuf),
    Parent,
    /// The slash that ends a link's target, which only a directory can take.
    TrailingSlash,
    /// Only a name from the caller's input may be corrected.
    Name {
        name: OsString,
        is_input: bool,
    },
}

struct RootPosition {
    root: usize,
    parts: Vec<OsString>,
    directory: DirectoryHandle,
    lease: RootLease,
}

pub struct PathResolver<'a> {
    sandbox: &'a Arc<Sandbox>,
    deadline: &'a Deadline,
    steps: VecDeque<PathComponent>,
    /// The current path while `inside` is `None`.
    outside: PathBuf,
    inside: Option<RootPosition>,
    symlink_count: usize,
    /// The link that the path ends in, if it does.
    last_link: Option<Link>,
    /// The requested path so far, with symlinks unresolved.
    requested_path: PathBuf,
    is_private: bool,
    is_corrected: bool,
}

impl<'a> PathResolver<'a> {
    /// `base` is absolute, and `path` may be.
    pub fn resolve(
        sandbox: &'a Arc<Sandbox>,
        base: &Path,
        path: &Path,
        deadline: &'a Deadline,
    ) -> Result<ResolvedPath, ResolveError> {
        let mut resolver = Self {
            sandbox,
            deadline,
            steps: VecDeque::new(),
            outside: PathBuf::new(),
            inside: None,
            symlink_count: 0,
            last_link: None,
            requested_path: if path.is_absolute() { PathBuf::new() } else { base.into() },
            is_private: false,
            is_corrected: false,
        };
        resolver.prepend(path, true);
        if !path.is_absolute() {
            resolver.prepend(base, false);
        }
        resolver.run()
    }

    fn prepend(&mut self, path: &Path, is_input: bool) {
        let (mut root_prefix, mut steps) = (PathBuf::new(), Vec::new());
        for component in path.components() {
            match component {
                Component::Prefix(_) | Component::RootDir => root_prefix.push(component),
                Component::CurDir => {}
                Component::ParentDir => steps.push(PathComponent::Parent),
                Component::Normal(name) => steps.push(PathComponent::Name { name: name.into(), is_input }),
            }
        }
        steps.into_iter().rev().for_each(|step| self.steps.push_front(step));
        if !root_prefix.as_os_str().is_empty() {
            if is_input {
                self.requested_path = root_prefix.clone();
            }
            self.steps.push_front(PathComponent::Root(root_prefix));
        }
    }

    fn run(mut self) -> Result<ResolvedPath, ResolveError> {
        while let Some(step) = self.steps.pop_front() {
            self.deadline.check().map_err(ResolveError::Failed)?;
            match (step, self.inside.take()) {
                (PathComponent::Root(root_prefix), _) => self.move_outside_roots(root_prefix)?,
                (PathComponent::TrailingSlash, inside) => self.inside = inside,
                (PathComponent::Parent, None) => {
                    self.move_outside_roots(self.outside.parent().unwrap_or(&self.outside).into())?
                }
                (PathComponent::Parent, Some(inside)) => {
                    // A handle cannot go up, so this starts again from the top.
                    let path = self.real_path(&inside);
                    self.prepend(path.parent().unwrap_or(&path), false);
                }
                (PathComponent::Name { name, is_input }, None) => {
                    if is_input {
                        self.requested_path.push(&name);
                    }
                    self.move_outside_roots(self.outside.join(name))?;
                }
                (PathComponent::Name { name, is_input }, Some(inside)) => {
                    if let Some(resolved) = self.descend(inside, name, is_input)? {
                        return Ok(resolved);
                    }
                }
            }
        }
        let inside = self.inside.take().ok_or(ResolveError::Outside)?;
        let metadata = inside.directory.own_metadata()?;
        Ok(self.finish(inside, metadata))
    }

    /// Moves to `path`, which is a root, an alias of one, or an ancestor of either.
    fn move_outside_roots(&mut self, path: PathBuf) -> Result<(), ResolveError> {
        let Sandbox { roots, aliases, .. } = &**self.sandbox;
        if let Some(root) = roots.iter().position(|root| is_same_path(&root.path, &path)) {
            let lease = roots[root].acquire_lease(self.deadline).map_err(ResolveError::Failed)?;
            self.inside = Some(RootPosition {
                root,
                parts: Vec::new(),
                directory: DirectoryHandle::open_root(&roots[root].path)?,
                lease,
            });
        } else if let Some((_, real)) = aliases.iter().find(|(input, _)| is_same_path(input, &path)) {
            self.prepend(real, false);
        } else if aliases.iter().any(|(input, real)| {
            input.ancestors().chain(real.ancestors()).any(|ancestor| is_same_path(ancestor, &path))
        }) {
            self.outside = path;
        } else {
            return Err(ResolveError::Outside);
        }
        Ok(())
    }

    /// Takes one step inside a root. Returns the result if the path ends in something other than a directory.
    fn descend(
        &mut self,
        mut inside: RootPosition,
        mut name: OsString,
        is_input: bool,
    ) -> Result<Option<ResolvedPath>, ResolveError> {
        // Windows also opens short names and streams, which would bypass the list of private files.
        let is_alias = cfg!(windows) && !inside.directory.list_entries()?.iter().any(|child| child.name == name);
        let metadata = match inside.directory.metadata(&name) {
            Ok(metadata) if !is_alias => metadata,
            Err(error) if error.kind() == io::ErrorKind::PermissionDenied => return Err(error.into()),
            _ if is_input => {
                name = self.find_equivalent_name(&inside, &name)?;
                self.is_corrected = true;
                inside.directory.metadata(&name)?
            }
            _ => return self.resolve_broken_link(inside, name),
        };
        if is_input {
            self.requested_path.push(&name);
        }
        if metadata.is_symlink() {
            return self.follow_symlink(inside, name, metadata);
        }
        if metadata.is_dir() {
            inside.directory = inside.directory.open_directory(&name)?;
            inside.parts.push(name);
        } else if self.steps.is_empty() {
            inside.parts.push(name);
            return Ok(Some(self.finish(inside, metadata)));
        } else if self.last_link.is_some() {
            return self.resolve_broken_link(inside, name);
        } else {
            inside.parts.push(name);
            let document = self.finish(inside, metadata);
            return self.resolve_attachments(document).map(Some);
        }
        self.inside = Some(inside);
        Ok(None)
    }

    /// Takes the remaining steps inside a file.
    fn resolve_attachments(&mut self, mut file: ResolvedPath) -> Result<ResolvedPath, ResolveError> {
        if self.steps.len() > MAX_ATTACHMENT_DEPTH {
            return Err(ResolveError::NotFound(vec![file.path]));
        }
        while let Some(step) = self.steps.pop_front() {
            let PathComponent::Name { name, is_input: true } = step else {
                return Err(ResolveError::NotFound(vec![file.path]));
            };
            let document = match file.open(self.deadline) {
                Err(error) if error.code == ErrorCode::Timeout => return Err(ResolveError::Failed(timeout_error())),
                result => result.ok().and_then(|source| source.document),
            };
            let Some(document) = document.filter(|document| !document.attachments.is_empty()) else {
                return Err(ResolveError::NotFound(vec![file.path]));
            };
            let Some(handle) = AttachmentHandle::find(&document, &name) else {
                let attachment_names = AttachmentHandle::list(&document).take(3).map(|handle| handle.name());
                let paths = attachment_names.map(|name| names::join_display_path(&file.path, &name));
                return Err(ResolveError::NotFound(paths.collect()));
            };
            file.is_corrected |= handle.name() != name;
            file = file.into_attachment(handle);
        }
        Ok(file)
    }

    /// Replaces the symlink `name` with the components of its target.
    fn follow_symlink(
        &mut self,
        inside: RootPosition,
        name: OsString,
        metadata: Metadata,
    ) -> Result<Option<ResolvedPath>, ResolveError> {
        let target = inside.directory.read_link(&name)?;
        if self.steps.is_empty() {
            let real_path = self.real_path(&inside).join(&name);
            self.is_private |= self.sandbox.privacy.classify_path(&real_path) == Sensitivity::Private;
            let path = self.format_child_path(&inside, &name);
            self.last_link.get_or_insert(Link { path, metadata });
        }
        self.symlink_count += 1;
        if self.symlink_count > MAX_SYMLINKS {
            return self.resolve_broken_link(inside, name);
        }
        if [&b"/"[..], b"/."].iter().any(|suffix| target.as_os_str().as_encoded_bytes().ends_with(suffix)) {
            self.steps.push_front(PathComponent::TrailingSlash);
        }
        self.prepend(&target, false);
        self.inside = Some(inside);
        Ok(None)
    }

    fn format_child_path(&self, inside: &RootPosition, name: &OsStr) -> String {
        names::join_display_path(&self.sandbox.format_display_path(inside.root, &inside.parts), name)
    }

    /// A broken symlink resolves to the link itself, so that its metadata can be reported.
    fn resolve_broken_link(
        &mut self,
        mut inside: RootPosition,
        last: OsString,
    ) -> Result<Option<ResolvedPath>, ResolveError> {
        let Some(link) = &self.last_link else {
            return Err(ResolveError::Failed(AccessError::BrokenLinkInPath.into()));
        };
        let metadata = link.metadata.clone();
        inside.parts.push(last);
        inside.parts.extend(self.remaining_names().cloned());
        Ok(Some(self.finish(inside, metadata)))
    }

    /// The one name in the directory that differs from `name` only in letter case, spaces or Unicode form.
    fn find_equivalent_name(&self, inside: &RootPosition, name: &OsStr) -> Result<OsString, ResolveError> {
        let requested = fold::normalize_name(&names::escape_name(name)).into_owned();
        let mut children: Vec<OsString> =
            inside.directory.list_entries()?.into_iter().map(|child| child.name).collect();
        children.sort();
        let directory_path = self.sandbox.format_display_path(inside.root, &inside.parts);
        let equivalents: Vec<_> =
            children.iter().filter(|child| fold::normalize_name(&names::escape_name(child)) == requested).collect();
        match equivalents[..] {
            [equivalent] => Ok(equivalent.clone()),
            [] => {
                let mut similar: Vec<_> = children
                    .iter()
                    .map(|child| (measure_name_similarity(&requested, &names::escape_name(child)), child))
                    .collect();
                similar.retain(|(similarity, _)| *similarity >= 0.55);
                similar.sort_by(|a, b| b.0.total_cmp(&a.0));
                Err(ResolveError::NotFound(
                    similar.iter().take(3).map(|(_, child)| names::join_display_path(&directory_path, child)).collect(),
                ))
            }
            _ => {
                let candidate = |child: &&OsString| {
                    self.remaining_names().fold(names::join_display_path(&directory_path, child), |path, name| {
                        names::join_display_path(&path, name)
                    })
                };
                Err(ResolveError::Ambiguous(equivalents.iter().map(candidate).collect()))
            }
        }
    }

    fn remaining_names(&self) -> impl Iterator<Item = &OsString> {
        self.steps.iter().filter_map(|step| if let PathComponent::Name { name, .. } = step { Some(name) } else { None })
    }

    fn real_path(&self, inside: &RootPosition) -> PathBuf {
        inside.parts.iter().fold(self.sandbox.roots[inside.root].path.clone(), |path, name| path.join(name))
    }

    fn finish(&mut self, inside: RootPosition, metadata: Metadata) -> ResolvedPath {
        let real = self.real_path(&inside);
        let path = self.sandbox.format_display_path(inside.root, &inside.parts);
        // `.aws/config` is private even when `.aws` is a link to a directory with a plain name.
        let is_private_as_requested =
            self.symlink_count > 0 && self.sandbox.privacy.classify_path(&self.requested_path) == Sensitivity::Private;
        ResolvedPath {
            sandbox: self.sandbox.clone(),
            root: inside.root,
            parts: inside.parts,
            directory: Arc::new(inside.directory),
            metadata,
            real,
            is_corrected: self.is_corrected,
            path,
            link: self.last_link.take(),
            attachment: None,
            is_private_as_named: self.is_private || is_private_as_requested,
            requested_path: (self.symlink_count > 0).then(|| std::mem::take(&mut self.requested_path)),
            _lease: inside.lease,
        }
    }
}

/// Sharing an extension does not make two names alike.
fn measure_name_similarity(requested: &str, name: &str) -> f64 {
    match requested.rsplit_once('.').zip(name.rsplit_once('.')) {
        Some(((requested, ending), (name, other))) if ending.eq_ignore_ascii_case(other) => {
            measure_similarity(requested, name)
        }
        _ => measure_similarity(requested, name),
    }
}

fn is_same_path(a: &Path, b: &Path) -> bool {
    let normalize = |path: &Path| fold::normalize_name(&names::with_forward_slashes(path.as_os_str())).into_owned();
    a == b || (cfg!(any(windows, target_os = "macos")) && normalize(a) == normalize(b))
}
