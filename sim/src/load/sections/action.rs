//! `[actions.NAME]`.

use super::catalog::Catalog;
use super::effect::{self, EffectList};
use super::formula::Setting;
use super::{pool, traits};
use crate::load::reader::{Field, TableReader};
use crate::model::{ActionDef, Cancel, Command, Input, Reacts, Window, salt_of};

/// An absent field gives the built-in action of one frame.
pub fn read(field: Field, catalog: &mut Catalog) -> ActionDef {
    let fields = field.table();
    // Where the length is at fault, no frame is blamed for lying past it.
    let unknown_length = if field.is_given() { u32::MAX } else { 1 };
    let frames = fields.get("frames").whole().unwrap_or(unknown_length);
    let setting = Setting::OWNER.with(Input::Level);
    let cooldown = catalog.quantity(fields.get("cooldown"), setting).unwrap_or_default();
    let rate = catalog.quantity(fields.get("rate"), setting);
    ActionDef {
        name: field.key().to_owned(),
        salt: salt_of(field.key()),
        frames,
        next: catalog.actions.find(fields.get("next")),
        priority: fields.whole("priority"),
        cooldown: cooldown.fixed as u32,
        cooldown_formula: cooldown.formula,
        rate: rate.filter(|rate| rate.fixed != 1.0 || rate.formula.is_some()),
        costs: pool::costs(fields.get("cost"), setting, catalog),
        when: catalog.formula(fields.get("when"), setting),
        charges: fields.whole("charges"),
        cancels: (fields.get("cancels").items())
            .filter_map(|item| cancel(item, frames, catalog))
            .collect(),
        commands: fields.get("commands").items().map(|item| command(item, catalog)).collect(),
        windows: fields.get("windows").items().map(|item| window(item, frames, catalog)).collect(),
        category: catalog.categories.declare(fields.get("category")),
        hold: catalog.keys.declare(fields.get("hold")),
        turn: fields.choice("turn"),
        reacts: reacts(&fields),
    }
}

/// A frame of an action that has so many.
pub fn frame(field: Field, frames: u32) -> Option<u32> {
    let frame = field.whole()?;
    if frame >= frames {
        let last = frames - 1;
        field.error(format!(
            "frame {frame} is past the action's end: frames count from 0, so its last is {last}"
        ));
    }
    Some(frame)
}

fn cancel(field: Field, frames: u32, catalog: &mut Catalog) -> Option<Cancel> {
    let fields = field.table();
    Some(Cancel {
        start: frame(fields.get("start"), frames).unwrap_or(0),
        priority: fields.whole("priority"),
        tag: catalog.cancel_tags.mention(fields.get("tag"))?,
    })
}

fn command(field: Field, catalog: &mut Catalog) -> Command {
    let fields = field.table();
    let keys = fields.get("keys").items().filter_map(|key| catalog.keys.declare(key)).collect();
    Command { keys, within: fields.whole("within") }
}

fn reacts(action: &TableReader) -> Reacts {
    if !action.has("category") {
        action.refuse("reacts", "needs a `category`");
    }
    let fields = action.get("reacts").table();
    Reacts {
        from: fields.get("from").choice(),
        min_impact: fields.number("min_impact"),
        guard_break: fields.flag("guard_break"),
    }
}

fn window(field: Field, frames: u32, catalog: &mut Catalog) -> Window {
    let fields = field.table();
    let [first, last] = frame_range(fields.get("frames"), frames).unwrap_or_default();
    Window {
        first,
        last,
        attack: catalog.attacks.find(fields.get("attack")),
        attack_priority: fields.whole("attack_priority"),
        cancel: (fields.get("cancel").items())
            .filter_map(|tag| catalog.cancel_tags.declare(tag))
            .collect(),
        cancel_on: fields.choice("cancel_on"),
        priority: fields.whole("priority"),
        grants: traits::grants(&fields, catalog),
        effects: effect::list(fields.get("do"), EffectList::Other, catalog),
        move_rate: fields.single("move_rate"),
        root_motion: fields.get("root_motion").point().unwrap_or_default(),
        hurtboxes_on: catalog.parts.mention_all(fields.get("hurtboxes_on")),
        hurtboxes_off: catalog.parts.mention_all(fields.get("hurtboxes_off")),
        hurtbox_priority: (fields.get("hurtbox_priority").entries())
            .filter_map(|entry| Some((catalog.parts.mention_key(entry)?, entry.whole()?)))
            .collect(),
    }
}

fn frame_range(field: Field, frames: u32) -> Option<[u32; 2]> {
    let [first, last] = field.pair()?.map(|end| frame(end, frames));
    let (first, last) = (first?, last?);
    if first > last {
        field.error(format!("`frames` is [first, last], but {first} comes after {last}"));
    }
    Some([first, last])
}
