//! What the commit did to a unit, from the tick's events.

use super::report::Change;
use super::scene::{Explanations, Scene, label, name};
use super::words::{self, count, figure, point};
use crate::base::cold_sort;
use crate::base::ids::UnitId;
use crate::model::BuffId;
use crate::tick::shared::context::Context;
use crate::tick::shared::log::{Dropped, Log, Record};
use crate::watch::event::{Event, EventKind};
use crate::world::access::Combatants;
use crate::world::{Origin, World};
use rustc_hash::FxHashSet;

/// A buff that `resolve` passed on for a unit, and whether the unit was immune to it.
pub type Offer = (UnitId, BuffId, bool);

impl Scene<'_> {
    pub fn buffs_offered(&self, found: &Explanations) -> Vec<Offer> {
        let pending = self.blocks().flat_map(|(block, unit_at)| {
            block.buffs.iter().map(move |it| (unit_at(it.offset), it.what))
        });
        let offer = |(id, buff)| {
            Some((id, buff, self.view.sheet(self.view.units.rows.of(id)?).is_immune(buff)))
        };
        let mut offers: Vec<_> =
            pending.filter(|(id, _)| found.contains_key(id)).filter_map(offer).collect();
        cold_sort::by(&mut offers, Ord::cmp);
        offers.dedup();
        offers
    }
}

/// A tick that is over.
pub struct Committed<'a> {
    pub cx: &'a Context<'a>,
    pub world: &'a World,
    pub log: &'a Log,
}

impl Committed<'_> {
    pub fn explain(&self, offered: &[Offer], found: &mut Explanations) {
        let guard = Combatants::lock(&self.world.units);
        let units = guard.columns();
        for (&id, explanation) in found.iter_mut() {
            let row = units.rows.of(id);
            explanation.alive = row.is_some();
            explanation.health = row.map_or(0.0, |row| units.health[row].0);
        }
        let mut taken = FxHashSet::default();
        let mut tell = |id, event, text: &dyn Fn() -> String| {
            found.entry(id).and_modify(|it| it.committed.push(Change { event, text: text() }));
        };
        for record in &self.log.records {
            self.tell_of(&Event::new(self.cx.model, self.cx.now, record).kind, &mut tell);
            if let Record::Buff { target, buff, stacks: 1.., .. } = *record {
                taken.insert((target, buff));
            }
        }
        for &(id, buff, is_immune) in offered.iter().filter(|it| !taken.contains(&(it.0, it.1))) {
            let why = match units.rows.of(id) {
                None => "the unit died",
                Some(_) if is_immune => "the unit is immune",
                Some(_) => "a stronger one of its group is there",
            };
            let name = &self.cx.model.buffs[buff].name;
            tell(id, "dropped", &|| format!("buff `{name}` does not take: {why}"));
        }
        for Dropped { direct, why } in &self.log.dropped {
            let model = self.cx.model;
            let whose = match direct.parties.origin {
                Origin::Trigger(trigger) => format!("trigger `{}`", model.triggers[trigger].name),
                Origin::End(attack) => format!("the end of `{}`", model.attacks[attack].name),
                Origin::Apply(buff) => format!("`on_apply` of `{}`", model.buffs[buff].name),
                Origin::Expire(buff) => format!("`on_expire` of `{}`", model.buffs[buff].name),
                _ => continue,
            };
            let effect = &model.effects[direct.effect];
            let text = || {
                let why = words::why_dropped(self.cx.rules(), effect, why);
                format!("{whose}: {}: {why}", words::effect(model, effect))
            };
            let (source, target) = (direct.parties.by.unit, direct.parties.target);
            tell(source, "dropped", &text);
            if target != source && !effect.to_self {
                tell(target, "dropped", &text);
            }
        }
    }

    /// The text is made only for a unit being explained.
    fn tell_of(
        &self,
        event: &EventKind,
        tell: &mut impl FnMut(UnitId, &'static str, &dyn Fn() -> String),
    ) {
        let who = |id| label(id, name(self.cx.model, self.world, id).as_deref());
        match *event {
            EventKind::Spawn { target, source: Some(source), .. } => {
                tell(target, "spawn", &|| format!("is summoned by {}", who(source)));
            }
            EventKind::Spawn { .. } | EventKind::Contact { .. } => {}
            EventKind::Action { source, action, frame } => {
                tell(source, "action", &|| format!("starts `{action}` at frame {frame}"));
            }
            EventKind::Damage {
                source,
                target,
                amount,
                damage_type,
                absorbed,
                overkill,
                from,
                name,
            } => {
                let share = |value, what| {
                    if value > 0.0 { format!("; {} {what}", figure(value)) } else { String::new() }
                };
                tell(target, "damage", &|| {
                    let (cause, amount) = (cause(from, name, &who(source)), figure(amount));
                    let (absorbed, overkill) =
                        (share(absorbed, "absorbed"), share(overkill, "overkill"));
                    format!("takes {amount} {damage_type} damage from {cause}{absorbed}{overkill}")
                });
            }
            EventKind::Death { source, target, .. } if source == target => {
                tell(target, "death", &|| "dies".to_owned());
            }
            EventKind::Death { source, target, .. } => {
                tell(target, "death", &|| format!("is killed by {}", who(source)));
                tell(source, "death", &|| format!("kills {}", who(target)));
            }
            EventKind::Heal { source, target, amount, life_steal, .. } => {
                tell(target, "heal", &|| {
                    let from = if life_steal { "life steal".to_owned() } else { who(source) };
                    format!("gains {} health from {from}", figure(amount))
                })
            }
            EventKind::Stagger { source, target, stun, guard_break } => {
                tell(target, "stagger", &|| {
                    let how = if guard_break { "has its guard broken" } else { "is staggered" };
                    format!("{how} by {}, with {} of stun", who(source), count(stun, "tick"))
                })
            }
            EventKind::Reaction { target, action } => {
                tell(target, "reaction", &|| {
                    format!("will react with `{action}` on the next tick")
                });
            }
            EventKind::Buff { source, target, buff, stacks } => {
                tell(target, "buff", &|| match stacks {
                    0 => format!("loses `{buff}`"),
                    _ => format!(
                        "has {} of `{buff}`, after a change by {}",
                        count(stacks, "stack"),
                        who(source)
                    ),
                })
            }
            EventKind::Trigger { trigger, source, target, depth } => {
                tell(source, "trigger", &|| {
                    format!("fires the trigger `{trigger}` at {}, at depth {depth}", who(target))
                })
            }
            EventKind::Launch { attack, source, instance, position, lock, .. } => {
                tell(source, "launch", &|| {
                    let lock =
                        lock.map(|id| format!(", locked on {}", who(id))).unwrap_or_default();
                    let (position, born) = (point(position), instance.born);
                    format!("launches `{attack}` at {position}{lock}, to hit from tick {born}")
                })
            }
            EventKind::Refused { source, action, pool } => {
                tell(source, "refused", &|| format!("lacks the {pool} for `{action}`"));
            }
            EventKind::Cost { source, action, pool, amount } => {
                tell(source, "cost", &|| format!("pays {} {pool} for `{action}`", figure(amount)));
            }
            EventKind::Gain { source, target, pool, amount, from, name } => {
                tell(target, "gain", &|| {
                    let (verb, cause) = (
                        if amount < 0.0 { "loses" } else { "gains" },
                        cause(from, name, &who(source)),
                    );
                    format!("{verb} {} {pool} by {cause}", figure(amount.abs()))
                })
            }
            EventKind::Despawn { target } => tell(target, "despawn", &|| "is despawned".to_owned()),
            EventKind::Taunt { source, target, ticks } => tell(target, "taunt", &|| {
                format!("is taunted by {} for {}", who(source), count(ticks, "tick"))
            }),
            EventKind::Teleport { source, target, from, position } => {
                tell(target, "teleport", &|| {
                    let (from, to) = (point(from), point(position));
                    format!("was teleported from {from} to {to} by {}", who(source))
                })
            }
        }
    }
}

/// Such as "mage's pulse `burn`".
pub fn cause(from: &str, name: Option<&str>, source: &str) -> String {
    match name {
        Some(name) if from == "host" => format!("the host's `{name}`, by {source}"),
        Some(name) => format!("{source}'s {from} `{name}`"),
        None => format!("{source}'s {from}"),
    }
}
