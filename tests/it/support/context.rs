//! A temporary root and home directory, and commands that run the real binary in them.

use std::os::unix::fs::PermissionsExt;
use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::process::Command;

use super::{Server, Site};

pub struct TestContext {
    temp_directory: tempfile::TempDir,
    pub root: PathBuf,
    pub home: PathBuf,
}

pub struct CommandOutput {
    pub arguments: String,
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

impl TestContext {
    pub fn new() -> Self {
        let temp_directory = tempfile::tempdir().unwrap();
        let [root, home] = ["root", "home"].map(|name| temp_directory.path().canonicalize().unwrap().join(name));
        [&root, &home].into_iter().for_each(|path| std::fs::create_dir(path).unwrap());
        Self { temp_directory, root, home }
    }

    pub fn with_files(files: &[(&str, &str)]) -> Self {
        let context = Self::new();
        files.iter().for_each(|(path, content)| context.write(path, content));
        context
    }

    /// Paths are relative to the root, so `../x` is outside it. One that ends in a slash is a directory.
    pub fn write(&self, path: &str, content: impl AsRef<[u8]>) {
        match path.ends_with('/') {
            true => std::fs::create_dir_all(self.root.join(path)).unwrap(),
            false => harness::files::write(&self.root.join(path), content),
        }
    }

    /// Extends the file to `bytes` with a sparse hole.
    pub fn set_file_length(&self, path: &str, bytes: u64) {
        std::fs::File::options().write(true).open(self.root.join(path)).unwrap().set_len(bytes).unwrap();
    }

    pub fn read(&self, path: &str) -> String {
        std::fs::read_to_string(self.root.join(path)).unwrap()
    }

    pub fn create_symlink(&self, path: &str, target: &str) {
        std::os::unix::fs::symlink(target, self.root.join(path)).unwrap();
    }

    pub fn set_modified(&self, path: &str, epoch: u64) {
        harness::files::set_modified(&self.root.join(path), epoch);
    }

    /// Gives everything below the root the same modification time and mode, so that no output depends on the clock or
    /// the umask.
    pub fn reset_metadata(&self) {
        for entry in walkdir::WalkDir::new(&self.root) {
            let path = entry.unwrap().into_path();
            harness::files::set_modified(&path, 1_700_000_000);
            std::fs::set_permissions(path, PermissionsExt::from_mode(0o755)).unwrap();
        }
    }

    pub fn set_mode(&self, path: &str, mode: u32) {
        std::fs::set_permissions(self.root.join(path), PermissionsExt::from_mode(mode)).unwrap();
    }

    pub fn get_absolute_path(&self, path: &str) -> String {
        let (base, path) = path
            .strip_prefix("../")
            .map_or((&*self.root, path), |sibling_path| (self.root.parent().unwrap(), sibling_path));
        base.join(path).components().collect::<PathBuf>().to_str().unwrap().into()
    }

    /// Writes the tools.toml in the temporary home directory.
    pub fn write_config(&self, toml: impl AsRef<[u8]>) -> &Self {
        self.write("../home/.config/lookout/tools.toml", toml);
        self
    }

    pub fn data_dir(&self) -> PathBuf {
        self.home.join(".local/share/lookout")
    }

    pub fn build_command(&self, args: &[&str]) -> Command {
        self.build_program_command(env!("CARGO_BIN_EXE_lookout"), args)
    }

    pub fn build_program_command(&self, program: &str, args: &[&str]) -> Command {
        let mut command = Command::new(program);
        command.args(args).current_dir(&self.root).env_clear().env("HOME", &self.home).env("TZ", "UTC");
        command
    }

    pub fn run(&self, args: &[&str]) -> CommandOutput {
        CommandOutput::capture(&mut self.build_command(args))
    }

    pub fn start_server(&self) -> Server {
        self.start_server_with(&[])
    }

    pub fn start_server_with(&self, options: &[&str]) -> Server {
        Server::start(self.build_command(&["."]).args(options))
    }

    /// Starts a server that may connect to `site` and to no other private address.
    pub fn start_server_for(&self, site: &Site) -> Server {
        self.start_server_with(&["--allow-private", &site.host()])
    }

    /// Starts a server under the shell `ulimit` options in `limits`.
    pub fn start_server_with_ulimit(&self, limits: &str, options: &[&str]) -> Server {
        let script = format!("ulimit {limits} && trap '' XFSZ && exec \"$0\" . \"$@\"");
        Server::start(
            self.build_program_command("/bin/sh", &["-c", &script, env!("CARGO_BIN_EXE_lookout")]).args(options),
        )
    }

    /// Runs as `nobody` if the test runs as root, since root passes every permission check.
    pub fn build_unprivileged_command(&self, args: &[&str]) -> Command {
        const NOBODY: u32 = 65534;
        if !rustix::process::geteuid().is_root() {
            return self.build_command(args);
        }
        let binary_copy = self.temp_directory.path().join("lookout");
        // A copy made by this process could still be open for writing in another test's forked child.
        assert!(Command::new("cp").arg("-n").arg(env!("CARGO_BIN_EXE_lookout")).arg(&binary_copy).status().is_ok());
        self.set_mode("..", 0o755);
        let mut command = self.build_program_command(binary_copy.to_str().unwrap(), args);
        command.uid(NOBODY).gid(NOBODY);
        command
    }
}

impl CommandOutput {
    pub fn capture(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        let arguments: Vec<_> = command.get_args().map(|argument| argument.to_string_lossy()).collect();
        Self { arguments: arguments.join(" "), code: output.status.code().unwrap(), stdout, stderr }
    }

    /// Returns stdout followed by stderr.
    #[track_caller]
    pub fn assert_exit_code(self, expected_code: i32) -> String {
        assert_eq!(self.code, expected_code, "{}{}", self.stdout, self.stderr);
        self.stdout + &self.stderr
    }
}
