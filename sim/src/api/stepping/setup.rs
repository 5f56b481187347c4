//! What the gate asks a program to play.

use super::steppable::Fault;
use crate::{Options, Overrides};
use std::str::FromStr;

/// What the gate asks a program to play.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Setup {
    /// As given to `fracas gate`. What it means is up to the program.
    pub scenario: String,
    /// From `--seed`, `--ticks`, `--scale` and `--set`.
    pub overrides: Overrides,
    /// From `--threads`, `--index`, `--cell-size` and `--no-simd`. `census` is on where the gate
    /// will ask for [`Steppable::charges`](super::Steppable::charges).
    pub options: Options,
    /// The count that the gate wants by definition.
    pub(super) census: Option<String>,
}

impl Setup {
    /// Takes the `NAME VALUE` of an `option` request.
    pub(super) fn take_option(&mut self, option: &str) -> Result<(), Fault> {
        let (name, value) = option.split_once(' ').unwrap_or((option, ""));
        match name {
            "seed" => self.overrides.seed = Some(parse(name, value)?),
            "ticks" => self.overrides.ticks = Some(parse(name, value)?),
            "scale" => self.overrides.scale = Some(parse(name, value)?),
            "set" => self.overrides.sets.push(value.to_owned()),
            "threads" => self.options.threads = parse(name, value)?,
            "index" => self.options.index = parse(name, value)?,
            "cell-size" => self.options.cell_size = Some(parse(name, value)?),
            "simd" => self.options.simd = parse(name, value)?,
            "census" => (self.options.census, self.census) = (true, Some(value.to_owned())),
            _ => return Err(format!("unknown option `{name}`").into()),
        }
        Ok(())
    }
}

pub(super) fn parse<T: FromStr>(name: &str, value: &str) -> Result<T, Fault> {
    value.parse().map_err(|_| format!("`{value}` is no value for `{name}`").into())
}
