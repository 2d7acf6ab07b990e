//! The clients that Lookout can add itself to.

use std::path::PathBuf;

use super::format::Format;
use crate::config::get_home_directory;

pub struct Client {
    pub name: &'static str,
    pub title: &'static str,
    pub format: Format,
    /// The file that applies to all of the user's projects.
    user_file: fn() -> Option<PathBuf>,
    /// The file of one project, relative to its directory.
    project_file: Option<&'static str>,
}

const MCP_SERVERS_JSON: Format = Format::Json { key: "mcpServers", has_type: false };

pub static CLIENTS: &[Client] = &[
    Client {
        name: "claude-desktop",
        title: "Claude Desktop",
        format: MCP_SERVERS_JSON,
        user_file: get_claude_desktop_file,
        project_file: None,
    },
    Client {
        name: "cursor",
        title: "Cursor",
        format: MCP_SERVERS_JSON,
        user_file: || Some(get_home_directory()?.join(".cursor/mcp.json")),
        project_file: Some(".cursor/mcp.json"),
    },
    Client {
        name: "claude-code",
        title: "Claude Code",
        format: MCP_SERVERS_JSON,
        user_file: || None,
        project_file: Some(".mcp.json"),
    },
    Client {
        name: "vscode",
        title: "VS Code",
        format: Format::Json { key: "servers", has_type: true },
        user_file: || Some(get_application_directory()?.join("Code/User/mcp.json")),
        project_file: Some(".vscode/mcp.json"),
    },
    Client {
        name: "lm-studio",
        title: "LM Studio",
        format: MCP_SERVERS_JSON,
        user_file: || Some(get_home_directory()?.join(".lmstudio/mcp.json")),
        project_file: None,
    },
    Client { name: "codex", title: "Codex", format: Format::Toml, user_file: get_codex_file, project_file: None },
];

impl Client {
    pub fn get_user_file(&self) -> Option<PathBuf> {
        (self.user_file)()
    }

    pub fn get_project_file(&self) -> Option<PathBuf> {
        std::path::absolute(self.project_file?).ok()
    }

    /// Every file that can hold an entry, the project's first.
    pub fn list_files(&self) -> Vec<PathBuf> {
        let mut files: Vec<PathBuf> = self.get_project_file().into_iter().chain(self.get_user_file()).collect();
        files.dedup();
        files
    }
}

/// The value of an environment variable, if it is an absolute path.
fn read_directory_variable(name: &str) -> Option<PathBuf> {
    let directory = PathBuf::from(std::env::var_os(name)?);
    directory.is_absolute().then_some(directory)
}

/// Where desktop applications store their settings.
fn get_application_directory() -> Option<PathBuf> {
    match std::env::consts::OS {
        "windows" => read_directory_variable("APPDATA"),
        "macos" => Some(get_home_directory()?.join("Library/Application Support")),
        _ => read_directory_variable("XDG_CONFIG_HOME").or_else(|| Some(get_home_directory()?.join(".config"))),
    }
}

fn get_claude_desktop_file() -> Option<PathBuf> {
    const FILE_NAME: &str = "claude_desktop_config.json";
    // The Microsoft Store build has its own copy of %APPDATA%.
    if cfg!(windows)
        && let Some(local_directory) = read_directory_variable("LOCALAPPDATA")
    {
        let store_directory = local_directory.join(r"Packages\Claude_pzs8sxrjxfjjc\LocalCache\Roaming\Claude");
        if store_directory.is_dir() {
            return Some(store_directory.join(FILE_NAME));
        }
    }
    Some(get_application_directory()?.join("Claude").join(FILE_NAME))
}

fn get_codex_file() -> Option<PathBuf> {
    let directory = read_directory_variable("CODEX_HOME").or_else(|| Some(get_home_directory()?.join(".codex")))?;
    Some(directory.join("config.toml"))
}
