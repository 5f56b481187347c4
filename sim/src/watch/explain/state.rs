//! A unit's state as `resolve` read it, with the source of each modifier.

use super::report::{Attribute, Figure, HeldBuff, Hurtbox, Modifier, Outline, State};
use super::scene::Scene;
use super::words::names;
use crate::base::ids::Tick;
use crate::model::{self, AttributeId, Change, LayerId, Operation, Set, TagId};
use crate::rules::buffs::ActiveBuff;
use crate::rules::sheet::{Giver, Sheet};
use crate::spatial::{Form, Placed, degrees};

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
            buffs: units.buffs[row].0.iter().map(|held| self.held_buff(held)).collect(),
            hurtboxes: view.hurtboxes(row).iter().map(hurtbox).collect(),
            attributes: self.attributes(view.sheet(row)),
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

    fn held_buff(&self, held: &ActiveBuff) -> HeldBuff {
        HeldBuff {
            buff: self.view.model.buffs[held.buff].name.clone(),
            stacks: held.stacks.into(),
            source: held.by.unit,
            until: Some(held.expires).filter(|&tick| tick != Tick::NEVER),
            waiting: held.waiting,
            shield: held.shield,
        }
    }

    fn attributes(&self, sheet: &Sheet) -> Vec<Attribute> {
        let model = self.view.model;
        let notable = model.attributes.iter().filter_map(|(id, def)| {
            let (base, value) = (model.units[sheet.key.kind].attributes[id], sheet.attributes[id]);
            let modifiers = self.modifiers_of(id, sheet, Set::EMPTY);
            (id == AttributeId::MAX_HEALTH || value != def.default || !modifiers.is_empty())
                .then(|| Attribute { name: def.name.clone(), base, value, modifiers })
        });
        notable.collect()
    }

    pub fn modifiers_of(&self, id: AttributeId, sheet: &Sheet, tags: Set<TagId>) -> Vec<Modifier> {
        self.modifiers(sheet, tags, |change| matches!(change, Change::Attribute(of, _) if of == id))
    }

    /// The wanted ones of the modifiers that count for something with `tags`.
    pub fn modifiers(
        &self,
        sheet: &Sheet,
        tags: Set<TagId>,
        wanted: impl Fn(Change) -> bool,
    ) -> Vec<Modifier> {
        let all = sheet.key.modifiers(self.view.model, tags);
        all.filter(|(_, modifier, _)| wanted(modifier.change))
            .map(|(giver, modifier, stacks)| {
                let (attribute, (operation, value)) = self.change(modifier.change);
                Modifier { source: giver_label(giver), attribute, operation, value, stacks }
            })
            .collect()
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
            Change::Convert { from, into, fraction, .. } => {
                (format!("{} into {}", type_name(from), type_name(into)), ("convert", fraction))
            }
        }
    }
}

pub fn giver_label(giver: Giver) -> String {
    match giver {
        Giver::Gear(gear) => gear.label.clone(),
        Giver::Buff(buff) => format!("buff {}", buff.name),
    }
}
