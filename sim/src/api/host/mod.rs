//! What a game needs to run a fight as its own: commands in, and the crowd out.
//!
//! | To | Use |
//! |---|---|
//! | Add, remove and move units | [`spawn`], [`despawn`], [`place`] |
//! | Tell them what to do | [`order`], [`apply`] |
//! | Change what they are | [`set_attribute`], [`equip`], [`unequip`] |
//! | Read them | [`crowd`] |
//! | Find them | [`overlap`], [`ray`], [`nearest`] |
//!
//! A command is checked as it is given, and one that is refused changes nothing. The others wait for
//! the next step, and until then are part of the state: of its hash, checkpoints and snapshots.
//! That step takes them before players, brains and the script, in five rounds. Within a round
//! they keep the order in which they were given.
//!
//! 1. Spawns.
//! 2. Attributes and items.
//! 3. Orders and places.
//! 4. Effects.
//! 5. Despawns.
//!
//! ```
//! use fracas_sim::host::{Among, Hits, Order};
//! use fracas_sim::{Options, Scenario, Simulation};
//!
//! let scenario = Scenario::from_toml(
//!     r#"
//!     format = 2
//!     units.knight = { attributes = { move_speed = 60 } }
//!     host = { factions = ["red"], effects.trap = [{ damage = "event" }] }
//!     "#,
//! )?;
//! let mut simulation = Simulation::new(&scenario, Options::default())?;
//! let knight = simulation.spawn("knight", "red", [0.0, 0.0], 0.0)?;
//! simulation.order(knight, Order::Walk([1.0, 0.0]))?;
//! simulation.apply("trap", knight, knight, 30.0)?;
//! simulation.step()?;
//! let read = simulation.crowd().unit(knight)?;
//! assert_eq!((read.position, read.health), ([1.0, 0.0], 70.0));
//!
//! let mut hits = Hits::default();
//! simulation.nearest([4.0, 0.0], 10.0, 1, Among::All, &mut hits)?;
//! assert_eq!((hits[0].unit, hits[0].distance), (knight, 3.0));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! [`spawn`]: crate::Simulation::spawn
//! [`despawn`]: crate::Simulation::despawn
//! [`place`]: crate::Simulation::place
//! [`order`]: crate::Simulation::order
//! [`apply`]: crate::Simulation::apply
//! [`set_attribute`]: crate::Simulation::set_attribute
//! [`equip`]: crate::Simulation::equip
//! [`unequip`]: crate::Simulation::unequip
//! [`crowd`]: crate::Simulation::crowd
//! [`overlap`]: crate::Simulation::overlap
//! [`ray`]: crate::Simulation::ray
//! [`nearest`]: crate::Simulation::nearest

mod commands;
mod crowd;
mod error;
mod events;
mod names;
mod search;

pub use commands::Order;
pub use crowd::{Column, Crowd, Unit};
pub use error::HostError;
pub use events::OwnedEvent;
pub use names::{ActionIndex, FactionIndex, KindIndex};
pub use search::{Among, Area, Hit, Hits};
