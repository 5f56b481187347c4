//! What an explanation holds. Texts are for people, and their wording may change.

use crate::base::ids::{Tick, UnitId};
use crate::rules::outcome::Outcome;
use crate::watch::event::InstanceId;
use serde::Serialize;
use std::collections::BTreeMap;

/// One tick as one unit met it. It serializes to the document of `fracas explain --json`, and
/// displays as that command's text.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Explanation {
    /// The version of this document: 1.
    pub format: u32,
    /// The tick that it explains.
    pub tick: Tick,
    /// The unit that it is about.
    pub target: UnitId,
    /// The name of its spawn entry, if that has one.
    pub name: Option<String>,
    /// What the tick's outcomes were worked out from: after `move`, before `commit`. Absent where
    /// the unit died on an earlier tick.
    pub state: Option<State>,
    /// What its brain did. Absent where it has no behavior tree, or died on an earlier tick.
    pub thought: Option<Thought>,
    /// The host's commands to it, in words, in the order given. Without any, the JSON has no such
    /// field.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub commands: Vec<String>,
    /// The actions that were asked of it.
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
    /// Each reason for which one of its triggers did not fire.
    pub silent_triggers: Vec<SilentTrigger>,
    /// After the tick.
    pub alive: bool,
    /// After the tick.
    pub health: f64,
}

/// A unit as `resolve` read it.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct State {
    /// The name of its `[units.NAME]`.
    pub unit: String,
    /// Its side.
    pub faction: String,
    /// Before this tick's damage.
    pub health: f64,
    /// Its center.
    pub position: [f32; 2],
    /// Degrees: 0 is +x, 90 is +y.
    pub facing: f32,
    /// The name of the action that it plays.
    pub action: String,
    /// That action's frame, from 0.
    pub frame: u32,
    /// The statuses that its buffs, gear and action frame give it.
    pub statuses: Vec<String>,
    /// Its buffs, waiting ones included.
    pub buffs: Vec<HeldBuff>,
    /// Where it can be struck.
    pub hurtboxes: Vec<Hurtbox>,
    /// `max_health`, and each attribute that has modifiers or is not at its default.
    pub attributes: Vec<Attribute>,
    /// What each of its pools holds.
    pub pools: BTreeMap<String, f64>,
}

/// A buff on a unit.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct HeldBuff {
    /// The buff's name.
    pub buff: String,
    /// How many times it counts.
    pub stacks: u32,
    /// Who applied it.
    pub source: UnitId,
    /// The last tick on which it is in force; absent for one that lasts for ever.
    pub until: Option<Tick>,
    /// Another of its group is in force instead.
    pub waiting: bool,
    /// What it can still absorb.
    pub shield: f64,
    /// What its formulas read as `magnitude`; absent where none does.
    pub magnitude: Option<f64>,
}

/// A shape in which a unit can be struck.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Hurtbox {
    /// Its `part`, if it names one.
    pub part: Option<String>,
    /// Its `layers` are empty while it is switched off.
    #[serde(flatten)]
    pub outline: Outline,
}

/// A shape as it lies in the world.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Outline {
    /// Its form and size.
    #[serde(flatten)]
    pub figure: Figure,
    /// A sector's is its apex.
    pub center: [f32; 2],
    /// Degrees: 0 is +x, 90 is +y.
    pub facing: f32,
    /// The layers that it strikes or can be struck on.
    pub layers: Vec<String>,
}

/// The form and size of an [`Outline`].
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(tag = "shape", rename_all = "snake_case")]
#[non_exhaustive]
pub enum Figure {
    /// A disc.
    Circle {
        /// From the center to the edge.
        radius: f32,
    },
    /// A rectangle that turns with the facing.
    Rect {
        /// Along the facing.
        length: f32,
        /// Across it.
        width: f32,
    },
    /// A slice of a disc, around the facing.
    Sector {
        /// From the apex to the arc.
        radius: f32,
        /// The whole opening, in degrees.
        angle: f32,
    },
}

/// How an attribute came by its value.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Attribute {
    /// Such as `armor`.
    pub name: String,
    /// Before any modifier.
    pub base: f64,
    /// After all of them.
    pub value: f64,
    /// Those in force.
    pub modifiers: Vec<Modifier>,
}

/// One change to an attribute or to damage.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Modifier {
    /// Such as `buff rage`, `item sword` or `affix keen on sword`.
    pub source: String,
    /// An attribute's name, `damage` or `damage_TYPE`; for a conversion, `TYPE into TYPE`.
    pub attribute: String,
    /// `flat`, `increased`, `more`, `override`, `add`, `penetrate` or `convert`.
    pub operation: &'static str,
    /// For one stack.
    pub value: f64,
    /// How many times it counts: 0 where its `when` fails, or where it needs a blow and there is none.
    pub stacks: u32,
    /// Its formula and its `when`, with the values that went in; empty where it has neither.
    pub detail: String,
}

/// A brain on one tick.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Thought {
    /// The brain's name.
    pub brain: String,
    /// The nodes that it ran, each before those below it. Empty where it did not think on this tick.
    pub nodes: Vec<ThoughtNode>,
    /// Its living target, after the thought.
    pub target: Option<UnitId>,
    /// The name of that unit's spawn entry, if that has one.
    pub target_name: Option<String>,
    /// The next tick on which it thinks.
    pub next_thought: Tick,
}

/// A node that a brain ran.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct ThoughtNode {
    /// In words. The first is its key in a scenario, such as `find`.
    pub node: String,
    /// How many nodes hold it: 0 for the root.
    pub depth: u32,
    /// `success`, `failure` or `running`.
    pub status: &'static str,
    /// Why, in words; absent where the node or its children say it all.
    pub reason: Option<String>,
    /// For `find`: the nearest 8 of the relation sought that it did not choose.
    pub passed_over: Vec<PassedOver>,
    /// How many more it passed over within its range.
    pub more_passed_over: u32,
}

/// A unit that a `find` did not choose.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct PassedOver {
    /// Its id.
    pub unit: UnitId,
    /// The name of its spawn entry, if that has one.
    pub name: Option<String>,
    /// From center to center, as the tick began.
    pub distance: f32,
    /// One word, such as `sealed_off` or `outranked`.
    pub why: &'static str,
    /// Why, in words.
    pub reason: String,
}

/// A request for an action.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Request {
    /// The action's name.
    pub action: String,
    /// Whether it came from an `action` effect or a reaction, and so is always admitted.
    pub forced: bool,
    /// `started`, `lost` or `refused`.
    pub result: &'static str,
    /// Why, in words.
    pub reason: String,
}

/// An attack instance that touches the unit or comes near it.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Contact {
    /// The attack's name.
    pub attack: String,
    /// Whose attack it is.
    pub source: UnitId,
    /// The name of that unit's spawn entry, if that has one.
    pub source_name: Option<String>,
    /// Which instance of the attack.
    pub instance: InstanceId,
    /// What became of it.
    pub outcome: Outcome,
    /// Why, in words.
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
    /// Whether it was a critical hit.
    pub crit: bool,
    /// Its `on_hit`, where it hit or was guarded.
    pub effects: Vec<Effect>,
    /// The damage that it dealt.
    pub blows: Vec<Blow>,
    /// What led to the instance, first cause first.
    pub chain: Vec<Link>,
}

/// An effect, and whether it happened.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Effect {
    /// The effect in words.
    pub effect: String,
    /// Why it did not happen; absent where it did.
    pub dropped: Option<String>,
}

/// An effect that reached the unit without a contact.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct DirectEffect {
    /// As in a `damage` event: `hit`, `pulse`, `host`, `script`, `window`, `trigger`, `end`, `apply`
    /// or `expire`.
    pub from: &'static str,
    /// The attack, buff, action or trigger.
    pub name: Option<String>,
    /// Whose effect it is.
    pub source: UnitId,
    /// The name of that unit's spawn entry, if that has one.
    pub source_name: Option<String>,
    /// What it is, and whether it happened.
    #[serde(flatten)]
    pub effect: Effect,
    /// The damage that it dealt.
    pub blows: Vec<Blow>,
    /// What led to it, first cause first.
    pub chain: Vec<Link>,
}

/// The arithmetic of one amount of damage.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Blow {
    /// Such as `physical` or `fire`.
    #[serde(rename = "type")]
    pub damage_type: String,
    /// The damage taken, before shields.
    pub amount: f64,
    /// From the base amount on. A step with nothing to do is left out.
    pub steps: Vec<Step>,
}

/// One step of a [`Blow`].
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

/// One step of a chain of causes. See
/// [`Simulation::keep_chains_in_detail`](crate::Simulation::keep_chains_in_detail).
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Link {
    /// `attack`, `buff` or `trigger`.
    pub kind: &'static str,
    /// The definition's name.
    pub name: String,
    /// When it happened, where chains are kept in detail.
    pub tick: Option<Tick>,
    /// Whose it was, where chains are kept in detail.
    pub owner: Option<UnitId>,
    /// The name of that unit's spawn entry, if that has one.
    pub owner_name: Option<String>,
}

/// One thing that the commit did.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Change {
    /// The kind of event, as in the event log; or `dropped`, for something that did not take.
    pub event: &'static str,
    /// What happened, in words.
    pub text: String,
}

/// A trigger that did not fire.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct SilentTrigger {
    /// The trigger's name.
    pub trigger: String,
    /// Why, in words.
    pub reason: String,
}
