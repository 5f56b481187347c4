//! `fracas edit`.

mod api;
mod desk;
mod disk;
mod draft;
mod edits;
mod encoding;
mod forms;
mod guard;
mod heirs;
mod http;
mod keeper;
mod merge;
mod names;
mod preview;
mod problems;
mod rename;
mod rewrite;
mod server;
mod splice;
mod stage;

use crate::io::failure::Failure;
use crate::io::loading::Location;
use crate::io::output;
use draft::Draft;
use server::Server;

const EXAMPLES: &str = "\
Examples:
  fracas edit fight.toml
  fracas edit fight.toml --port 8123";

/// Edit a scenario's skills in the browser, and try them on dummies
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A scenario file
    scenario: String,
    /// Listen on this port of 127.0.0.1 [default: a free one]
    #[arg(long, value_name = "N")]
    port: Option<u16>,
}

pub fn execute(args: Args) -> Result<(), Failure> {
    let draft = match Location::find(&args.scenario)? {
        Location::File(path) => Draft::open(path)?,
        Location::BuiltIn(name) => {
            return Err(Failure::bad_input(format!(
                "`{name}` is built in and cannot be changed; \
                 `fracas new my-{name} --from {name}` makes a copy to edit"
            )));
        }
    };
    if !draft.unsaved().is_empty() {
        output::note(format!("The unsaved edits in `{}` are taken up.", draft.kept_in().display()));
    }
    let server = Server::bind(args.port.unwrap_or(0), draft)?;
    server.serve()
}
