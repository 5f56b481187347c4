//! Triggers fire, in the order of their events.

use crate::base::prefetch::{ahead, fetch};
use crate::base::radix;
use crate::model::TriggerOn;
use crate::rules::actor::Cooling;
use crate::rules::agent::Agent;
use crate::rules::dice::{Dice, Purpose};
use crate::tick::movement::Moved;
use crate::tick::shared::context::Context;
use crate::tick::shared::cues::{Cue, Firing, Phase};
use crate::tick::shared::dispatch::{Anywhere, Dispatcher, Occasion};
use crate::tick::shared::limits::Overrun;
use crate::tick::shared::log::Record;
use crate::tick::shared::view::View;
use crate::world::access::Combatants;
use crate::world::causes::{Causes, Link};
use crate::world::{Origin, Parties, World};

pub fn cue_entries(cx: &Context, world: &World, moved: &[Moved], firings: &mut Vec<Firing>) {
    let units = Combatants::lock(&world.units);
    let view = View::new(cx, units.columns(), &world.sheets);
    for entry in moved.iter().flat_map(|block| &block.entries) {
        let Some(row) = view.units.rows.of(entry.unit) else { continue };
        let listener = view.listener(row);
        let by = Agent::root(entry.unit, view.units.identity[row].faction, listener.sheet);
        let parties = Parties { by, target: entry.unit, origin: Origin::Script };
        let cue = Cue::new(Phase::Terrain, TriggerOn::TerrainEnter, parties, 0.0);
        listener.suffered(Cue { terrain: entry.symbol, ..cue }, firings);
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
        let key = |firing: &Firing| (firing.phase as u64) << 32 | u64::from(firing.subject.0);
        self.order.clear();
        self.order
            .extend(firings.iter().zip(0..).map(|(firing, at)| key(firing) << PLACE_BITS | at));
        // Stable: the events of one phase and subject were cued in commit order.
        radix::sort(&mut self.order, PLACE_BITS, &mut self.spare);
        let place = |word: &u64| (word % (1 << PLACE_BITS)) as usize;
        let (mut fired, mut last, mut nth) = (0, u64::MAX, 0);
        for (at, (coming, current)) in ahead(&self.order).enumerate() {
            coming.inspect(|word| fetch(firings, place(word)));
            if let Some(word) = self.order.get(at.wrapping_sub(6)) {
                dispatcher.site.units.fetch_source(firings[place(word)].owner_row as usize);
            }
            let Some(firing) = current.map(|word| &firings[place(word)]) else { continue };
            nth = if std::mem::replace(&mut last, key(firing)) == last { nth + 1 } else { 0 };
            fired += u64::from(fire(dispatcher, firing, nth, causes)?);
        }
        Ok(fired)
    }
}

/// `nth` counts the matches of one phase and subject. Whether it fired.
#[inline(always)]
fn fire(
    dispatcher: &mut Dispatcher<Anywhere>,
    firing: &Firing,
    nth: u64,
    causes: &mut Causes,
) -> Result<bool, Overrun> {
    let (cx, Firing { trigger, other: target, parties: event, .. }) = (dispatcher.cx, *firing);
    let (def, row, units) =
        (&cx.model.triggers[trigger], firing.owner_row as usize, &mut dispatcher.site.units);
    let dice = Dice::new(cx.model.seed, def.salt).at(cx.now, firing.subject).with(nth);
    let cooling = Cooling::Trigger(trigger);
    if !dice.passes(Purpose::Fire, def.chance) || units.timers(row).cooled_at(cooling) > cx.now {
        return Ok(false);
    }
    if def.cooldown > 0 {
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
