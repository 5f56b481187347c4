//! The host's commands to a unit, in words.

use super::scene::{Explanations, Scene};
use super::words::{figure, point};
use crate::world::command::{Command, Verb};
use glam::Vec2;

impl Scene<'_> {
    pub fn explain_commands(&self, found: &mut Explanations) {
        for &Command { unit, verb } in &self.tick.log.commands {
            found.entry(unit).and_modify(|it| it.commands.push(self.command(verb)));
            if let Verb::Apply { effects, source, .. } = verb
                && source != unit
            {
                let name = &self.view.model.host_effects[effects].name;
                let text = || format!("apply `{name}` from it to {}", self.label(unit));
                found.entry(source).and_modify(|it| it.commands.push(text()));
            }
        }
    }

    fn command(&self, verb: Verb) -> String {
        let (model, at) = (self.view.model, |it: Vec2| point(it.into()));
        match verb {
            Verb::Spawn { kind, faction, position, facing } => {
                let (kind, faction) = (&model.units[kind].name, &model.factions[faction]);
                format!(
                    "spawn `{kind}` of `{faction}` at {}, facing {}",
                    at(position),
                    figure(facing)
                )
            }
            Verb::Despawn => "despawn".to_owned(),
            Verb::Place(to) => format!("place at {}", at(to)),
            Verb::Walk(way) if way == Vec2::ZERO => "stop".to_owned(),
            Verb::Walk(way) => format!("walk along {}", at(way)),
            Verb::GoTo { point, within } => {
                format!("go to within {} of {}", figure(within), at(point))
            }
            Verb::Face(degrees) => format!("face {}", figure(degrees)),
            Verb::Aim(Some(point)) => format!("aim at {}", at(point)),
            Verb::Aim(None) => "aim at nothing".to_owned(),
            Verb::Target(Some(target)) => format!("target {}", self.label(target)),
            Verb::Target(None) => "target nobody".to_owned(),
            Verb::Action(action) => format!("request `{}`", model.actions[action].name),
            Verb::Hold(key) => format!("hold `{}`", model.keys[key]),
            Verb::Release(key) => format!("release `{}`", model.keys[key]),
            Verb::Apply { effects, source, amount } => {
                let (name, source) = (&model.host_effects[effects].name, self.label(source));
                format!("apply `{name}` from {source}, with the amount {}", figure(amount))
            }
            Verb::SetAttribute(attribute, value) => {
                format!(
                    "set the base of `{}` to {}",
                    model.attributes[attribute].name,
                    figure(value)
                )
            }
            Verb::Equip(item) => format!("equip `{}`", model.items[item].name),
            Verb::Unequip(item) => format!("unequip `{}`", model.items[item].name),
        }
    }
}
