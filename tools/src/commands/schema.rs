//! `fracas schema`.

use crate::io::failure::Failure;
use crate::io::output;
use crate::keys::Keys;

/// Print a JSON Schema of scenario files, for completion in editors
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  fracas schema > fracas.schema.json")]
pub struct Args;

pub fn execute() -> Result<(), Failure> {
    output::print_json(&Keys::load().json_schema())
}
