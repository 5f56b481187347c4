//! Triggers fire, in the order of their events.

use crate::base::prefetch::{far_ahead, fetch};
use crate::base::radix;
use crate::model::TriggerOn;
use crate::rules::actor::Cooling;
use crate::rules::agent::Agent;
use crate::tick::movement::Moved;
use crate::tick::shared::context::Context;
use crate::tick::shared::cues::{Cue, Cues, Firing, Phase};
use crate::tick::shared::dispatch::{Anywhere, Dispatcher, Occasion};
use crate::tick::shared::limits::Overrun;
use crate::tick::shared::log::Record;
use crate::tick::shared::view::View;
use crate::world::access::Combatants;
use crate::world::causes::{Causes, Link};
use crate::world::{Origin, Parties, World};

pub fn cue_entries(cx: &Context, world: &World, moved: &[Moved], cues: &mut Cues) {
    if moved.iter().all(|block| block.entries.is_empty()) {
        return;
    }
    let units = Combatants::lock(&world.units);
    let view = View::new(cx, units.columns(), &world.sheets);
    for entry in moved.iter().flat_map(|block| &block.entries) {
        let Some(row) = view.units.rows.of(entry.unit) else { continue };
        let listener = view.listener(row);
        let by = Agent::root(entry.unit, view.units.identity[row].faction, listener.sheet);
        let parties = Parties { by, target: entry.unit, origin: Origin::Script };
        let cue = Cue::new(Phase::Terrain, TriggerOn::TerrainEnter, parties, 0.0);
        listener.suffered(Cue { terrain: entry.symbol, ..cue }, cues);
    }
}

#[derive(Default)]
pub struct Buffers {
    order: Vec<u64>,
    spare: Vec<u64>,
}

impl Buffers {
    /// Returns how many fired.
    pub fn fire(
        &mut self,
        dispatcher: &mut Dispatcher<Anywhere>,
        firings: &[Firing],
        causes: &mut Causes,
    ) -> Result<u64, Overrun> {
        /// What is left of a word beside a phase and a subject.
        const PLACE_BITS: u32 = 29;
        if firings.len() >> PLACE_BITS > 0 {
            return Err(Overrun::Events);
        }
        let key = |firing: &Firing| firing.phase.with(firing.subject);
        self.order.clear();
        self.order
            .extend(firings.iter().zip(0..).map(|(firing, at)| key(firing) << PLACE_BITS | at));
        // Stable: the events of one phase and subject were cued in commit order.
        radix::sort(&mut self.order, PLACE_BITS, &mut self.spare);
        let place = |word: &u64| (word % (1 << PLACE_BITS)) as usize;
        let mut fired = 0;
        for [coming, near, current] in far_ahead(&self.order) {
            coming.inspect(|word| fetch(firings, place(word)));
            if let Some(word) = near {
                dispatcher.site.units.fetch_source(firings[place(word)].owner_row as usize);
            }
            let Some(firing) = current.map(|word| &firings[place(word)]) else { continue };
            fired += u64::from(fire(dispatcher, firing, causes)?);
        }
        Ok(fired)
    }
}

/// Whether it fired.
#[inline(always)]
fn fire(
    dispatcher: &mut Dispatcher<Anywhere>,
    firing: &Firing,
    causes: &mut Causes,
) -> Result<bool, Overrun> {
    let (cx, Firing { trigger, other: target, parties: event, dice, .. }) =
        (dispatcher.cx, *firing);
    let (def, row, units) =
        (&cx.model.triggers[trigger], firing.owner_row as usize, &mut dispatcher.site.units);
    let cooling = Cooling::Trigger(trigger);
    if def.cooldown > 0 {
        if units.timers(row).cooled_at(cooling) > cx.now {
            return Ok(false);
        }
        units.unit(row).timers.cool_until(cooling, cx.now.after(def.cooldown), cx.now);
    }
    let (owner, depth) = (units.agent(row), event.by.depth + 1);
    let cause = event.cause(causes, cx.now);
    let cause = causes.extend(cause, Link::Trigger(trigger), cx.now, owner.unit);
    let parties =
        Parties { by: Agent { depth, cause, ..owner }, target, origin: Origin::Trigger(trigger) };
    if cx.logging {
        dispatcher.log.push(Record::Trigger { trigger, source: owner.unit, target, depth });
    }
    if cx.counting {
        dispatcher.log.fired.push(parties);
    }
    dispatcher.dispatch(def.effects, Occasion { parties, dice, event: firing.damage, here: None });
    dispatcher.check().map(|()| true)
}
