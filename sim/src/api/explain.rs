//! Why a unit was or was not hit on a tick, and what came of it.
//!
//! [`Simulation::step_explained`] plays a tick as [`Simulation::step`] does, and watches it. The
//! outcomes and amounts are the tick's own; this module only puts them into words.
//! [`Simulation::step_pictured`] adds a [`Picture`] of the whole tick, for drawing it.
//!
//! ```
//! use fracas_sim::{Options, Outcome, Scenario, Simulation, UnitId};
//!
//! let scenario = Scenario::from_toml(
//!     r#"
//!     format = 1
//!     spawn = [
//!       { name = "mage", unit = "dummy", faction = "red" },
//!       { name = "foe", unit = "dummy", faction = "blue", at = [3, 0] },
//!     ]
//!     script = [{ tick = 0, unit = "mage", do = [{ launch = "nova" }] }]
//!     units.dummy = {}
//!     attacks.nova = { boxes = [{ circle = 2 }], on_hit = [{ damage = 30 }] }
//!     "#,
//! )?;
//! let mut simulation = Simulation::new(&scenario, Options::default())?;
//! let foe = &simulation.step_explained(&[UnitId(1)])?[0];
//! assert_eq!((foe.contacts[0].outcome, foe.contacts[0].distance), (Outcome::Missed, 0.5));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

pub use crate::watch::explain::picture::{Body, Cells, Condition, Impact, LiveAttack, Picture};
pub use crate::watch::explain::report::{
    Attribute, Blow, Change, Contact, DirectEffect, Effect, Explanation, Figure, HeldBuff, Hurtbox,
    Link, Modifier, Outline, PassedOver, Request, State, Step, Thought, ThoughtNode,
};
pub use crate::watch::explain::scenery::{Scenery, Walls};

use super::simulation::Simulation;
use crate::base::ids::UnitId;
use crate::model::Model;
use crate::tick::shared::limits::LimitError;
use crate::watch::explain::{Choose, Explainer, Look, scene};
use crate::world::World;
use std::cell::OnceCell;

impl Simulation {
    /// As [`Self::step`], and explains the tick for each of `units` that has spawned by its end.
    /// The explanations come by id, one a unit. It changes no result.
    pub fn step_explained(&mut self, units: &[UnitId]) -> Result<Vec<Explanation>, LimitError> {
        self.step_explaining(&|_, _| units.to_vec(), &|_| {})
    }

    /// As [`Self::step_explained`], for the unit of a named spawn entry, which may spawn on this
    /// very tick. Absent where no unit has that name by then.
    pub fn step_explained_by_name(
        &mut self,
        name: &str,
    ) -> Result<Option<Explanation>, LimitError> {
        let choose = |model: &Model, world: &World| {
            let named = world.names.keys().copied();
            named.filter(|&id| scene::name(model, world, id).as_deref() == Some(name)).collect()
        };
        Ok(self.step_explaining(&choose, &|_| {})?.pop())
    }

    fn step_explaining(
        &mut self,
        choose: Choose,
        look: Look,
    ) -> Result<Vec<Explanation>, LimitError> {
        let mut explainer = Explainer::new(choose, look);
        let result = self.step_watched(None, true, &mut explainer);
        self.buffers.log.keep_only(self.events);
        result.map(|()| explainer.found.into_values().collect())
    }

    /// As [`Self::step_explained`], and also gives all that it takes to draw the tick.
    pub fn step_pictured(&mut self, units: &[UnitId]) -> Result<Picture, LimitError> {
        let taken = OnceCell::new();
        let explanations = self.step_explaining(&|_, _| units.to_vec(), &|scene| {
            taken.get_or_init(|| scene.picture());
        })?;
        let picture = taken.into_inner().expect("a tick that ends has been through `resolve`");
        Ok(Picture { explanations, ..picture })
    }

    /// From now on, each [`Link`] of a chain of causes has its tick and its owner, and a loop is
    /// kept turn by turn. It takes up to 100 MB, and changes no result.
    pub fn keep_chains_in_detail(&mut self) {
        self.world.causes.detailed = true;
    }
}
