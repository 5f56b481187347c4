//! `[actions.NAME]`.

use super::catalog::Catalog;
use super::effect::{self, Cause};
use super::traits;
use crate::load::reader::{Field, Fields, Keys, NON_NEGATIVE};
use crate::model::{ActionDef, Cancel, CancelOn, Command, Reacts, Side, Turn, Window, salt_of};
use glam::Vec2;

pub const KEYS: Keys = Keys {
    what: "an action",
    groups: &[
        &["frames", "next", "priority", "cooldown", "charges", "cancels", "commands", "windows"],
        &["category", "hold", "turn", "reacts"],
    ],
};
pub const CANCEL_KEYS: Keys = Keys { what: "a cancel", groups: &[&["tag", "start", "priority"]] };
pub const COMMAND_KEYS: Keys = Keys { what: "a command", groups: &[&["keys", "within"]] };
pub const REACTS_KEYS: Keys =
    Keys { what: "`reacts`", groups: &[&["from", "min_impact", "guard_break"]] };
pub const WINDOW_KEYS: Keys = Keys {
    what: "a window",
    groups: &[
        &["frames", "attack", "attack_priority", "cancel", "cancel_on", "priority", "do"],
        &["move_rate", "root_motion", "hurtboxes_on", "hurtboxes_off", "hurtbox_priority"],
        traits::GRANT_KEYS,
    ],
};

/// The most ticks that a command looks back, and the most keys in it.
const LONGEST_COMMAND: u32 = 1_000;

const TURNS: [(&str, Turn); 4] =
    [("none", Turn::None), ("aim", Turn::Aim), ("walk", Turn::Walk), ("around", Turn::Around)];
const SIDES: [(&str, Side); 4] =
    [("front", Side::Front), ("back", Side::Back), ("left", Side::Left), ("right", Side::Right)];
const CANCEL_CONDITIONS: [(&str, CancelOn); 4] = [
    ("always", CancelOn::Always),
    ("hit", CancelOn::Hit),
    ("guarded", CancelOn::Guarded),
    ("hit_taken", CancelOn::HitTaken),
];

/// An absent field gives the built-in action of one frame.
pub fn read(field: Field, catalog: &mut Catalog) -> ActionDef {
    let fields = field.table(&KEYS);
    // Where the length is at fault, no frame is blamed for lying past it.
    let unknown_length = if field.is_given() { u32::MAX } else { 1 };
    let frames = fields.require("frames").time(1).unwrap_or(unknown_length);
    ActionDef {
        name: field.key().to_owned(),
        salt: salt_of(field.key()),
        frames,
        next: catalog.actions.find(fields.get("next")),
        priority: fields.get("priority").priority(),
        cooldown: fields.get("cooldown").time(0).unwrap_or(0),
        charges: fields.get("charges").whole(1..=65_535).unwrap_or(1),
        cancels: (fields.get("cancels").items())
            .filter_map(|item| cancel(item, frames, catalog))
            .collect(),
        commands: fields.get("commands").items().map(|item| command(item, catalog)).collect(),
        windows: fields.get("windows").items().map(|item| window(item, frames, catalog)).collect(),
        category: catalog.categories.declare(fields.get("category")),
        hold: catalog.keys.declare(fields.get("hold")),
        turn: fields.get("turn").choice(&TURNS).unwrap_or(Turn::None),
        reacts: reacts(&fields),
    }
}

/// A frame of an action that has so many.
pub fn frame(field: Field, frames: u32) -> Option<u32> {
    let frame = field.time(0)?;
    if frame >= frames {
        let last = frames - 1;
        field.error(format!(
            "frame {frame} is past the action's end: frames count from 0, so its last is {last}"
        ));
    }
    Some(frame)
}

fn cancel(field: Field, frames: u32, catalog: &mut Catalog) -> Option<Cancel> {
    let fields = field.table(&CANCEL_KEYS);
    Some(Cancel {
        start: frame(fields.get("start"), frames).unwrap_or(0),
        priority: fields.get("priority").priority(),
        tag: catalog.cancel_tags.mention(fields.require("tag"))?,
    })
}

fn command(field: Field, catalog: &mut Catalog) -> Command {
    let fields = field.table(&COMMAND_KEYS);
    let keys = fields.require("keys").some_items(LONGEST_COMMAND as usize);
    let keys = keys.filter_map(|key| catalog.keys.declare(key)).collect();
    let within = fields.get("within").time(1).unwrap_or(1);
    if within > LONGEST_COMMAND {
        fields.get("within").expected::<()>(&format!("at most {LONGEST_COMMAND} ticks"));
    }
    Command { keys, within }
}

fn reacts(action: &Fields) -> Reacts {
    if !action.has("category") {
        action.refuse("reacts", "needs a `category`");
    }
    let fields = action.get("reacts").table(&REACTS_KEYS);
    Reacts {
        from: fields.get("from").choice(&SIDES),
        min_impact: fields.get("min_impact").number(NON_NEGATIVE).unwrap_or(0.0),
        guard_break: fields.get("guard_break").flag().unwrap_or(false),
    }
}

fn window(field: Field, frames: u32, catalog: &mut Catalog) -> Window {
    let fields = field.table(&WINDOW_KEYS);
    let [first, last] = frame_range(fields.require("frames"), frames).unwrap_or_default();
    for (key, needed) in [("attack_priority", "attack"), ("cancel_on", "cancel")] {
        if !fields.has(needed) {
            fields.refuse(key, &format!("needs `{needed}`"));
        }
    }
    Window {
        first,
        last,
        attack: catalog.attacks.find(fields.get("attack")),
        attack_priority: fields.get("attack_priority").priority(),
        cancel: (fields.get("cancel").items())
            .filter_map(|tag| catalog.cancel_tags.declare(tag))
            .collect(),
        cancel_on: fields.get("cancel_on").choice(&CANCEL_CONDITIONS).unwrap_or(CancelOn::Always),
        priority: fields.get("priority").priority(),
        grants: traits::grants(&fields, catalog),
        effects: effect::list(fields.get("do"), Cause::Other, catalog),
        move_rate: fields.get("move_rate").fraction(0.0..=1e6).unwrap_or(1.0) as f32,
        root_motion: fields.get("root_motion").point("[forward, left]").unwrap_or(Vec2::ZERO),
        hurtboxes_on: catalog.parts.mention_all(fields.get("hurtboxes_on")),
        hurtboxes_off: catalog.parts.mention_all(fields.get("hurtboxes_off")),
        hurtbox_priority: (fields.get("hurtbox_priority").entries())
            .filter_map(|entry| Some((catalog.parts.mention_key(entry)?, entry.priority())))
            .collect(),
    }
}

fn frame_range(field: Field, frames: u32) -> Option<[u32; 2]> {
    let [first, last] = field.pair("[first, last]", |end| frame(end, frames))?;
    if first > last {
        field.error(format!("`frames` is [first, last], but {first} comes after {last}"));
    }
    Some([first, last])
}
