//! The reason for each outcome, with its figures. The outcome itself is always the tick's.

use super::contacts::{Approach, Passing};
use super::scene::Scene;
use super::state::giver_label;
use super::words::{self, count, figure, list, names, percent};
use crate::base::cold_sort;
use crate::model::{AttackDef, AttributeId, Delivery, Grants, Hurtbox, StatusId};
use crate::rules::formulas::Facts;
use crate::rules::outcome::{Bypass, Outcome, Relation, degrees_off};
use crate::tick::resolve::Contact;
use crate::tick::shared::scope::{Scope, Side};
use crate::tick::shared::touch::Touch;
use crate::world::instance::Instance;

/// How many of those who came first a reason names.
const MOST_NAMED: usize = 5;

impl Scene<'_> {
    pub fn why_missed(&self, passing: &Passing, approach: &Approach, row: usize) -> String {
        let layers = |set| list(names(set, &self.view.model.layers));
        let mut clauses = Vec::new();
        let is_notable = |gap: f32| gap == 0.0 || approach.open.is_none();
        if let Some((gap, hurtbox, on, mask)) = approach.shut.filter(|shut| is_notable(shut.0)) {
            let how =
                if gap > 0.0 { format!("passes {} from", figure(gap)) } else { "overlaps".into() };
            let why = match on.is_empty() {
                true => "is switched off".to_owned(),
                false => {
                    format!("is on the layers [{}], and the box on [{}]", layers(on), layers(mask))
                }
            };
            clauses.push(format!("a box {how} {}, which {why}", self.hurtbox_name(hurtbox)));
        }
        if passing.boxes.is_walled_off(row) {
            clauses.push("a wall stands between it and the unit's center".to_owned());
        }
        if let Some((gap, hurtbox)) = approach.open {
            let hurtbox = self.hurtbox_name(hurtbox);
            clauses.push(match gap > 0.0 {
                true => format!("its boxes pass {} from {hurtbox}", figure(gap)),
                false => format!("a box overlaps {hurtbox}"),
            });
        }
        if let Some(run) = passing.instance.to_wall {
            clauses.push(format!("a wall ended its path after {} on this tick", figure(run)));
        }
        clauses.extend(self.filter(passing.instance, row).map(|why| format!("besides, {why}")));
        clauses.join("; ")
    }

    /// For a touch that `query` did not hand on.
    pub fn why_screened(&self, passing: &Passing, touch: Touch) -> (Outcome, String) {
        let instance = passing.instance;
        if !instance.active {
            return (Outcome::Invalid, self.why_inactive(instance));
        }
        if let Some(why) = self.filter(instance, touch.row()) {
            return (Outcome::Filtered, why);
        }
        let screened = self.screened(passing);
        if screened.kept.contains(&touch) || !screened.all.contains(&touch) {
            (Outcome::Missed, "it grazes the unit by less than a rounding".to_owned())
        } else if screened.fresh.contains(&touch) {
            (Outcome::Capped, self.why_capped(passing, touch, &screened.kept))
        } else {
            (Outcome::Duplicate, self.why_duplicate(instance, touch))
        }
    }

    pub fn why_resolved(&self, instance: &Instance, touch: Touch, contact: &Contact) -> String {
        let (row, attack) = (touch.row(), &self.view.model.attacks[instance.attack]);
        let (view, strike) = (&self.view, &self.tick.found.strikes[contact.candidate.strike]);
        let (source, target) = (Side::kept(view, &instance.by), Side::at(view, row));
        let mut scope = Scope::between(view, source, target, strike.dice.of(target.id));
        (scope.attack, scope.class) =
            (Some(instance.attack), view.plan.attacks[instance.attack].class);
        scope.moment.crit = contact.crit;
        let evasion = match view.model.rules.evasion_formula {
            Some(formula) => format!(
                "{} ({})",
                percent(scope.evasion()),
                words::reading(self.cx.rules(), &scope.in_rules(0.0).reading(formula))
            ),
            None => percent(scope.evasion()),
        };
        if contact.outcome == Outcome::Hit && view.is_help(instance.attack, &instance.by, row) {
            return "it is help, which no defense stops and no trigger answers".to_owned();
        }
        let mut clauses = vec![match contact.outcome {
            Outcome::Invulnerable => return self.why_invulnerable(attack, row),
            Outcome::Countered => return self.has(StatusId::COUNTER, row),
            Outcome::Guarded => {
                format!(
                    "{}, and {}",
                    self.has(StatusId::GUARD, row),
                    self.bearing(instance, row, "within")
                )
            }
            Outcome::Clashed => self.why_clashed(instance, touch),
            Outcome::Evaded => {
                format!("the roll against its evasion of {evasion} succeeded")
            }
            _ => {
                let hurtbox = &self.view.hurtboxes(row)[touch.manner().hurtbox()];
                format!("a box touches {}", self.hurtbox_name(hurtbox))
            }
        }];
        if contact.outcome != Outcome::Guarded {
            clauses.extend(self.defenses_passed(instance, touch));
        }
        if contact.outcome == Outcome::Hit && scope.evasion() > 0.0 {
            clauses.push(format!("the roll against its evasion of {evasion} failed"));
        }
        if contact.crit {
            let chance = percent(scope.attacker().get(AttributeId::CRIT_CHANCE));
            clauses.push(format!("a crit, at a chance of {chance}"));
        }
        if contact.outcome == Outcome::Hit && attack.poise_damage > 0.0 {
            let (damage, poise) = (attack.poise_damage, view.stats(row).get(AttributeId::POISE));
            clauses.push(format!(
                "poise damage {} against poise {}",
                figure(damage),
                figure(poise)
            ));
            if self.view.units.condition[row].has(StatusId::SUPER_ARMOR) {
                clauses.push(self.has(StatusId::SUPER_ARMOR, row));
            }
        }
        clauses.join("; ")
    }

    fn hurtbox_name(&self, hurtbox: &Hurtbox) -> String {
        let named = |part| format!("the hurtbox `{}`", self.view.model.parts[part]);
        hurtbox.part.map_or_else(|| "the hurtbox".to_owned(), named)
    }

    /// Why the instance may not target the unit, where it may not.
    fn filter(&self, instance: &Instance, row: usize) -> Option<String> {
        if let Some(lock) =
            instance.locked_on().filter(|&id| id != self.view.units.identity[row].id)
        {
            return Some(format!("it is locked on {}, and touches nobody else", self.label(lock)));
        }
        let all = [
            (Relation::Enemy, "enemy"),
            (Relation::Ally, "ally"),
            (Relation::Neutral, "neutral"),
            (Relation::Own, "self"),
        ];
        let targets = self.view.model.attacks[instance.attack].targets;
        let relation = self.view.relation(&instance.by, row);
        let (_, own) = all.iter().find(|it| it.0 == relation && !relation.is_in(targets))?;
        let wanted = list(all.iter().filter(|it| it.0.is_in(targets)).map(|it| it.1));
        Some(format!("the unit is `{own}` to its source, and its `targets` are [{wanted}]"))
    }

    fn why_inactive(&self, instance: &Instance) -> String {
        let (view, source) = (&self.view, self.label(instance.by.unit));
        let Some(row) = view.units.rows.of(instance.by.unit) else {
            return format!("it ended with the death of {source}");
        };
        let playing = &view.units.playing[row];
        let (action, frame) =
            (&view.model.actions[playing.action].name, playing.frame(view.model, view.now));
        let is_stunned = view.units.condition[row].has(StatusId::STUNNED);
        let note = match instance.playing == Some(playing.number) {
            true if is_stunned => ", stunned",
            true => ", between its windows",
            false => ", and the playing that opened it is over",
        };
        format!("its boxes are not live: {source} is in `{action}` at frame {frame}{note}")
    }

    fn why_duplicate(&self, instance: &Instance, touch: Touch) -> String {
        let attack = &self.view.model.attacks[instance.attack];
        let (hits, last) = instance
            .record
            .find(self.view.units.identity[touch.row()].id)
            .map_or((0, self.view.now), |it| (it.hits, it.last));
        let rule = match instance.delivery(attack) {
            Delivery::Jumps { .. } => "it jumps only to new targets".to_owned(),
            _ if hits >= attack.max_hits => format!("`max_hits` is {}", attack.max_hits),
            _ => {
                let (interval, next) = (attack.hit_interval, last.after(attack.hit_interval));
                return format!(
                    "it last struck the unit on tick {last}, and with a `hit_interval` of {interval} may again on tick {next}"
                );
            }
        };
        format!("it has struck the unit {}, last on tick {last}, and {rule}", count(hits, "time"))
    }

    fn why_capped(&self, passing: &Passing, touch: Touch, kept: &[Touch]) -> String {
        let (instance, remoteness) =
            (passing.instance, |it: Touch| passing.boxes.remoteness(it.row()));
        let attack = &self.view.model.attacks[instance.attack];
        let place = |touch: Touch| match instance.path_end(attack) {
            Some(_) => format!("at {} of its path", percent(remoteness(touch).into())),
            None => format!("{} away", figure(remoteness(touch).sqrt())),
        };
        let id = |it: Touch| self.view.units.identity[it.row()].id;
        let mut ahead: Vec<Touch> =
            kept.iter().copied().filter(|&it| instance.record.find(id(it)).is_none()).collect();
        cold_sort::by_key(&mut ahead, |&it| (remoteness(it).to_bits(), id(it)));
        let mut text = match (attack.max_targets, instance.record.0.len() as u32) {
            (None, _) => "it strikes one target a tick".to_owned(),
            (Some(most), 0) => format!("`max_targets` is {most}"),
            (Some(most), used) => {
                format!(
                    "`max_targets` is {most}, and it struck {} on earlier ticks",
                    count(used, "unit")
                )
            }
        };
        if !ahead.is_empty() {
            let named = ahead
                .iter()
                .take(MOST_NAMED)
                .map(|it| format!("{} ({})", self.label(id(*it)), place(*it)));
            let rest =
                (ahead.len() > MOST_NAMED).then(|| format!("{} more", ahead.len() - MOST_NAMED));
            text +=
                &format!("; ahead of this unit ({}): {}", place(touch), list(named.chain(rest)));
            if ahead.iter().any(|it| remoteness(*it) == remoteness(touch)) {
                text += "; of equals, the lower id comes first";
            }
        }
        text
    }

    fn why_invulnerable(&self, attack: &AttackDef, row: usize) -> String {
        let grants = self.view.actor(row).grants();
        if grants.statuses.contains(StatusId::INVULNERABLE) {
            return self.has(StatusId::INVULNERABLE, row);
        }
        let tags = list(names(grants.invulnerable_to.within(attack.tags), &self.view.model.tags));
        let givers = self.granters(row, |grants| grants.invulnerable_to.meets(attack.tags));
        format!("the unit is invulnerable to the tags [{tags}], from {}", list(givers))
    }

    fn why_clashed(&self, instance: &Instance, touch: Touch) -> String {
        let view = &self.view;
        let source = view.units.rows.of(instance.by.unit).map(|row| self.cx.blocks.locate(row));
        let on_source = source.into_iter().flat_map(|(block, offset)| {
            self.tick.resolved[block]
                .contacts
                .iter()
                .filter(move |it| it.candidate.offset == offset)
        });
        let answers = on_source
            .map(|it| self.instance(it.candidate.strike))
            .filter(|it| it.by.unit == self.view.units.identity[touch.row()].id);
        let best = answers.filter_map(|it| Some((view.clash_priority(it)?, it.attack))).max();
        let winner = best.map(|(priority, attack)| {
            format!(
                "`{}` touches its source with priority {priority}",
                view.model.attacks[attack].name
            )
        });
        format!(
            "the unit's own {}, against its {}",
            list(winner),
            list(view.clash_priority(instance))
        )
    }

    /// The defenses that the unit has, and why none stopped the instance.
    fn defenses_passed(&self, instance: &Instance, touch: Touch) -> Vec<String> {
        let (model, row) = (self.view.model, touch.row());
        let grants = self.view.actor(row).grants();
        let mut tried = self.view.try_defenses(instance, row, touch.manner());
        cold_sort::by_key(&mut tried, |(defense, _)| *defense as u8);
        let guard = |why: String| format!("the unit has `guard`, but {why}");
        let clause = |bypass| match bypass {
            Bypass::OtherTags => {
                let tags = list(names(grants.invulnerable_to, &model.tags));
                format!("the unit is invulnerable only to the tags [{tags}]")
            }
            Bypass::Uncounterable => {
                "the unit has `counter`, but the attack is not `counterable`".to_owned()
            }
            Bypass::Unguardable => guard("the attack is not `guardable`".to_owned()),
            Bypass::OtherLayers => guard(format!(
                "only on the layers [{}]",
                list(names(grants.guard_layers, &model.layers))
            )),
            Bypass::OutsideArc => guard(self.bearing(instance, row, "outside")),
        };
        tried.into_iter().filter_map(|(_, result)| result?.err()).map(clause).collect()
    }

    fn bearing(&self, instance: &Instance, row: usize, side: &str) -> String {
        let units = self.view.units;
        let angle = degrees_off(units.facing[row].0, instance.from - units.position[row].0);
        let arc = self.view.stats(row).get(AttributeId::GUARD_ARC);
        let whence = match instance.from == units.position[row].0 {
            true => "its very center".to_owned(),
            false => format!("{} degrees off its facing", figure(angle)),
        };
        format!(
            "the attack comes from {whence}, {side} its `guard_arc` of {} ({} each way)",
            figure(arc),
            figure(arc / 2.0)
        )
    }

    fn has(&self, status: StatusId, row: usize) -> String {
        let mut givers = self.granters(row, |grants| grants.statuses.contains(status));
        let until = self.view.units.timers[row].invulnerable_until;
        if status == StatusId::INVULNERABLE && until > self.view.now {
            givers.push(format!("`invulnerable_after_hit`, to tick {}", until.0 - 1));
        }
        format!("the unit has `{}`, from {}", self.view.model.statuses[status].name, list(givers))
    }

    fn granters(&self, row: usize, gives: impl Fn(&Grants) -> bool) -> Vec<String> {
        let (model, actor) = (self.view.model, self.view.actor(row));
        let action = &model.actions[actor.playing.action].name;
        let traits = actor.sheet.key.givers(model).filter(|giver| gives(&giver.traits().grants));
        let windows = (actor.windows().filter(|window| gives(&window.grants)))
            .map(|window| format!("frames {} to {} of `{action}`", window.first, window.last));
        traits.map(giver_label).chain(windows).collect()
    }
}
