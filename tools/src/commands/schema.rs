//! `fracas schema`.

use crate::failure::Failure;
use crate::keys::Keys;
use crate::output;

/// Print a JSON Schema of scenario files, for completion in editors
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  fracas schema > fracas.schema.json")]
pub struct Args;

pub fn execute() -> Result<(), Failure> {
    output::print_json(&Keys::load().json_schema())
}
