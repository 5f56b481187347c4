//! Running the command in a folder of its own.

use serde_json::Value;
use std::fs;
use std::path::PathBuf;
use std::process::{Command, Output};
use tempfile::TempDir;

/// A mage's nova takes 30 health from a foe on tick 0.
pub const NOVA: &str = r#"format = 1
name = "nova"
ticks = 5
spawn = [
  { name = "mage", unit = "dummy", faction = "red" },
  { name = "foe", unit = "dummy", faction = "blue", at = [1, 0] },
]
script = [{ tick = 0, unit = "mage", do = [{ launch = "nova" }] }]
units.dummy = {}
attacks.nova = { boxes = [{ circle = 2 }], on_hit = [{ damage = 30 }] }
"#;

/// The command's working folder: empty at first, and removed at the end.
pub struct Folder(TempDir);

impl Folder {
    pub fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    /// A folder that holds [`NOVA`] as `nova.toml`.
    pub fn with_nova() -> Self {
        let folder = Self::new();
        folder.write("nova.toml", NOVA);
        folder
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, contents).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn json_lines(&self, name: &str) -> Vec<Value> {
        self.read(name).lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    /// What it holds, hidden files too, sorted.
    pub fn names(&self) -> Vec<String> {
        let entries = fs::read_dir(self.0.path()).unwrap();
        let mut names: Vec<_> =
            entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    /// Runs Git apart from the tester's own settings.
    pub fn git(&self, line: &str) -> String {
        let mut git = Command::new("git");
        for variable in ["GIT_DIR", "GIT_INDEX_FILE", "GIT_WORK_TREE"] {
            git.env_remove(variable);
        }
        git.env("GIT_CONFIG_GLOBAL", self.path("absent")).env("GIT_CONFIG_NOSYSTEM", "1");
        for setting in
            ["protocol.file.allow=always", "user.name=test", "user.email=test@example.invalid"]
        {
            git.args(["-c", setting]);
        }
        let ran = git.current_dir(self.0.path()).args(line.split(' ')).output();
        Ran::from(ran.expect("these tests need git")).exits(0).stdout
    }

    pub fn commit(&self) {
        for line in ["init -q", "add .", "commit -qm next"] {
            self.git(line);
        }
    }

    pub fn command(&self, args: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_fracas"));
        command.args(args).current_dir(self.0.path());
        // In the foreground of the tester's terminal, it would die of SIGINT and have no exit code.
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(&mut command, 0);
        command
    }

    /// Runs `fracas` with the words of `line`.
    pub fn fracas(&self, line: &str) -> Ran {
        self.fracas_with(&line.split_whitespace().collect::<Vec<_>>())
    }

    pub fn fracas_with(&self, args: &[&str]) -> Ran {
        self.command(args).output().unwrap().into()
    }
}

#[derive(Debug)]
pub struct Ran {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl From<Output> for Ran {
    fn from(output: Output) -> Self {
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Self {
            code: output.status.code(),
            stdout: text(output.stdout),
            stderr: text(output.stderr),
        }
    }
}

impl Ran {
    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, Some(code), "{}{}", self.stdout, self.stderr);
        self
    }

    #[track_caller]
    pub fn prints(self, text: &str) -> Self {
        assert!(self.stdout.contains(text), "no `{text}` in:\n{}", self.stdout);
        self
    }

    /// On standard error.
    #[track_caller]
    pub fn says(self, text: &str) -> Self {
        assert!(self.stderr.contains(text), "no `{text}` in:\n{}", self.stderr);
        self
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|error| panic!("{error}: {self:?}"))
    }
}
