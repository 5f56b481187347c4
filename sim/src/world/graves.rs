//! The dead who have a name, or whom an instance or a buff may still credit.

use super::components::{Identity, Score};
use super::sparse::Blank;
use super::units::Columns;
use crate::base::ids::{Tick, UnitId};
use crate::model::{ActionId, Model, Set};
use crate::rules::sheet_key::Individual;
use glam::Vec2;
use std::sync::OnceLock;

/// The ids of one plot.
const PLOT: usize = 64;

#[derive(Clone, Debug)]
pub struct Grave {
    pub identity: Identity,
    pub position: Vec2,
    pub facing: Vec2,
    pub action: ActionId,
    pub frame: u32,
    pub score: Score,
    /// Absent where it is plain.
    pub individual: Option<Box<Individual>>,
}

impl Grave {
    /// What would be left of the unit in `row`.
    pub fn of(model: &Model, units: &Columns, row: usize, now: Tick) -> Self {
        Self {
            identity: units.identity[row],
            position: units.position[row].0,
            facing: units.facing[row].0,
            action: units.playing[row].action,
            frame: units.playing[row].frame(model, now),
            score: units.score[row],
            individual: (!units.individual[row].is_plain()).then(|| {
                Box::new(Individual { statuses: Set::EMPTY, ..units.individual[row].clone() })
            }),
        }
    }

    pub fn individual(&self) -> &Individual {
        self.individual.as_deref().unwrap_or(Individual::BLANK)
    }
}

/// Kept in order of id, a plot at a time, so that a hash need neither sort them nor encode again
/// those that have not changed.
#[derive(Clone, Default)]
pub struct Graves {
    plots: Vec<Plot>,
    count: usize,
}

#[derive(Clone, Default)]
struct Plot {
    graves: Vec<Grave>,
    encoded: OnceLock<Vec<u8>>,
}

impl Plot {
    fn find(&self, id: UnitId) -> Result<usize, usize> {
        self.graves.binary_search_by_key(&id, |grave| grave.identity.id)
    }

    fn edit(&mut self) -> &mut Vec<Grave> {
        self.encoded.take();
        &mut self.graves
    }
}

impl Graves {
    pub fn len(&self) -> usize {
        self.count
    }

    pub fn get(&self, id: UnitId) -> Option<&Grave> {
        let plot = self.plots.get(id.0 as usize / PLOT)?;
        plot.find(id).ok().map(|at| &plot.graves[at])
    }

    /// For a unit that something in the state names, and that has no row.
    pub fn of(&self, id: UnitId) -> &Grave {
        self.get(id).expect("a grave stays while anything names its unit")
    }

    pub fn get_mut(&mut self, id: UnitId) -> Option<&mut Grave> {
        let plot = self.plots.get_mut(id.0 as usize / PLOT)?;
        plot.find(id).ok().map(|at| &mut plot.edit()[at])
    }

    /// The unit has none yet.
    pub fn insert(&mut self, grave: Grave) {
        let nth = grave.identity.id.0 as usize / PLOT;
        self.plots.resize_with(self.plots.len().max(nth + 1), Plot::default);
        let (Ok(at) | Err(at)) = self.plots[nth].find(grave.identity.id);
        self.plots[nth].edit().insert(at, grave);
        self.count += 1;
    }

    pub fn retain(&mut self, stays: impl Fn(UnitId) -> bool) {
        for plot in &mut self.plots {
            let graves = plot.edit();
            graves.retain(|grave| stays(grave.identity.id));
            graves.shrink_to_fit();
        }
        self.count = self.plots.iter().map(|plot| plot.graves.len()).sum();
    }

    /// By id.
    pub fn iter(&self) -> impl Iterator<Item = &Grave> {
        self.plots.iter().flat_map(|plot| &plot.graves)
    }

    /// All of them by id, as bytes. `encode` must be the same on every call.
    pub fn encoded(&self, encode: fn(&[Grave]) -> Vec<u8>) -> impl Iterator<Item = &[u8]> {
        let plots = self.plots.iter().filter(|plot| !plot.graves.is_empty());
        plots.map(move |plot| &plot.encoded.get_or_init(|| encode(&plot.graves))[..])
    }
}
