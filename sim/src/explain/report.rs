//! What an explanation holds. Texts are for people, and their wording may change.

use crate::event::InstanceId;
use crate::ids::{Tick, UnitId};
use crate::rules::outcome::Outcome;
use serde::Serialize;

/// One tick as one unit met it. It serializes to the document of `fracas explain --json`, and
/// displays as that command's text.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Explanation {
    /// The version of this document: 1.
    pub format: u32,
    pub tick: Tick,
    pub target: UnitId,
    /// The name of its spawn entry, if that has one.
    pub name: Option<String>,
    /// What the tick's outcomes were worked out from: after `move`, before `commit`. Absent where
    /// the unit died on an earlier tick.
    pub state: Option<State>,
    pub requests: Vec<Request>,
    /// How far off an instance may be and still be listed in `contacts`.
    pub near: f32,
    /// Instances that touch the unit, in commit order; then near misses, nearest first.
    pub contacts: Vec<Contact>,
    /// Effects on it that are not those of a contact with it: pulses, and those of the script,
    /// windows, triggers and its own hits.
    pub effects: Vec<DirectEffect>,
    /// What happened to it, and the kills, triggers and launches that are its own.
    pub committed: Vec<Change>,
    /// After the tick.
    pub alive: bool,
    /// After the tick.
    pub health: f64,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct State {
    /// The name of its `[units.NAME]`.
    pub unit: String,
    pub faction: String,
    pub health: f64,
    pub position: [f32; 2],
    pub facing: f32,
    pub action: String,
    pub frame: u32,
    pub statuses: Vec<String>,
    pub buffs: Vec<HeldBuff>,
    pub hurtboxes: Vec<Hurtbox>,
    /// `max_health`, and each attribute that has modifiers or is not at its default.
    pub attributes: Vec<Attribute>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct HeldBuff {
    pub buff: String,
    pub stacks: u32,
    pub source: UnitId,
    /// The last tick on which it is in force; absent for one that lasts for ever.
    pub until: Option<Tick>,
    /// Another of its group is in force instead.
    pub waiting: bool,
    /// What it can still absorb.
    pub shield: f64,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Hurtbox {
    pub part: Option<String>,
    /// Its `layers` are empty while it is switched off.
    #[serde(flatten)]
    pub outline: Outline,
}

/// A shape as it lies in the world.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Outline {
    #[serde(flatten)]
    pub figure: Figure,
    /// A sector's is its apex.
    pub center: [f32; 2],
    pub facing: f32,
    pub layers: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(tag = "shape", rename_all = "snake_case")]
#[non_exhaustive]
pub enum Figure {
    Circle { radius: f32 },
    Rect { length: f32, width: f32 },
    Sector { radius: f32, angle: f32 },
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Attribute {
    pub name: String,
    pub base: f64,
    pub value: f64,
    pub modifiers: Vec<Modifier>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Modifier {
    /// Such as `buff rage`, `item sword` or `affix keen on sword`.
    pub source: String,
    /// An attribute's name, `damage` or `damage_TYPE`; for a conversion, `TYPE into TYPE`.
    pub attribute: String,
    /// `flat`, `increased`, `more`, `override`, `add` or `convert`.
    pub operation: &'static str,
    /// For one stack.
    pub value: f64,
    pub stacks: u32,
}

/// A request for an action.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Request {
    pub action: String,
    pub forced: bool,
    /// `started`, `lost` or `refused`.
    pub result: &'static str,
    pub reason: String,
}

/// An attack instance that touches the unit or comes near it.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Contact {
    pub attack: String,
    pub source: UnitId,
    pub source_name: Option<String>,
    pub instance: InstanceId,
    pub outcome: Outcome,
    pub reason: String,
    /// From its boxes to the nearest hurtbox that they could strike, or failing that to any; 0
    /// where they overlap.
    pub distance: f32,
    /// Where this tick's step began.
    pub boxes: Vec<Outline>,
    /// How far the boxes are swept from there, in flight or along a ray.
    pub sweep: Option<[f32; 2]>,
    /// The part that counts.
    pub part: Option<String>,
    pub crit: bool,
    /// Its `on_hit`, where it hit or was guarded.
    pub effects: Vec<Effect>,
    pub blows: Vec<Blow>,
    /// What led to the instance, first cause first.
    pub chain: Vec<Link>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Effect {
    /// The effect in words.
    pub effect: String,
    /// Why it did not happen; absent where it did.
    pub dropped: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct DirectEffect {
    /// As in a `damage` event: `hit`, `pulse`, `script`, `window`, `trigger` or `end`.
    pub from: &'static str,
    /// The attack, buff, action or trigger.
    pub name: Option<String>,
    pub source: UnitId,
    pub source_name: Option<String>,
    #[serde(flatten)]
    pub effect: Effect,
    pub blows: Vec<Blow>,
    /// What led to it, first cause first.
    pub chain: Vec<Link>,
}

/// The arithmetic of one amount of damage.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Blow {
    #[serde(rename = "type")]
    pub damage_type: String,
    /// The damage taken, before shields.
    pub amount: f64,
    /// From the base amount on. A step with nothing to do is left out.
    pub steps: Vec<Step>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Step {
    /// `base`, `modifiers`, `crit`, `part`, `falloff`, `stacks`, `jumps`, `guard`, `armor`,
    /// `resistance` or `damage_taken`.
    pub step: &'static str,
    /// The damage after it.
    pub value: f64,
    /// Its figures, in words.
    pub detail: String,
    /// The modifiers behind those figures.
    pub modifiers: Vec<Modifier>,
}

/// One step of a chain of causes. See [`Simulation::keep_chains_in_detail`](crate::Simulation).
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Link {
    /// `attack`, `buff` or `trigger`.
    pub kind: &'static str,
    pub name: String,
    pub tick: Option<Tick>,
    pub owner: Option<UnitId>,
    pub owner_name: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Change {
    /// The kind of event, as in the event log; or `dropped`, for something that did not take.
    pub event: &'static str,
    pub text: String,
}
