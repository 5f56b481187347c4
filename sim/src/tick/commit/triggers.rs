//! Triggers fire, in the order of their events.

use crate::base::prefetch::{far_ahead, fetch};
use crate::base::radix;
use crate::model::{Model, TriggerOn};
use crate::rules::actor::Cooling;
use crate::rules::agent::Agent;
use crate::rules::formulas::{Facts, Reading};
use crate::tick::movement::Moved;
use crate::tick::shared::conditions::{Judge, Judgment, Occasion, Verdicts};
use crate::tick::shared::context::Context;
use crate::tick::shared::cues::{Cue, Cues, Firing, Phase};
use crate::tick::shared::dispatch::{Anywhere, Dispatcher};
use crate::tick::shared::event_set::EventSet;
use crate::tick::shared::limits::Overrun;
use crate::tick::shared::log::{Hindrance, Miss, Record};
use crate::tick::shared::scope::{Scope, Side};
use crate::tick::shared::view::View;
use crate::world::access::Combatants;
use crate::world::causes::{Causes, Link};
use crate::world::{Moment, Origin, Parties, World};
use rustc_hash::{FxHashMap, FxHashSet};

pub fn cue_entries(cx: &Context, world: &World, moved: &[Moved], cues: &mut Cues) {
    if moved.iter().all(|block| block.entries.is_empty()) {
        return;
    }
    let units = Combatants::lock(&world.units);
    let view = View::new(cx, units.columns(), world);
    for entry in moved.iter().flat_map(|block| &block.entries) {
        let Some(row) = view.units.rows.of(entry.unit) else { continue };
        let listener = view.listener(row);
        let by = Agent::root(entry.unit, view.units.identity[row].faction, listener.sheet);
        let parties = Parties { by, target: entry.unit, origin: Origin::Script };
        let cue = Cue::new(Phase::Terrain, TriggerOn::TerrainEnter, parties, 0.0);
        listener.suffered(Cue { terrain: entry.symbol, ..cue }, cues);
    }
}

/// What is left of a word beside a phase and a subject.
const PLACE_BITS: u32 = 29;

fn place(word: &u64) -> usize {
    (word % (1 << PLACE_BITS)) as usize
}

#[derive(Default)]
pub struct Buffers {
    order: Vec<u64>,
    spare: Vec<u64>,
    /// By place among the firings, for triggers with formulas: the verdicts on their effects, or else
    /// the `when` that failed.
    judged: FxHashMap<usize, Result<Option<Judgment>, Option<Reading>>>,
    verdicts: Verdicts,
}

impl Buffers {
    pub fn clear(&mut self) {
        self.judged.clear();
        self.verdicts.clear();
    }

    /// Puts those from `first` on in the order of their events.
    fn sort(&mut self, firings: &[Firing], first: usize) -> Result<(), Overrun> {
        if firings.len() >> PLACE_BITS > 0 {
            return Err(Overrun::Events);
        }
        let word =
            |(firing, at): (&Firing, u64)| firing.phase.with(firing.subject) << PLACE_BITS | at;
        self.order.clear();
        self.order.extend(firings.iter().zip(0..).skip(first).map(word));
        // Stable: the events of one phase and subject were cued in commit order.
        radix::sort(&mut self.order, PLACE_BITS, &mut self.spare);
        Ok(())
    }

    /// Works out the formulas of the firings from `first` on, but for those that a cooldown will stop.
    pub fn judge(
        &mut self,
        judge: &Judge,
        firings: &[Firing],
        first: usize,
    ) -> Result<(), Overrun> {
        self.sort(firings, first)?;
        let (view, mut cooling) = (judge.view, FxHashSet::default());
        for at in self.order.iter().map(place) {
            let (firing @ Firing { trigger, .. }, row) =
                (firings[at], firings[at].owner_row as usize);
            let def = &view.model.triggers[trigger];
            if def.when.is_none() && !view.plan.formulas.any_computed(def.effects)
                || view.units.timers[row].cooled_at(Cooling::Trigger(trigger)) > view.now
                || cooling.contains(&(row, trigger))
            {
                continue;
            }
            let identity = view.units.identity[row];
            let occasion = occasion(
                view.model,
                &firing,
                Agent::root(identity.id, identity.faction, view.units.condition[row].sheet),
            );
            let (source, target) = (Side::at(view, row), Side::of(view, firing.other));
            let Occasion { moment, event, .. } = occasion;
            let scope =
                Scope { moment, event, ..Scope::between(view, source, target, moment.dice) };
            let verdict = if scope.holds(def.when) {
                cooling.extend((def.cooldown > 0).then_some((row, trigger)));
                Ok(self.verdicts.add(judge, &occasion))
            } else {
                Err(def.when.filter(|_| view.explaining).map(|when| scope.reading(when)))
            };
            self.judged.insert(at, verdict);
        }
        Ok(())
    }

    /// Returns how many fired.
    pub fn fire(
        &mut self,
        dispatcher: &mut Dispatcher<Anywhere>,
        firings: &[Firing],
        causes: &mut Causes,
    ) -> Result<u64, Overrun> {
        self.sort(firings, 0)?;
        let mut fired = 0;
        for [coming, near, current] in far_ahead(&self.order) {
            coming.inspect(|word| fetch(firings, place(word)));
            if let Some(word) = near {
                dispatcher.site.units.fetch_source(firings[place(word)].owner_row as usize);
            }
            let Some(at) = current.map(place) else { continue };
            fired += u64::from(self.fire_one(dispatcher, (at, &firings[at]), causes)?);
        }
        Ok(fired)
    }

    /// Whether it fired.
    #[inline(always)]
    fn fire_one(
        &self,
        dispatcher: &mut Dispatcher<Anywhere>,
        (at, firing): (usize, &Firing),
        causes: &mut Causes,
    ) -> Result<bool, Overrun> {
        let (cx, Firing { trigger, other, parties: event, .. }) = (dispatcher.cx, *firing);
        let (def, row, units) =
            (&cx.model.triggers[trigger], firing.owner_row as usize, &mut dispatcher.site.units);
        let (cooling, owner) = (Cooling::Trigger(trigger), units.agent(row));
        let mut miss = |why: Option<Hindrance>| {
            let miss = |why| Miss { owner: owner.unit, trigger, other, why };
            dispatcher.log.misses.extend(why.filter(|_| cx.explaining).map(miss));
            Ok(false)
        };
        if def.cooldown > 0 && units.timers(row).cooled_at(cooling) > cx.now {
            return miss(Some(Hindrance::CoolingUntil(units.timers(row).cooled_at(cooling))));
        }
        let judgment = match self.judged.get(&at) {
            Some(Err(when)) => return miss(when.clone().map(Hindrance::Unmet)),
            Some(Ok(judgment)) => judgment.clone(),
            None => None,
        };
        if def.cooldown > 0 {
            units.unit(row).timers.cool_until(cooling, cx.now.after(def.cooldown), cx.now);
        }
        let (cause, depth) = (event.cause(causes, cx.now), event.by.depth + 1);
        let cause = causes.extend(cause, Link::Trigger(trigger), cx.now, owner.unit);
        let occasion = occasion(cx.model, firing, Agent { depth, cause, ..owner });
        if cx.logs(EventSet::TRIGGER) {
            dispatcher.log.push(Record::Trigger {
                trigger,
                source: owner.unit,
                target: other,
                depth,
            });
        }
        if cx.counting {
            dispatcher.log.fired.push(occasion.parties);
        }
        dispatcher.dispatch(occasion, judgment.map(|it| (it, &self.verdicts)));
        dispatcher.check().map(|()| true)
    }
}

#[inline(always)]
fn occasion(model: &Model, firing: &Firing, by: Agent) -> Occasion {
    Occasion {
        effects: model.triggers[firing.trigger].effects,
        parties: Parties { by, target: firing.other, origin: Origin::Trigger(firing.trigger) },
        moment: Moment { crit: firing.crit, ..Moment::of(firing.dice) },
        event: firing.damage,
        here: None,
    }
}
