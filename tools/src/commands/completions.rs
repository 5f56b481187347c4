//! `fracas completions`.

use crate::io::failure::Failure;
use crate::io::output;
use clap_complete::Shell;

const EXAMPLES: &str = "\
Examples:
  source <(fracas completions bash)
  fracas completions fish > fracas.fish";

/// Print a script that completes commands and flags in a shell
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The shell that is to read the script
    #[arg(ignore_case = true)]
    shell: Shell,
}

pub fn execute(args: Args, mut command: clap::Command) -> Result<(), Failure> {
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut command, "fracas", &mut script);
    output::print(String::from_utf8_lossy(&script).trim_end())
}
