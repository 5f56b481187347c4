//! Every key of a scenario file: its name, type and range, default, and help.
//!
//! The loader checks values by these rows. The JSON Schema, the editor's forms, the comments of
//! `fracas new` and the tables of `docs/reference` are made from them. Help is Markdown, with links
//! as the reference needs them. The rows of effects stand with their readers, in
//! `sections/effect.rs`.

use super::reader::Type::{
    Computed, Few, Flag, FlagOr, Formula, Fraction, List, Map, Name, Number, Or, Pair, Table, Text,
    Time, Whole, Words,
};
use super::reader::key::{
    AMOUNT, ANY_FRACTION, ANY_NUMBER, CONDITION, COORDINATE, COUNT, FACTOR, KeyRow, KeyTable,
    LARGEST, LENGTH, NAME, POINT, POSITIVE_LENGTH, SHARE, SMALLEST, SOME_TIME, TIME, Type,
    alternative, growing, key, optional, required,
};
use super::sections::effect;
use crate::brain::Tree;
use crate::model::{self, Limits, Word};

const NAMES: Type = List(&NAME);
const EFFECTS: Type = List(&Table("effect"));
const OFFSET: Type = Pair("[forward, left]", &COORDINATE);
/// Small enough that the sum of a few cannot overflow.
const PRIORITY: Type = Whole(-100_000_000, 100_000_000);
const LIMIT: Type = Whole(1, LARGEST as u64);
const TALLY: Type = Whole(0, u32::MAX as u64);
const UNITS: Type = Whole(1, Limits::MOST_UNITS);
const BOUNDS: &str = "[[x0, y0], [x1, y1]]";
const DISTANCE: Type = Or(&Fraction(0.0, Limits::FARTHEST as f64), &["reach", "shortest_reach"]);
const NODES: Type = Few(&NODE, Tree::<()>::MOST_NODES);
const NODE: Type = Or(
    &Table("node"),
    &["has_target", "line_of_sight", "idle", "wander", "stop", "aim", "use_any"],
);

/// Every kind of table with fixed keys, the top level first.
#[rustfmt::skip]
pub const TABLES: &[KeyTable] = &[
    KeyTable { name: "scenario", what: "a scenario", groups: &[&[
        required("format", Whole(1, 2), "The version of the file format: 1 or 2. It sets the defaults of [six rules](#rules)."),
        optional("name", Text, "the file's stem", "The name in reports."),
        key("description", Text, r#""""#, "One line about the scenario."),
        key("seed", Whole(0, u64::MAX), "0", "Decides every roll. The same seed gives the same run."),
        key("ticks", TIME, "600", r#"The length of the run: ticks, or a time such as `"10s"`."#),
        key("tick_rate", Whole(1, 1_000_000), "60", "Ticks in a second, a whole number from 1 to 1,000,000."),
        key("scale", Number(1e-9, 1e9), "1", "Grows or shrinks every crowd as `--scale` does. The two multiply."),
        key("include", List(&Text), "[]", "[More files](#includes) to read, by paths relative to this one."),
        key("import", List(&Table("import")), "[]", "[Spreadsheets](tables.md#import) whose rows are definitions."),
        key("damage_types", NAMES, "[]", "[Damage types](damage.md#damage-types) beside the built-in ones."),
        key("layers", NAMES, "[]", "[Layers](attacks.md#layers) beside the built-in ones."),
    ], &[
        optional("world", Table("world"), "", "[Where the fight takes place](#world)."),
        optional("rules", Table("rules"), "", "[The choices in which games differ](#rules)."),
        optional("limits", Table("limits"), "", "[How much work](limits.md) one tick may make before the run is stopped."),
        optional("attributes", Map(&ANY_FRACTION), "", "[Attributes](damage.md#attributes) beside the built-in ones, with their defaults."),
        optional("statuses", Map(&Table("status")), "", "[Statuses](buffs.md#statuses) beside the built-in ones."),
        optional("units", Map(&Table("unit")), "", "The kinds of [unit](units.md): their bodies, attributes and actions."),
        optional("actions", Map(&Table("action")), "", "[What units can do](actions.md), a frame a tick."),
        optional("attacks", Map(&Table("attack")), "", "[What each attack touches](attacks.md), and what it does."),
        optional("buffs", Map(&Table("buff")), "", "[Lasting effects](buffs.md): their stacks, pulses and modifiers."),
        optional("triggers", Map(&Table("trigger")), "", "Effects that [answer an event](triggers.md)."),
        optional("pools", Map(&Table("pool")), "", "[Mana, rage and shields that come back](pools.md)."),
        optional("items", Map(&Table("item")), "", "What units can have as [equipment](damage.md#gear)."),
        optional("affixes", Map(&Table("affix")), "", "Traits that [items](damage.md#gear) can carry."),
        optional("brains", Map(&Table("brain")), "", "[Behavior trees](brains.md), which steer units."),
        optional("terrain", Map(&Table("terrain")), "", "What the [map's symbols](maps.md#terrain) mean."),
        optional("spawn", List(&Table("spawn")), "", "[Who enters the world](units.md#spawns), where and when."),
        optional("script", List(&Table("script")), "", "[Orders](script.md#script) to named units, by tick."),
        optional("host", Table("host"), "", "[What a game may ask for](host.md) as the fight runs."),
        optional("expect", List(&Table("expect")), "", "[Values](script.md#expectations) that `fracas test` checks; `fracas run` ignores them."),
    ]] },

    KeyTable { name: "world", what: "`[world]`", groups: &[&[
        optional("bounds", Pair(BOUNDS, &Pair(BOUNDS, &COORDINATE)), "unbounded", "`[[x0, y0], [x1, y1]]`. Units' centers stay inside; flying attacks may leave."),
        key("separation", Flag, "false", "Whether units [push each other apart](maps.md#separation)."),
    ], &[
        optional("map", Text, "none", "Rows of symbols, if the text has a line break. Otherwise the path of a Moving AI `.map` or a [Tiled](#tiled) `.tmx` file, relative to the file that names it."),
        key("map_cell", POSITIVE_LENGTH, "1", "The side of a cell.").needs("map"),
        key("map_origin", POINT, "[0, 0]", "The corner of the first cell of the first row. Columns run toward +x and rows toward +y.").needs("map"),
    ]] },

    KeyTable { name: "import", what: "an import", groups: &[&[
        required("csv", Text, "The path of a CSV file, relative to the file that names it."),
        required("into", NAME, r#"The section that its rows join, such as `"units"` or `"attacks"`."#),
        optional("extends", NAME, "none", "The base of each row that names none of its own."),
    ]] },

    KeyTable { name: "terrain", what: "a terrain", groups: &[&[
        required("symbol", Text, "Its symbol in the map: one visible ASCII character. With a Tiled map it may be left out."),
        key("speed", Fraction(SMALLEST, 1e3), "1", "Multiplies the walking of a unit whose center is on it as the tick begins; above 0. Root motion and knockback are not affected."),
        key("wall", Flag, "false", "Whether it is a wall."),
    ], EXTENDS] },

    KeyTable { name: "rules", what: "`[rules]`", groups: &[&[
        key("armor_factor", AMOUNT, "5", "The weight of a blow's size in the [armor formula](damage.md#mitigation)."),
        key("armor_constant", AMOUNT, "0", "The constant in the armor formula."),
        key("armor_cap", SHARE, "1", "The largest share that armor removes."),
        optional("armor_types", NAMES, "every type", "The damage types that armor works against."),
        key("armor_on_pulses", Flag, "true", "Whether armor works against pulses."),
        optional("armor_formula", Formula(0.0, LARGEST), "the built-in one", "A [formula](damage.md#your-own-formulas) for the damage that is left after armor, from the `damage` that reaches it."),
        key("resist_range", Pair("[lowest, highest]", &ANY_FRACTION), "[0, 0.75]", "The lowest and highest resistance that counts."),
        key("mitigation_order", List(&Words(model::Mitigation::WORDS)), r#"["armor", "resist"]"#, "Which of the two meets a blow first."),
        key("evasion_cap", SHARE, "0.75", "The highest chance to evade."),
        optional("evasion_formula", Formula(0.0, 1.0), "`evasion`, up to its cap", "A [formula](damage.md#your-own-formulas) for the chance to evade."),
        key("life_steal_from", Words(model::LifeStealFrom::WORDS), r#""dealt""#, r#"`"dealt"` counts the health removed; `"raw"` the damage before mitigation."#),
        key("health_on_max_change", Words(model::HealthOnMaxChange::WORDS), r#""ratio""#, r#"When `max_health` changes, `"ratio"` keeps the share of health; `"value"` keeps the amount, up to the new maximum."#),
        key("defense_order", List(&Words(model::Defense::WORDS)), r#"["invulnerable", "counter", "guard"]"#, "The order in which [defenses](attacks.md#outcomes) are tried."),
        key("invulnerable_uses_hit", Flag, "false", "Whether an attack on an invulnerable unit goes into the hit record."),
        key("guard_break_stun", TIME, "30", "The time a unit is stunned when its [guard breaks](attacks.md#guard)."),
        key("clash", Words(model::Clash::WORDS), r#""trade""#, r#"Of two attacks that [clash](attacks.md#clashes), both land (`"trade"`) or the higher `"priority"` does."#),
        key("rarity_weights", Map(&AMOUNT), "{ normal = 1, magic = 2, rare = 5, unique = 20 }", "Weights for [energy](triggers.md#energy). Entries change or add to the default ones."),
    ], &[
        optional("friendly_hits", Words(model::FriendlyHits::WORDS), r#"`"help"`; in format 1, `"blows"`"#, r#"With `"help"`, an attack on an ally or oneself that has no damage effect and no `poise_damage` meets no defense, and sets off nothing that waits for a hit or a crit."#),
        optional("pulls", Words(model::Pulls::WORDS), r#"`"stop"`; in format 1, `"overshoot"`"#, r#"With `"stop"`, a pull ends at the point that it pulls toward, at the farthest."#),
        optional("homing", Words(model::HomingRule::WORDS), r#"`"arrive"`; in format 1, `"orbit"`"#, r#"With `"arrive"`, a shot whose target lies inside its turning circle flies on until it can make the turn."#),
        optional("walls", Words(model::WallRule::WORDS), r#"`"bodies"`; in format 1, `"points"`"#, r#"With `"bodies"`, a unit passes only gaps as wide as itself, and no shot, ray or summon reaches through a wall."#),
        optional("steering", Words(model::Steering::WORDS), r#"`"live"`; in format 1, `"held"`"#, r#"With `"live"`, walkers follow their goal between thoughts, and go round other units and along walls."#),
        optional("targeting", Words(model::Targeting::WORDS), r#"`"fit"`; in format 1, `"any"`"#, r#"With `"fit"`, `find` passes over units that the finder has no way to strike."#),
    ]] },

    KeyTable { name: "limits", what: "`[limits]`", groups: &[&[
        growing("events", LIMIT, 4_000_000, 20, "The most blows, other effects and trigger firings in a tick."),
        growing("instances", LIMIT, 1_000_000, 4, "The most live attack instances."),
        growing("candidates", LIMIT, 6_000_000, 32, "The most candidates in a tick."),
        growing("bystanders", LIMIT, 100_000_000, 256, "The most wasted looks in a tick: at units near an instance that are no candidates, and at units in a pile while seeking a target."),
        growing("records", LIMIT, 30_000_000, 32, "The most targets that live instances remember having struck, at 12 bytes each. It is checked on every 16th tick."),
        growing("units", UNITS, 1_000_000, 2, "The most living units; never more than 20,000,000."),
    ]] },

    KeyTable { name: "unit", what: "a unit", groups: &[&[
        key("radius", LENGTH, "0.5", "The size of its body."),
        key("attributes", Map(&ANY_FRACTION), "{}", "Base values of [attributes](damage.md#attributes), such as `max_health` and `move_speed`."),
        optional("hurtboxes", Few(&Table("hurtbox"), 64), "one circle of `radius`", "Where it can be struck."),
        key("idle", Name("actions"), r#""idle""#, "The action it plays when it has no other. The built-in `idle` has one empty frame; a file may define its own."),
        key("actions", NAMES, "[]", "The actions that keys, brains and reactions by category choose from."),
        key("buffs", NAMES, "[]", "Buffs that it spawns with."),
        optional("brain", NAME, "none", r#"Without one it stands still. `"drift"` walks along its facing and is mirrored at the bounds and at walls. Any other name is a [brain](brains.md)."#),
        key("equipment", NAMES, "[]", "Its [items](damage.md#gear)."),
        key("skill_levels", Map(&Whole(1, 1_000_000)), "{}", "`{ ATTACK = level }`, for [amounts that grow](effects.md#amounts)."),
        key("rarity", NAME, r#""normal""#, "How much [energy](triggers.md#energy) it is worth."),
        key("experience", AMOUNT, "0", "The experience that its killer gains."),
        key("invulnerable_after_hit", TIME, "0", "The time for which it is invulnerable after each hit, from the next tick on."),
        key("pools", NAMES, "[]", "The [pools](pools.md) that it has."),
        key("tags", NAMES, "[]", "Any names, for `is(TAG)` in [formulas](formulas.md)."),
    ], &[
        key("mass", Number(SMALLEST, LARGEST), "1", "Of two that overlap, each moves by the other's share of their total mass."),
        key("pushable", Flag, "true", "If false, nobody pushes it, and it walks through pushable units, which make way."),
    ], TRAITS, GRANTS, EXTENDS] },

    KeyTable { name: "hurtbox", what: "a hurtbox", groups: &[SHAPES, SHAPE_OPTIONS, &[
        optional("part", NAME, "none", "A name, by which [windows](actions.md#windows) switch it on and off."),
        key("multiplier", FACTOR, "1", "Multiplies the damage of hits on it."),
        key("priority", PRIORITY, "0", "Where an instance touches several on one tick, the highest is struck, then the first listed."),
        optional("layers", NAMES, "all but `air`", "The [layers](attacks.md#layers) it is on."),
        key("enabled", Flag, "true", "If false, it can be struck only while a window switches it on."),
        key("reactions", List(&Table("reaction")), "[]", "[Reactions](actions.md#reactions) to attacks on it."),
    ]] },

    KeyTable { name: "item", what: "an item", groups: &[&[
        optional("slot", NAME, "none", "Any name. A unit cannot have two items of one slot."),
        key("affixes", NAMES, "[]", "Names of `[affixes.NAME]`. An affix on two items counts twice."),
    ], TRAITS, GRANTS, EXTENDS] },

    KeyTable { name: "affix", what: "an affix", groups: &[TRAITS, GRANTS, EXTENDS] },

    KeyTable { name: "modifier", what: "a modifier", groups: &[&[
        alternative("attribute", NAME, r#""NAME", flat = 20"#, "Changes that attribute, or `damage`, or `damage_TYPE`, by one of `flat`, `increased`, `more` and `override`."),
        alternative("add", NAME, r#""fire", flat = 5"#, "A hit deals one more blow, of that type and base amount. It needs a damage effect without `of` on the hit's target, and follows the first one."),
        alternative("convert", NAME, r#""physical", into = "fire", fraction = 0.5"#, "That share of an effect's base amount becomes a blow of the other type, before modifiers."),
        alternative("penetrate", NAME, r#""fire", flat = "15%""#, "Its owner's blows of that type meet so much less resistance, taken off after `resist_range`."),
    ], &[
        optional("flat", Computed(&ANY_FRACTION), "none", "With `attribute`: added to the base.").with(&["attribute"]),
        optional("increased", Computed(&ANY_FRACTION), "none", "With `attribute`: summed with its like into one factor."),
        optional("more", Computed(&ANY_FRACTION), "none", "With `attribute`: a factor of its own, 1 plus this."),
        optional("override", Computed(&ANY_FRACTION), "none", "With `attribute`: replaces the result."),
        required("flat", Computed(&AMOUNT), "With `add`: the blow's base amount.").with(&["add"]),
        required("flat", Computed(&ANY_FRACTION), "With `penetrate`: the resistance to take off.").with(&["penetrate"]),
        required("into", NAME, "With `convert`: the damage type that it becomes.").with(&["convert"]),
        required("fraction", FACTOR, "With `convert`: the share.").with(&["convert"]),
        key("keep", Flag, "false", "With `convert`: if true, the share is added and the original stays whole."),
        key("tags", NAMES, "[]", "If any, it counts only for attacks and pulses that have one of them."),
        optional("when", CONDITION, "always", "It counts only where this [condition](formulas.md#modifiers) holds."),
    ]] },

    KeyTable { name: "status", what: "a status", groups: &[&[
        key("forbids", NAMES, "[]", "Categories of action that only force can start."),
        key("stops_walking", Flag, "false", "Whether it keeps the unit from walking."),
    ], EXTENDS] },

    KeyTable { name: "action", what: "an action", groups: &[&[
        required("frames", SOME_TIME, "Its length, at least 1."),
        key("windows", List(&Table("window")), "[]", "What happens on [ranges of frames](#windows)."),
        optional("next", Name("actions"), "the unit's idle action", "What follows its last frame."),
        key("priority", PRIORITY, "0", "Its rank among a tick's requests."),
        key("cooldown", Computed(&TIME), "0", "The least time from one start to the next."),
        key("charges", Whole(1, 65_535), "1", "Each start uses a charge, and one comes back every `cooldown`."),
        key("rate", Computed(&Fraction(1e-3, 1e3)), "1", "The frames that it [advances](#speed) in a tick, from 0.001 to 1,000."),
        key("cost", Map(&Computed(&AMOUNT)), "{}", "`{ POOL = amount }`: what it [costs](pools.md#costs) to start. It may name `health`."),
        optional("when", CONDITION, "always", "A request is admitted only where this [condition](formulas.md) holds."),
        key("cancels", List(&Table("cancel")), "[]", "The actions it may [cut short](#cancels)."),
        key("commands", List(&Table("command")), "[]", "The [keys](#commands) that ask for it."),
        optional("hold", NAME, "none", "A key. The action stays on its last frame while the key is down, and gives way to `next` on the first tick after its start on which the key is up."),
        key("turn", Words(model::Turn::WORDS), r#""none""#, r#"Where the unit faces as it starts: toward its `"aim"`, the way it is told to `"walk"`, or `"around"`. With no aim, or no walk, it does not turn."#),
        optional("category", NAME, "none", "A name for [statuses](buffs.md#statuses) to forbid and [reactions](#reactions) to pick from."),
        optional("reacts", Table("reacts"), "any attack", "When a reaction by category may pick it. Needs a `category`."),
    ], EXTENDS] },

    KeyTable { name: "window", what: "a window", groups: &[&[
        required("frames", Pair("[first, last]", &TIME), "`[first, last]`, both included, from 0: where it is open. They must lie within the action."),
        optional("attack", Name("attacks"), "none", "This [attack](attacks.md) is live. Windows of one playing that name the same attack share an instance, and so a hit record."),
        key("attack_priority", PRIORITY, "0", "Added to that attack's priority in a clash.").needs("attack"),
        key("do", EFFECTS, "[]", "[Effects](effects.md) on the unit itself, once, as the window is entered. A playing that starts in the middle of the window enters it too."),
        key("cancel", NAMES, "[]", "The cancel tags that are open."),
        key("cancel_on", Words(model::CancelOn::WORDS), r#""always""#, r#"What must have happened on an earlier tick of this playing for them to open: one of its own instances `"hit"` or was `"guarded"`, or the unit was hit (`"hit_taken"`)."#).needs("cancel"),
        key("priority", PRIORITY, "0", "Added to the priority of an action that cancels through it."),
        key("move_rate", Fraction(0.0, 1e6), "1", "Multiplies walking. The rates of open windows multiply."),
        key("root_motion", OFFSET, "[0, 0]", "A speed, `[forward, left]`. Those of open windows add up."),
        key("hurtboxes_on", NAMES, "[]", "Parts that can be struck although they have `enabled = false`."),
        key("hurtboxes_off", NAMES, "[]", "Parts that cannot be struck. Off beats on."),
        key("hurtbox_priority", Map(&PRIORITY), "{}", "`{ PART = n }`, added to those hurtboxes' priority."),
    ], GRANTS] },

    KeyTable { name: "cancel", what: "a cancel", groups: &[&[
        required("tag", NAME, "The cancel tag that must be open."),
        key("start", TIME, "0", "The frame that the action then starts from."),
        key("priority", PRIORITY, "0", "Added to the action's priority."),
    ]] },

    KeyTable { name: "command", what: "a command", groups: &[&[
        required("keys", Few(&NAME, 1_000), "The keys, in the order of their presses. Other keys may lie between them."),
        key("within", Time(1, 1_000), "1", "The time that they may take, this tick included; at most 1,000 ticks."),
    ]] },

    KeyTable { name: "reaction", what: "a reaction", groups: &[&[
        key("on", Words(model::ReactionOn::WORDS), r#""hit""#, "The outcome it answers: `hit`, `guarded`, `countered`, `evaded` or `clashed`."),
        key("who", Words(&["target", "attacker"]), r#""target""#, r#"Who reacts: the `"target"` or the `"attacker"`."#),
        optional("action", Name("actions"), "none", "The action to force. A reaction needs this or `category`."),
        optional("category", NAME, "none", "Forces the best fit of that category among the unit's `actions`."),
        key("priority", PRIORITY, "0", "Its rank among reactions."),
    ]] },

    KeyTable { name: "reacts", what: "`reacts`", groups: &[&[
        optional("from", Words(model::Side::WORDS), "any side", "The quarter that the other party's attack or body is in: `front`, `back`, `left` or `right`."),
        key("min_impact", AMOUNT, "0", "The least `impact` of the attack."),
        key("guard_break", Flag, "false", "Only for the attack that breaks a guard."),
    ]] },

    KeyTable { name: "attack", what: "an attack", groups: &[&[
        required("boxes", Few(&Table("box"), 64), "[Shapes](files.md#shapes), each with an optional [mask](#layers). A target that several touch is still one candidate a tick."),
        key("on_hit", EFFECTS, "[]", "[Effects](effects.md) of a hit."),
        key("on_end", EFFECTS, "[]", "Effects where a free instance ends. They take place on the next tick."),
        key("targets", List(&Words(&["enemy", "ally", "neutral", "self"])), r#"["enemy"]"#, "The [relations](units.md#relations) that it may strike: `enemy`, `ally`, `neutral`, `self`."),
        key("tags", NAMES, "[]", "Names for modifiers, triggers and `invulnerable_to` to refer to."),
        key("duration", Or(&SOME_TIME, &["forever"]), "1", r#"How long a free instance lives, or `"forever"`."#),
        key("max_hits", Or(&COUNT, &["unlimited"]), "1", r#"How often it may strike one target, or `"unlimited"`."#),
        key("hit_interval", TIME, "1", "The least time between two strikes on one target."),
        optional("max_targets", COUNT, "no limit", "How many different targets it may strike in its life. The nearest center goes first (for shots and rays, the first touched), then the lower id."),
        key("falloff", Words(model::Falloff::WORDS), r#""none""#, r#"`"linear"` multiplies damage by 1 − d/R, `"quadratic"` by 1 − d²/R², never by less than 0. R is the radius of the first box, which cannot be a rect."#),
        key("falloff_to", Words(&["center", "edge"]), r#""center""#, r#"Falloff's d runs from the instance to the target's `"center"`, or to the struck hurtbox's `"edge"`."#),
        key("guardable", Flag, "true", "Whether a guard works against it."),
        key("counterable", Flag, "true", "Whether a counter works against it."),
        key("guard_damage", AMOUNT, "0", "The [guard](#guard) stamina that it uses up."),
        key("poise_damage", AMOUNT, "0", "It [staggers](#stagger-and-hit-stop) a target whose `poise` is lower."),
        key("stun", TIME, "0", "How long a staggered target is stunned."),
        key("hit_stop", TIME, "0", "How long the attacker's frame [holds](#stagger-and-hit-stop) after a hit."),
        key("victim_hit_stop", TIME, "0", "How long the target's frame holds after a hit."),
        key("priority", PRIORITY, "0", "Its rank in a [clash](#clashes)."),
        key("reactions", List(&Table("reaction")), "[]", "[Reactions](actions.md#reactions) that it asks for."),
        key("impact", AMOUNT, "0", "Its weight, for reactions by category."),
    ], &[
        key("follow", Flag, "false", "An aura: it stands where its source does, and ends at the source's death."),
        optional("orbit", Table("orbit"), "none", "It [circles its source](#orbits), and ends at the source's death."),
        optional("speed", POSITIVE_LENGTH, "none", "A shot: it flies along its facing from its first tick on, until `range` or `max_targets` is used up. `duration` is ignored."),
        optional("range", POSITIVE_LENGTH, "none", "How far a shot flies. A shot needs it."),
        optional("homing", LENGTH, "none", "The most degrees a second by which a shot turns toward a target."),
        key("homing_range", POSITIVE_LENGTH, "10", "How far a homing shot looks.").needs("homing"),
        optional("ray", POSITIVE_LENGTH, "none", "A ray: it is swept that far along its facing on every tick of its life."),
        optional("jumps", COUNT, "none", "Lightning: it strikes one target a tick, and jumps up to so many times."),
        optional("jump_range", POSITIVE_LENGTH, "none", "How far lightning jumps. Lightning needs it."),
        key("jump_scale", FACTOR, "1", "Multiplies the damage at each jump."),
    ], &[
        key("through_walls", Flag, "false", "Its flight or ray goes through walls."),
        key("stopped_by_walls", Flag, "false", "It touches a unit only if no wall lies between the instance and the unit's center. For a shot or a ray, sight is taken from the nearest point of its path."),
    ], EXTENDS] },

    KeyTable { name: "orbit", what: "`orbit`", groups: &[&[
        required("radius", LENGTH, "How far from its source's center the instance stands."),
        required("speed", COORDINATE, "Degrees a second. Above 0, it goes from +x toward +y."),
    ]] },

    KeyTable { name: "box", what: "a box", groups: &[SHAPES, SHAPE_OPTIONS, &[
        optional("mask", NAMES, "every layer", "The box touches only hurtboxes on one of these layers."),
    ]] },

    KeyTable { name: "effect", what: "an effect", groups: effect::GROUPS },

    KeyTable { name: "pick", what: "`pick`", groups: &[&[
        required("find", Words(&["nearest", "weakest", "densest", "random", "current"]), r#"As a brain's [`find`](brains.md#targets); or `"random"`; or `"current"`, the target of the source's brain."#),
        key("count", Computed(&Whole(0, 10_000)), "1", "The most units to pick, up to 10,000."),
        optional("of", Words(&["enemy", "ally", "neutral"]), r#"`"enemy"`; for `"current"`, any"#, "Picks only those. The source never picks itself."),
        optional("within", LENGTH, r#"the brain's `sight`, or 20; for `"current"`, any"#, "How far it looks from the source, from center to center."),
        optional("when", CONDITION, "any", "Picks only those for which this [condition](formulas.md) holds, with each as `target`."),
        key("radius", LENGTH, "3", "For `densest`: the radius within which units are counted."),
    ]] },

    KeyTable { name: "buff", what: "a buff", groups: &[&[
        optional("duration", Computed(&SOME_TIME), "for ever", "How long it lasts."),
        optional("period", Computed(&SOME_TIME), "none", "The time between pulses."),
        key("on_pulse", EFFECTS, "[]", "The [effects](effects.md) of a pulse. This or `period` without the other draws a warning."),
        key("tags", NAMES, "[]", "The tags of its pulses, for modifiers, triggers and `invulnerable_to`."),
        key("max_stacks", Whole(1, 65_535), "1", "Each application adds a stack, up to this."),
        key("stack_by", Words(&["target", "source"]), r#""target""#, r#"With `"source"`, each source has its own stacks and timer."#),
        key("refresh", Words(model::Refresh::WORDS), r#""reset""#, "What [applying it again](#applying-a-buff-again) does to its time."),
        key("pulse_phase", Words(&["keep", "reset"]), r#""keep""#, r#"With `"reset"`, applying it again restarts the period."#),
        optional("group", NAME, "none", "The [group](#groups) it belongs to."),
        key("strength", ANY_FRACTION, "0", "Its rank in the group."),
        key("replaces", Flag, "false", "Whether it drives out the group's other buffs."),
        key("absorb", Computed(&AMOUNT), "0", "Makes it a [shield](#shields) that takes so much damage."),
        optional("absorb_types", NAMES, "every type", "The damage types that the shield takes.").needs("absorb"),
        key("absorb_priority", PRIORITY, "0", "The highest shield is used first, and of equals the oldest.").needs("absorb"),
        key("magnitudes", Words(model::Magnitudes::WORDS), r#""latest""#, r#"Its [magnitude](#magnitudes) after it is applied again: the `"latest"`, the `"strongest"` or the `"sum"`."#),
        key("expire", Words(&["together", "each"]), r#""together""#, r#"With `"each"`, every [stack](#stacks) has its own timer."#),
        key("on_apply", EFFECTS, "[]", "[Effects](#when-a-buff-comes-and-goes) of each application."),
        key("on_expire", EFFECTS, "[]", "Effects for when the last stack's time runs out."),
    ], TRAITS, GRANTS, EXTENDS] },

    KeyTable { name: "pool", what: "a pool", groups: &[&[
        required("max", Computed(&AMOUNT), "The most that it holds."),
        key("regen", Computed(&ANY_NUMBER), "0", "What it gains in a second. Below 0, it drains."),
        key("start", SHARE, "1", "The share of `max` that a unit spawns with."),
        key("delay", TIME, "0", "If above 0, nothing regenerates on the tick of a loss, nor for this time after it."),
        key("absorbs", FlagOr(&NAMES), "false", "Whether it takes damage in place of health: `true`, or a list of damage types."),
    ], EXTENDS] },

    KeyTable { name: "trigger", what: "a trigger", groups: &[&[
        required("on", Words(model::TriggerOn::WORDS), "The [event](#events) that it answers."),
        required("do", EFFECTS, "Effects, with the owner as source and the event's other party as target."),
        optional("when", CONDITION, "always", "It fires only where this [condition](formulas.md) holds. A failed one does not start the cooldown."),
        key("chance", SHARE, "1", "The chance to fire. A failed roll does not start the cooldown."),
        key("cooldown", TIME, "0", "The least time from one firing to the next, for each owner."),
        key("chain", Whole(0, 60_000), "0", "The deepest event that it [answers](#chains), at most 60,000."),
        key("tags", NAMES, "[]", "If any, it fires only for events of an attack or a pulse with one of them."),
        optional("below", SHARE, "none", "For `health_below` alone, which needs it: a fraction of `max_health`."),
        optional("terrain", NAME, "any", "For `terrain_enter` alone: the terrain."),
    ], EXTENDS] },

    KeyTable { name: "brain", what: "a brain", groups: &[&[
        required("tree", NODE, "The root node. A tree has at most 10,000 nodes."),
        key("think", SOME_TIME, "10", "The time between thoughts. Units take turns by their ids, which spreads a crowd's thinking evenly over the ticks."),
        key("sight", LENGTH, "20", "How far `find` looks, and the most that a [reach](#reach) counts."),
        key("blackboard", Map(&COORDINATE), "{}", "Numbers that each unit keeps, with their first values: `{ phase = 1 }`. They are f32."),
        key("paths", Words(model::Paths::WORDS), r#""auto""#, r#"How it gets [around walls](#paths): `"flow"`, `"search"` or `"auto"`."#),
    ], EXTENDS] },

    KeyTable { name: "node", what: "a node", groups: &[&[
        alternative("sequence", NODES, r#"["aim", "stop"]"#, "Runs each node in turn while they succeed. The next thought goes on from a running child."),
        alternative("selector", NODES, r#"["use_any", "stop"]"#, "Tries each node in turn while they fail, always from the first. So an earlier child interrupts a running one, which later starts afresh."),
        alternative("invert", NODE, r#""idle""#, "Swaps that node's success and failure."),
        alternative("optional", NODE, r#""use_any""#, "Turns that node's failure into success."),
        alternative("cooldown", TIME, r#"60, do = "aim""#, "Fails for that time after its child succeeds."),
        alternative("repeat", Or(&COUNT, &["forever"]), r#"3, do = "use_any""#, r#"Runs until its child has succeeded so often, at most once a thought, and fails when it fails. The count may be `"forever"`."#),
        alternative("chance", SHARE, r#"0.5, do = "wander""#, "Fails unless a roll passes. It does not roll again while its child runs."),
        alternative("brain", NAME, r#""chase""#, "The tree of a ready-made brain."),
    ], &[
        alternative("target_within", DISTANCE, "5", "Succeeds where the target is no farther than that [distance](#reach)."),
        alternative("ready", Name("actions"), r#""NAME""#, "Succeeds where a request for the action would be admitted."),
        alternative("health_below", SHARE, "0.3", "Succeeds where health is below that share of `max_health`."),
        alternative("has_buff", NAME, r#""NAME""#, "Succeeds where it has at least `stacks` of the buff."),
        alternative("has_status", NAME, r#""NAME""#, "Succeeds where it has the status."),
        alternative("test", NAME, r#""NAME", equals = 1"#, "Compares a blackboard value, by one of `equals`, `below` and `above`."),
    ], &[
        alternative("find", Words(&["nearest", "weakest", "densest"]), r#""nearest""#, r#"[Chooses a target](#targets): the `"nearest"`; the `"weakest"`, by share of health; or the `"densest"`, which has the most such units within `radius`. Where there is none, it fails and the unit has no target."#),
        alternative("approach", DISTANCE, r#""reach""#, "Walks to the target. Within that distance and in line of sight, it stops and succeeds."),
        alternative("retreat", DISTANCE, "10", "Walks straight away from the target. From that distance on, it stops and succeeds."),
        alternative("go_to", POINT, "[0, 0]", "As `approach`, to a point. `--scale` moves the point as it moves spawns."),
        alternative("use", Name("actions"), r#""NAME""#, "Fails unless the action is ready; else aims at the target, if any, and requests it. The unit's `actions` must list it."),
        alternative("wait", TIME, "30", "Runs until the first thought after that time."),
        alternative("set", NAME, r#""NAME", to = 1"#, "Changes a blackboard value, by one of `to` and `add`."),
        alternative("when", CONDITION, r#""health < 50""#, "Succeeds where that [condition](formulas.md) holds. One that reads `target.` or `distance` fails without a target. Beside `find`, it limits whom that finds, with each as `target`."),
    ], &[
        key("recheck", Flag, "false", "For `sequence`: if true, each thought starts from the first child again."),
        required("do", NODE, "For `cooldown`, `repeat` and `chance`: the child.").with(&["cooldown", "repeat", "chance"]),
        key("of", Words(model::Whose::WORDS), r#""self""#, r#"For `health_below`, `has_buff` and `has_status`: `"self"` or `"target"`."#).with(&["health_below", "has_buff", "has_status"]),
        key("stacks", Whole(1, u32::MAX as u64), "1", "For `has_buff`: the fewest stacks."),
        optional("equals", COORDINATE, "none", "For `test`: what the value must be."),
        optional("below", COORDINATE, "none", "For `test`: what the value must be under.").with(&["test"]),
        optional("above", COORDINATE, "none", "For `test`: what the value must exceed."),
        optional("to", COORDINATE, "none", "For `set`: the new value."),
        optional("add", COORDINATE, "none", "For `set`: what is added."),
        key("pace", SHARE, "1", "For `approach`, `retreat` and `go_to`: a share of the unit's speed."),
        key("within", POSITIVE_LENGTH, "0.5", "For `go_to`: how near it must come.").with(&["go_to"]),
    ], &[
        optional("unit", Name("units"), "any", "Finds only those of this `[units.NAME]`."),
        key("of", Words(&["enemy", "ally", "neutral"]), r#""enemy""#, r#"Finds an `"enemy"`, an `"ally"` or a `"neutral"`. A unit never finds itself."#).with(&["find"]),
        optional("within", LENGTH, "`sight`", "How far `find` looks, from center to center. It looks through walls.").with(&["find"]),
        optional("below", SHARE, "none", "Finds only those with less than this share of their health.").with(&["find"]),
        optional("among", Whole(1, 1_000), "all", "For `weakest` and `densest`: how many of the nearest units it compares, up to 1,000. It bounds their cost in a crowd."),
        key("radius", LENGTH, "3", "For `densest`: the radius within which units are counted."),
    ]] },

    KeyTable { name: "spawn", what: "a spawn", groups: &[&[
        required("unit", Name("units"), "The kind of unit."),
        required("faction", NAME, "Its side: any name."),
        optional("name", NAME, "none", "The name that the script and expectations use. Only for a single unit."),
        key("at", POINT, "[0, 0]", "Its position, or where its layout lies."),
        key("facing", Or(&COORDINATE, &["random", "inward", "outward"]), "0", r#"Degrees, `"random"`, `"inward"` (toward `at`) or `"outward"`."#),
        key("tick", TIME, "0", "When it appears. It can act and be hit on that tick."),
        key("count", Whole(0, Limits::MOST_UNITS), "1", "How many."),
        key("frame", Or(&TIME, &["random"]), "0", r#"The frame of its idle action on its first tick, or `"random"`."#),
        key("attributes", Map(&Computed(&ANY_FRACTION)), "{}", "[Base values](spawning.md#units-that-differ) in place of the kind's, worked out for each unit as it spawns."),
        optional("random_affixes", Table("random_affixes"), "none", "[Affixes](spawning.md#units-that-differ) that each unit draws."),
    ], &[
        alternative("area", Pair("[width, height]", &LENGTH), "[40, 20]", "Random places, in a rectangle of that width and height around `at`."),
        alternative("disc", LENGTH, "10", "Random places, in a disc of that radius around `at`."),
        alternative("ring", Pair("[inner, outer]", &LENGTH), "[30, 35]", "Random places, between circles of those radii around `at`."),
        alternative("line", Pair("[dx, dy]", &COORDINATE), "[20, 0]", "Evenly spaced from `at` to `at` plus this, both ends included."),
        alternative("lattice", POSITIVE_LENGTH, "1.5", "Rows along +x with that spacing, centered on `at`."),
        alternative("region", NAME, r#""NAME""#, "Random places, on the [map](maps.md)'s cells of one terrain, given by its name or its symbol."),
    ], &[
        optional("columns", UNITS, "as square as it can be", "The length of a lattice's rows.").needs("lattice"),
        optional("clusters", Table("clusters"), "none", "Gathers the units of a random layout around a few centers."),
    ], &[
        optional("every", SOME_TIME, "none", "The time from one wave to the next. The first comes on `tick`."),
        optional("waves", COUNT, "for ever", "How many waves, the first included. Needs `every`.").needs("every"),
        key("keep", Flag, "false", "Each later wave only replaces the entry's dead, so that `count` are alive. Without `every`, each tick has a wave."),
    ], &[
        optional("around", NAME, "none", "The `name` of a spawn. `at` and the layout count from where that unit stands at each wave."),
        optional("scaling", Words(model::Scaling::WORDS), r#"`"density"`; with `around`, `"count"`"#, r#"What [`--scale`](#scale) does: more units at the same `"density"`; a greater `"count"` in the same place; or `"none"`."#),
    ]] },

    KeyTable { name: "random_affixes", what: "`random_affixes`", groups: &[&[
        required("from", Few(&NAME, 64), "Names of `[affixes.NAME]`, at most 64."),
        key("count", Whole(0, 64), "1", "How many different ones each unit gets."),
    ]] },

    KeyTable { name: "clusters", what: "`clusters`", groups: &[&[
        required("count", UNITS, "How many centers the layout places. They are the same for every wave."),
        required("radius", LENGTH, "The units take turns to land within this distance of a center."),
        optional("seed", Whole(0, 1_000_000_000), "none", "Entries with the same layout and the same whole number here share their centers."),
    ]] },

    KeyTable { name: "script", what: "a script entry", groups: &[&[
        required("tick", TIME, "When the order is given."),
        required("unit", NAME, "The `name` of the spawn that gets it."),
        optional("target", NAME, "the unit", "For `do`: the `name` of the spawn that the effects are for."),
    ], &[
        alternative("action", Name("actions"), r#""NAME""#, "Requests an action, which need not be among the unit's `actions`. The request is not forced."),
        alternative("keys", NAMES, r#"["down", "attack"]"#, "Presses those keys in order. They are up again on the next tick."),
        alternative("hold", NAMES, r#"["block"]"#, "Presses keys and keeps them down."),
        alternative("release", NAMES, r#"["block"]"#, "Lets those keys go."),
        alternative("walk", Or(&COORDINATE, &["stop"]), "90", r#"Walks that way, in degrees, until `walk = "stop"`."#),
        alternative("face", COORDINATE, "90", "Turns the unit, in degrees."),
        alternative("aim", POINT, "[5, 0]", "Sets the point that it aims at."),
        alternative("do", EFFECTS, "[{ heal = 10 }]", "Runs [effects](effects.md) from the unit on `target`."),
    ]] },

    KeyTable { name: "host", what: "`[host]`", groups: &[&[
        key("factions", NAMES, "[]", "Factions that it may spawn units for, beside those of `[[spawn]]`."),
        key("items", NAMES, "[]", "The [items](damage.md#gear) that it may put on units."),
        optional("effects", Map(&EFFECTS), "none", "Lists of [effects](effects.md) that it may apply, by name. Their formulas read the command's amount as `event`."),
    ]] },

    KeyTable { name: "expect", what: "an expectation", groups: &[&[
        required("unit", NAME, "The `name` of the spawn to look at."),
        optional("tick", TIME, "the last", "The state after this tick is checked. It must be below `ticks`."),
    ], &[
        alternative("alive", Flag, "true", "Whether it is alive."),
        alternative("health", ANY_NUMBER, "70", "Its health."),
        alternative("position", Pair("[x, y]", &ANY_NUMBER), "[0, 2]", "Its center."),
        alternative("facing", ANY_NUMBER, "90", "Its facing, in degrees."),
        alternative("action", Name("actions"), r#""NAME""#, "The action that it plays."),
        alternative("frame", TIME, "3", "The frame of that action."),
        alternative("kills", TALLY, "1", "Its killing blows so far."),
        alternative("state", Words(model::Activity::WORDS), r#""idle""#, "Its [state](units.md#states)."),
        alternative("energy", ANY_NUMBER, "40", "Its energy."),
        alternative("experience", ANY_NUMBER, "12", "The experience from its kills."),
        alternative("stamina", ANY_NUMBER, "10", "Its guard stamina left."),
        alternative("shield", ANY_NUMBER, "25", "What its shields can still absorb."),
        alternative("attributes", Map(&ANY_FRACTION), "{ armor = 5 }", "Attributes, with modifiers applied."),
        alternative("stacks", Map(&TALLY), "{ NAME = 2 }", "The stacks of buffs, summed over sources. 0 means that the buff is absent."),
        alternative("pools", Map(&ANY_NUMBER), "{ NAME = 30 }", "What its pools hold. One that it lacks holds 0."),
    ]] },
];

/// The table of this name.
pub fn table(name: &str) -> &'static KeyTable {
    TABLES.iter().find(|keys| keys.name == name).expect("each `Type::Table` names a table")
}

/// The top-level keys that hold definitions, each with the keys of one.
pub fn sections() -> impl Iterator<Item = (&'static str, &'static KeyTable)> {
    TABLES[0].rows().filter_map(|row| match row.takes {
        Map(Table(name)) => Some((row.name, table(name))),
        _ => None,
    })
}

/// Every definition has it. `extends.rs` takes it out before the sections are read.
#[rustfmt::skip]
const EXTENDS: &[KeyRow] = &[
    optional("extends", NAME, "none", "Another definition of its section, which it [starts from](tables.md#extends)."),
];

#[rustfmt::skip]
const TRAITS: &[KeyRow] = &[
    key("modifiers", List(&Table("modifier")), "[]", "[Changes](damage.md#modifiers) to attributes and damage."),
    key("triggers", NAMES, "[]", "[Triggers](triggers.md) that the unit owns."),
    key("immune", NAMES, "[]", "Buffs and groups that are refused. Those already there stay."),
    key("swaps", Map(&NAME), "{}", "`{ ACTION = OTHER }`: wherever the first would start, the other does, with its own cooldown, priority and cancels."),
];

#[rustfmt::skip]
const GRANTS: &[KeyRow] = &[
    key("grants", NAMES, "[]", "[Statuses](#statuses) that the unit has."),
    key("invulnerable_to", NAMES, "[]", "Tags. Attacks with one of them find the unit invulnerable, and such pulses do no damage."),
    optional("guard_layers", NAMES, "every layer", "The [layers](attacks.md#layers) that the `guard` in `grants` covers."),
];

#[rustfmt::skip]
const SHAPES: &[KeyRow] = &[
    alternative("circle", LENGTH, "1", "A disc of that radius."),
    alternative("rect", Pair("[length, width]", &LENGTH), "[1, 1]", "A centered rectangle, `[length, width]`, with its length along the facing."),
    alternative("sector", LENGTH, "2, angle = 90", "A slice of a disc of that radius, around the facing."),
];

#[rustfmt::skip]
const SHAPE_OPTIONS: &[KeyRow] = &[
    key("offset", OFFSET, "[0, 0]", "`[forward, left]`: moves the shape from its owner's position."),
    required("angle", Number(0.0, 360.0), "For a sector: its whole opening in degrees, up to 360.").with(&["sector"]),
];
