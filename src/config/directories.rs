//! The user's directories. Relative values are ignored, so the working directory never supplies configuration.

use std::path::{Path, PathBuf};

use etcetera::BaseStrategy;

pub fn get_home_directory() -> Option<PathBuf> {
    std::env::home_dir().filter(|home| home.is_absolute())
}

pub fn get_default_config_file() -> Option<PathBuf> {
    let directory = etcetera::choose_base_strategy().ok()?.config_dir();
    directory.is_absolute().then(|| directory.join("lookout").join("tools.toml"))
}

pub fn get_default_data_directory() -> Option<PathBuf> {
    let directory = etcetera::choose_base_strategy().ok()?.data_dir();
    directory.is_absolute().then(|| directory.join("lookout"))
}

/// Replaces a leading `~` component with the home directory, if there is one.
pub fn expand_home(path: &Path) -> PathBuf {
    if let Ok(relative_path) = path.strip_prefix("~")
        && let Some(home) = get_home_directory()
    {
        return home.join(relative_path);
    }
    path.to_owned()
}

/// Creates `directory` and its missing parents, accessible to this user only.
#[expect(clippy::disallowed_methods, reason = "only Lookout's own directories are created")]
pub fn create_private_directory(directory: &Path) -> std::io::Result<()> {
    let mut builder = std::fs::DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(directory)
}
