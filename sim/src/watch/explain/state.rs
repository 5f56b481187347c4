//! A unit's state as `resolve` read it, with the source of each modifier.

use super::report::{Attribute, Figure, HeldBuff, Hurtbox, Modifier, Outline, State};
use super::scene::Scene;
use super::words::{self, names};
use crate::base::ids::Tick;
use crate::model::{self, AttributeId, Change, FormulaId, LayerId, Operation, Set, TagId};
use crate::rules::buffs::ActiveBuff;
use crate::rules::formulas::{Facts, Reading};
use crate::rules::sheet_key::Giver;
use crate::rules::sheet_key::Term;
use crate::rules::stats::{Stats, Tally};
use crate::spatial::{Form, Placed, degrees};
use crate::tick::shared::scope::Scope;

impl Scene<'_> {
    pub fn state(&self, row: usize) -> State {
        let (view, model, units) = (&self.view, self.view.model, self.view.units);
        let (identity, playing) = (units.identity[row], units.playing[row]);
        let statuses = view.actor(row).grants().statuses.iter();
        let hurtbox = |hurtbox: &model::Hurtbox| Hurtbox {
            part: hurtbox.part.map(|part| model.parts[part].clone()),
            outline: self.outline(&view.place(hurtbox, row), view.exposure(hurtbox, row).0),
        };
        State {
            unit: model.units[identity.kind].name.clone(),
            faction: model.factions[identity.faction].clone(),
            health: units.health[row].0,
            position: units.position[row].0.into(),
            facing: degrees(units.facing[row].0),
            action: model.actions[playing.action].name.clone(),
            frame: playing.frame(model, view.now),
            statuses: statuses.map(|status| model.statuses[status].name.clone()).collect(),
            buffs: units.buffs[row].0.iter().map(|held| self.held_buff(row, held)).collect(),
            hurtboxes: view.hurtboxes(row).iter().map(hurtbox).collect(),
            attributes: self.attributes(view.stats(row)),
            pools: (model.units[identity.kind].pools.iter().zip(&units.pools[row].0))
                .map(|(&id, pool)| (model.pools[id].name.clone(), pool.amount))
                .collect(),
        }
    }

    pub fn outline(&self, placed: &Placed, layers: Set<LayerId>) -> Outline {
        Outline {
            figure: match placed.form {
                Form::Circle { radius } => Figure::Circle { radius },
                Form::Rect { length, width } => Figure::Rect { length, width },
                Form::Sector(it) => Figure::Sector { radius: it.radius(), angle: it.degrees() },
            },
            center: placed.center.into(),
            facing: degrees(placed.facing),
            layers: names(layers, &self.view.model.layers),
        }
    }

    fn held_buff(&self, row: usize, held: &ActiveBuff) -> HeldBuff {
        let values = self.view.units.buff_values[row].of(self.view.model, held);
        let last = values.and_then(|values| values.ends.iter().max().copied());
        HeldBuff {
            buff: self.view.model.buffs[held.buff].name.clone(),
            stacks: held.stacks.into(),
            source: held.by.unit,
            until: last.or(Some(held.expires)).filter(|&tick| tick != Tick::NEVER),
            waiting: held.waiting,
            shield: held.shield,
            magnitude: values
                .filter(|_| self.view.model.buffs[held.buff].keeps_magnitude)
                .map(|it| it.magnitude),
        }
    }

    fn attributes(&self, stats: Stats) -> Vec<Attribute> {
        let model = self.view.model;
        let notable = model.attributes.iter().filter_map(|(id, def)| {
            let (base, value) =
                (Tally::of(model, &stats.sheet.key, id).base(stats.own), stats.get(id));
            let modifiers = self.modifiers_of(id, (stats, None));
            (id == AttributeId::MAX_HEALTH || value != def.default || !modifiers.is_empty())
                .then(|| Attribute { name: def.name.clone(), base, value, modifiers })
        });
        notable.collect()
    }

    pub fn modifiers_of(&self, id: AttributeId, owner: (Stats, Option<&Scope>)) -> Vec<Modifier> {
        self.modifiers(
            owner,
            Set::EMPTY,
            |change| matches!(change, Change::Attribute(of, _) if of == id),
        )
    }

    /// The wanted ones of a unit's modifiers for something with `tags`, in one blow or apart from any.
    pub fn modifiers(
        &self,
        (stats, blow): (Stats, Option<&Scope>),
        tags: Set<TagId>,
        wanted: impl Fn(Change) -> bool,
    ) -> Vec<Modifier> {
        let all = stats.sheet.key.terms(self.view.model, tags);
        let describe = |(giver, term): (Giver, Term)| {
            let read = |formula| match term.modifier.is_per_blow {
                true => blow.map(|blow| blow.for_term(term.magnitude).reading(formula)),
                false => Some(stats.steady_facts(term.magnitude).reading(formula)),
            };
            let (change, stacks, detail) = self.worth(&term, read);
            let (attribute, (operation, value)) = self.change(change);
            Modifier { source: giver_label(giver), attribute, operation, value, stacks, detail }
        };
        all.filter(|(_, term)| wanted(term.modifier.change)).map(describe).collect()
    }

    /// What a modifier changes, how many times, and why.
    fn worth(
        &self,
        term: &Term,
        read: impl Fn(FormulaId) -> Option<Reading>,
    ) -> (Change, u32, String) {
        let (rules, modifier) = (self.cx.rules(), term.modifier);
        let Some(readings) = modifier.formulas().map(read).collect::<Option<Vec<_>>>() else {
            return (modifier.change, 0, "it counts for one blow at a time".to_owned());
        };
        if modifier.when.is_some() && readings[0].value(rules, None) == 0.0 {
            return (modifier.change, 0, words::unmet(rules, &readings[0]));
        }
        let amount = readings.last().filter(|_| modifier.formula.is_some());
        let change = amount.map_or(modifier.change, |it| modifier.change.by(it.value(rules, None)));
        let texts: Vec<_> = readings.iter().map(|reading| words::reading(rules, reading)).collect();
        (change, term.stacks, texts.join("; "))
    }

    fn change(&self, change: Change) -> (String, (&'static str, f64)) {
        let model = self.view.model;
        let type_name = |id| &model.damage_types[id].name;
        let split = |operation| match operation {
            Operation::Flat(value) => ("flat", value),
            Operation::Increased(value) => ("increased", value),
            Operation::More(value) => ("more", value),
            Operation::Override(value) => ("override", value),
        };
        match change {
            Change::Attribute(id, how) => (model.attributes[id].name.clone(), split(how)),
            Change::Damage(None, how) => ("damage".to_owned(), split(how)),
            Change::Damage(Some(id), how) => (format!("damage_{}", type_name(id)), split(how)),
            Change::Add { damage_type, amount } => {
                (format!("damage_{}", type_name(damage_type)), ("add", amount))
            }
            Change::Penetrate { damage_type, amount } => {
                (format!("resist_{}", type_name(damage_type)), ("penetrate", amount))
            }
            Change::Convert { from, into, fraction, .. } => {
                (format!("{} into {}", type_name(from), type_name(into)), ("convert", fraction))
            }
        }
    }
}

pub fn giver_label(giver: Giver) -> String {
    match giver {
        Giver::Gear(gear) => gear.label.clone(),
        Giver::Buff(buff, ..) => format!("buff {}", buff.name),
    }
}
