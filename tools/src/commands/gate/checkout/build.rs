//! Makes the base's program from a checkout.

use super::cargo_config;
use super::worktree::{Checkout, cannot, run};
use crate::commands::gate::git::unattended;
use crate::io::failure::Failure;
use crate::io::output;
use serde::Deserialize;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::process::Command;

const DOING: &str = "build the base";

pub enum Recipe {
    /// One of the workspace's programs.
    Cargo { bin: String, optimized: bool },
    /// Both start from the checkout's root.
    Shell { command: String, product: PathBuf },
}

impl Checkout {
    pub fn build(&self, recipe: &Recipe) -> Result<PathBuf, Failure> {
        cargo_config::share(&self.revision, self.folder.path()).map_err(|e| cannot(DOING, e))?;
        match recipe {
            Recipe::Cargo { bin, optimized } => self.with_cargo(bin, *optimized),
            Recipe::Shell { command, product } => {
                let mut shell = unattended("sh");
                shell.args(["-c", command]).current_dir(&self.root).stdout(io::stderr());
                self.start(&mut shell, command)?;
                let lack = format!("`{command}` made no `{}`", product.display());
                Some(self.root.join(product)).filter(|it| it.is_file()).ok_or(cannot(DOING, lack))
            }
        }
    }

    /// Cargo says where the program is, since its configuration can move that.
    fn with_cargo(&self, bin: &str, optimized: bool) -> Result<PathBuf, Failure> {
        #[derive(Deserialize)]
        struct Artifact {
            executable: PathBuf,
        }
        let release = optimized.then_some("--release");
        let words = Vec::from_iter(["build"].into_iter().chain(release).chain(["--bin", bin]));
        let shown = format!("cargo {}", words.join(" "));
        let log = self.folder.path().join("cargo.jsonl");
        // The workspace may lie below the repository's root.
        let folder = self.counterpart(Path::new(".")).filter(|folder| folder.is_dir());
        let mut cargo = unattended("cargo");
        cargo.args(&words).arg("--message-format=json-render-diagnostics");
        cargo.current_dir(folder.as_ref().unwrap_or(&self.root));
        self.start(cargo.stdout(File::create(&log).map_err(|e| cannot(DOING, e))?), &shown)?;
        let messages = fs::read_to_string(log).map_err(|e| cannot(DOING, e))?;
        let made = messages.lines().rev().find_map(|it| serde_json::from_str::<Artifact>(it).ok());
        made.map(|it| it.executable).ok_or(cannot(DOING, format!("`{shown}` made no program")))
    }

    fn start(&self, command: &mut Command, shown: &str) -> Result<(), Failure> {
        output::note(format_args!("building {} with `{shown}`", self.revision.commit));
        // A shared target folder would let this build replace the head.
        let target = self.root.join("target");
        command.env("CARGO_TARGET_DIR", &target).env("CARGO_BUILD_BUILD_DIR", &target);
        run(command, DOING, shown)
    }
}
