//! Why a host's call is refused.

use crate::base::ids::UnitId;
use crate::tick::shared::limits::LimitError;
use crate::world::command::OutOfRange;
use std::fmt;

/// Why a command, a reading or a search was refused. The simulation is as it was.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum HostError {
    /// The unit is dead, or never was. For a command, it may also be about to be despawned.
    NoSuchUnit(UnitId),
    /// The scenario has nothing of that name for a host to use.
    #[non_exhaustive]
    UnknownName {
        /// Such as `unit`, `faction` or `action`.
        what: &'static str,
        /// The name as it was given.
        name: String,
    },
    /// A number is NaN, or outside its range.
    #[non_exhaustive]
    OutOfRange {
        /// Such as `a coordinate`.
        what: &'static str,
        /// The number as it was given.
        value: f64,
        /// The least and the most that it may be.
        range: [f64; 2],
    },
    /// One more unit would pass `limits.units`, which has this value.
    TooManyUnits(u64),
    /// A buffer has no room for all of a column, which has this length.
    ShortBuffer(usize),
    /// A limit has stopped the simulation, so no tick will take a command.
    Stopped(Box<LimitError>),
}

impl fmt::Display for HostError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NoSuchUnit(id) => write!(f, "there is no living unit {id}"),
            Self::UnknownName { what, name } => {
                let hint = match *what {
                    "faction" => " in `[[spawn]]` or `host.factions`",
                    "item for a host" => "; `host.items` lists those",
                    "list of effects" => " in `[host.effects]`",
                    _ => "",
                };
                write!(f, "the scenario has no {what} named `{}`{hint}", name.escape_debug())
            }
            Self::OutOfRange { what, value, range: [least, most] } => {
                write!(f, "{what} must be from {least:?} to {most:?}, not {value:?}")
            }
            Self::TooManyUnits(most) => {
                write!(f, "there would be more than {most} units, the value of `limits.units`")
            }
            Self::ShortBuffer(needed) => write!(f, "the buffer needs room for {needed} values"),
            Self::Stopped(limit) => write!(f, "the simulation has stopped: {limit}"),
        }
    }
}

impl std::error::Error for HostError {}

impl HostError {
    pub(super) fn out_of_range(OutOfRange { what, value, range }: OutOfRange) -> Self {
        Self::OutOfRange { what, value, range }
    }
}
