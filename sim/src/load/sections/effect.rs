//! Lists of effects, and the keys of an effect.

use super::catalog::Catalog;
use super::formula::Setting;
use super::variant;
use crate::load::lint::Consequence;
use crate::load::reader::Type::{Computed, Flag, Map, Name, Number, Or, Table, Whole, Words};
use crate::load::reader::key::{
    AMOUNT, ANY_FRACTION, ANY_NUMBER, CONDITION, COORDINATE, COUNT, FACTOR, KeyRow, LENGTH, NAME,
    POINT, SHARE, SOME_TIME, TIME, alternative, key, optional, required,
};
use crate::load::reader::{Field, TableReader, unread};
use crate::model::{
    Amount, Basis, Destination, Effect, EffectId, EffectKind, Effects, FormulaId, Id, Input,
    Launch, Pick, PickBy, Picking, Place, Placement, Summon, Targets, Ties, Toward, Word,
};

/// Gives the effect, and what it can set off for the check on cycles. It asks for its other keys
/// before it gives up on the main one, so that they are not reported as misplaced.
type Read = fn(&mut EffectReader) -> Option<(EffectKind, Consequence)>;

/// Each kind of effect: its row in the table of keys, and its reader.
#[rustfmt::skip]
const KINDS: &[(KeyRow, Read)] = &[
    (alternative("damage", Computed(&ANY_FRACTION), "10", "One [blow](damage.md#from-amount-to-health) of that amount."), |it| {
        let damage_type = it.catalog.vocabulary.damage_types.find(it.fields.get("type"));
        let (amount, of) = it.amount();
        Some((EffectKind::Damage { amount, damage_type: damage_type?, of }, Consequence::Damage))
    }),
    (alternative("heal", Computed(&ANY_FRACTION), "10", "Heals that amount, up to `max_health`."), |it| {
        let (amount, of) = it.amount();
        Some((EffectKind::Heal { amount, of }, Consequence::None))
    }),
    (alternative("buff", NAME, r#""NAME""#, "Applies that [buff](buffs.md)."), |it| {
        let (magnitude, buff) = (it.number(it.fields.get("magnitude")), it.catalog.buffs.find(it.main)?);
        Some((EffectKind::Buff(buff, magnitude?), Consequence::Buff(buff)))
    }),
    (alternative("dispel", NAME, r#""NAME""#, "Removes that buff: every stack, from every source."), |it| {
        Some((EffectKind::Dispel(it.catalog.buffs.find(it.main)?), Consequence::None))
    }),
    (alternative("dispel_tag", NAME, r#""NAME""#, "Removes the oldest buffs that have that tag."), |it| {
        let count = it.number(it.fields.get("count")).map_or(u32::MAX, |count| count as u32);
        Some((EffectKind::DispelTag(it.catalog.tags.mention(it.main)?, count), Consequence::None))
    }),
    (alternative("gain", NAME, r#""NAME", amount = 10"#, "Fills that [pool](pools.md), or drains it by a negative `amount`."), |it| {
        let amount = it.number(it.fields.get("amount"));
        Some((EffectKind::Gain(it.catalog.pools.find(it.main)?, amount?), Consequence::None))
    }),
    (alternative("knockback", Computed(&COORDINATE), "1", "[Pushes](#knockback) the target that far."), |it| {
        let over = it.fields.whole("over");
        Some((EffectKind::Knockback { over, distance: it.number(it.main)? as f32 }, Consequence::None))
    }),
    (alternative("knockup", SOME_TIME, "10", "For that time the target is `airborne`, does not walk and starts only forced actions. Of several, the longest counts."), |it| {
        Some((EffectKind::Knockup(it.main.whole()?), Consequence::None))
    }),
    (alternative("launch", Name("attacks"), r#""NAME""#, "Creates [free instances](#launches) of that attack."), |it| {
        let (placement, toward) = (it.placement(), it.fields.choice("toward"));
        let (spread, angle) = (it.fields.single("spread"), it.fields.single("angle"));
        let lock = it.fields.flag("lock");
        let attack = it.catalog.attacks.find(it.main)?;
        it.catalog.launches.push((attack, it.main.span()));
        it.catalog.locks.extend(lock.then(|| (attack, it.fields.get("lock").span())));
        let launch = Launch { attack, placement, spread, angle, toward, lock };
        Some((EffectKind::Launch(launch), Consequence::Attack(attack)))
    }),
    (alternative("summon", Name("units"), r#""NAME""#, "Creates [units](#summons) of that kind."), |it| {
        let (placement, lifetime) = (it.placement(), it.fields.get("lifetime").whole());
        let (max_alive, bound) = (it.fields.get("max_alive").whole(), it.fields.flag("bound"));
        let ties = Ties { max_alive, bound, credits_owner: it.fields.get("credit").is("owner") };
        let variant = variant::of_summon(it.fields.get("attributes"), it.catalog);
        let summon = Summon { unit: it.catalog.units.find(it.main)?, variant, placement, lifetime, ties };
        Some((EffectKind::Summon(summon), Consequence::None))
    }),
    (alternative("action", Name("actions"), r#""NAME""#, "Forces the target to start that [action](actions.md#which-action-plays)."), |it| {
        // A unit plays one action at a time, so forced actions cannot multiply.
        Some((EffectKind::Action(it.catalog.actions.find(it.main)?), Consequence::None))
    }),
    (alternative("open_cancel", NAME, r#""combo", duration = 10"#, "Opens that cancel tag, with priority 0, from the tick after its commit. It closes early when an action starts."), |it| {
        let duration = it.fields.whole("duration");
        let tag = it.catalog.cancel_tags.declare(it.main)?;
        Some((EffectKind::OpenCancel { tag, duration }, Consequence::None))
    }),
    (alternative("energy", AMOUNT, "1", "The source gains [energy](triggers.md#energy). It takes no `to`."), |it| {
        Some((EffectKind::Energy(it.main.number()?), Consequence::Energy))
    }),
    (alternative("teleport", Or(&POINT, &["self", "target", "aim", "here", "behind_target"]), r#""aim""#, "[Puts the target](#teleports) at that place."), |it| {
        Some((EffectKind::Teleport(it.destination()?), Consequence::None))
    }),
    (alternative("taunt", SOME_TIME, "60", "For that time the target's brain [finds the source](#taunts) where it looks for an enemy."), |it| {
        Some((EffectKind::Taunt(it.main.whole()?), Consequence::None))
    }),
];

const KIND_ROWS: [KeyRow; KINDS.len()] = {
    let (mut rows, mut nth) = ([KINDS[0].0; KINDS.len()], 0);
    while nth < KINDS.len() {
        rows[nth] = KINDS[nth].0;
        nth += 1;
    }
    rows
};

#[rustfmt::skip]
pub const GROUPS: &[&[KeyRow]] = &[&KIND_ROWS, &[
    key("chance", Computed(&SHARE), "1", "The chance that the effect takes place."),
    optional("when", CONDITION, "always", "It takes place only where this [condition](formulas.md) holds."),
    optional("pick", Table("pick"), "none", "It happens once for each [unit picked](#picking-targets), with that unit as its target."),
    key("to", Words(&["target", "self"]), r#""target""#, r#"With `"self"`, the effect works on the source."#),
    key("type", NAME, r#""physical""#, "For `damage`: the damage type."),
    key("over", SOME_TIME, "1", "For `knockback`: the time that the push takes, from the tick after its commit."),
    required("duration", TIME, "For `open_cancel`: how long the tag is open.").with(&["open_cancel"]),
    key("magnitude", Computed(&ANY_FRACTION), "0", "For `buff`: a number that the buff [keeps](buffs.md#magnitudes) for its formulas."),
    required("amount", Computed(&ANY_NUMBER), "For `gain`: how much.").with(&["gain"]),
    optional("count", Computed(&COUNT), "all", "For `dispel_tag`: how many buffs, each with all its stacks.").with(&["dispel_tag"]),
], &[
    key("per_level", ANY_NUMBER, "0", "Added to the amount for each skill level above 1."),
    key("scale", Map(&ANY_FRACTION), "{}", "`{ ATTRIBUTE = factor }`: adds the source's attribute times the factor."),
    optional("of", Words(&["max_health", "event"]), "none", r#"Makes the amount a fraction: of the target's `"max_health"`, or of the [`"event"`](formulas.md#names)'s damage. The source's modifiers then don't apply. Not with `per_level` or `scale`."#),
], &[
    optional("at", Or(&POINT, &["self", "target", "aim", "here"]), r#"`"self"`; in `on_end`, `"here"`"#, "Where a launch or a summon lands."),
    key("count", Computed(&Whole(1, 10_000)), "1", "How many, up to 10,000."),
    key("scatter", LENGTH, "0", "Each lands at a random point within this radius."),
    key("toward", Words(Toward::WORDS), r#""facing""#, r#"A launch's direction: the source's `"facing"`, or toward the `"aim"`, the `"target"` or the point where it will [meet the target](#locked-and-leading-shots) (`"lead"`). Where that point is missing or is its own, the source's facing."#),
    key("angle", COORDINATE, "0", "Degrees added to the direction."),
    key("spread", Number(0.0, 360.0), "0", "Degrees from the first instance to the last, centered on the direction. At 360 they form an even ring, the first along the direction."),
    key("lock", Flag, "false", "The shot [flies at the target](#locked-and-leading-shots) on each tick, and touches nobody else."),
], &[
    optional("lifetime", SOME_TIME, "for ever", "How long the units live."),
    optional("max_alive", COUNT, "no limit", "The most of that kind for one summoner. The oldest die to make room."),
    key("attributes", Map(&Computed(&ANY_FRACTION)), "{}", "Base values in place of the kind's, worked out for each unit as it spawns. A bare name is the summoner's."),
    key("bound", Flag, "false", "Whether they die with their summoner."),
    key("credit", Words(&["self", "owner"]), r#""self""#, r#"With `"owner"`, their kills and experience are the summoner's."#),
]];

/// Whose effects they are, where that decides what they may say.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum EffectList {
    OnHit,
    OnEnd,
    Trigger { knows_crit: bool },
    Buff,
    Other,
}

pub fn list(items: Field, list: EffectList, catalog: &mut Catalog) -> Effects {
    let start = catalog.effects.len() as u32;
    for item in items.items() {
        if catalog.effects.len() == EffectId::CAPACITY {
            item.error(format!("one effect too many: the limit is {}", EffectId::CAPACITY));
            break;
        }
        add(item, list, catalog);
    }
    Effects { start, end: catalog.effects.len() as u32 }
}

fn add(field: Field, list: EffectList, catalog: &mut Catalog) -> Option<EffectId> {
    let fields = &field.table();
    let main = fields.alternative()?;
    let to_self = main.key() != "energy" && fields.get("to").is("self");
    let is_own_blow = main.key() == "damage" && !to_self && !fields.has("pick");
    let setting = match list {
        EffectList::OnHit => {
            Setting::effect().with(Input::Crit).only_if(Input::Event, !is_own_blow)
        }
        EffectList::Trigger { knows_crit } => {
            Setting::effect().with(Input::Event).only_if(Input::Crit, knows_crit)
        }
        EffectList::Buff => Setting::effect().with(Input::Magnitude),
        EffectList::OnEnd | EffectList::Other => Setting::effect(),
    };
    let chance = catalog.quantity(fields.get("chance"), setting).unwrap_or_default();
    let when = catalog.formula(fields.get("when"), setting);
    let pick = fields.get("pick").given().and_then(|field| picking(field, setting, catalog));
    let (_, read) = KINDS.iter().find(|(row, _)| row.name == main.key())?;
    let mut reader = EffectReader { main, fields, list, setting, formula: None, catalog };
    let ((kind, consequence), formula) = (read(&mut reader)?, reader.formula);
    catalog.consequences.push(consequence);
    catalog.effect_places.push(field.span());
    let (chance, chance_formula) = (chance.fixed, chance.formula);
    Some(catalog.effects.push(Effect {
        kind,
        to_self,
        chance,
        chance_formula,
        formula,
        when,
        pick,
    }))
}

fn picking(field: Field, setting: Setting, catalog: &mut Catalog) -> Option<Box<Picking>> {
    let fields = field.table();
    if !fields.get("find").is_word("densest") {
        fields.refuse("radius", "goes only with `find = \"densest\"`");
    }
    let radius = fields.single("radius");
    Some(Box::new(Picking {
        count: catalog.quantity(fields.get("count"), setting).unwrap_or_default(),
        of: fields.get("of").word().map(|word| Targets::named(&[word])),
        within: fields.get("within").single(),
        when: catalog.formula(fields.get("when"), setting),
        by: match fields.get("find").word()? {
            "nearest" => PickBy::Best(Pick::Nearest),
            "weakest" => PickBy::Best(Pick::Weakest),
            "densest" => PickBy::Best(Pick::Densest { radius }),
            "random" => PickBy::Random,
            "current" => PickBy::Current,
            word => unread(word),
        },
    }))
}

struct EffectReader<'a> {
    /// The key that names the kind.
    main: Field<'a>,
    fields: &'a TableReader<'a>,
    list: EffectList,
    setting: Setting,
    formula: Option<FormulaId>,
    catalog: &'a mut Catalog,
}

impl EffectReader<'_> {
    /// The effect's one number that may be a formula.
    fn number(&mut self, field: Field) -> Option<f64> {
        let quantity = self.catalog.quantity(field, self.setting)?;
        self.formula = quantity.formula;
        Some(quantity.fixed)
    }

    fn amount(&mut self) -> (Amount, Basis) {
        let Self { main, fields, .. } = *self;
        if let Some(of) = fields.get("of").given() {
            let basis = match self.list {
                _ if !of.is("event") => Basis::MaxHealth,
                EffectList::OnHit => Basis::Hit,
                _ => Basis::Event,
            };
            if basis != Basis::MaxHealth && !self.setting.has(Input::Event) {
                of.error(
                    "`of = \"event\"` works only in a trigger's `do`, and in `on_hit` but for the \
                     damage to the unit hit",
                );
            }
            fields.refuse("per_level", "does not go with `of`");
            fields.refuse("scale", "does not go with `of`");
            let base = self.number(main.with_type(&FACTOR)).unwrap_or_default();
            return (Amount { base, ..Amount::default() }, basis);
        }
        let factors = self.catalog.vocabulary.attributes.keyed(fields.get("scale")).into_iter();
        let scale: Vec<_> = factors.filter_map(|(id, by)| Some((id, by.number()?))).collect();
        if main.is_percentage() {
            main.warn(
                "without `of`, \"100%\" is an amount of 1; did you mean `of = \"max_health\"`?",
            );
        }
        let takes = if scale.is_empty() { &AMOUNT } else { &ANY_NUMBER };
        let base = self.number(main.with_type(takes)).unwrap_or_default();
        (Amount { base, per_level: fields.number("per_level"), scale }, Basis::Absolute)
    }

    fn placement(&mut self) -> Placement {
        let default = if self.list == EffectList::OnEnd { Place::Here } else { Place::Source };
        Placement {
            at: self.place(self.fields.get("at")).unwrap_or(default),
            count: self.number(self.fields.get("count")).unwrap_or(1.0) as u32,
            scatter: self.fields.single("scatter"),
        }
    }

    fn destination(&self) -> Option<Destination> {
        let destination = match self.main.is_word("behind_target") {
            true => Destination::BehindTarget,
            false => Destination::At(self.place(self.main)?),
        };
        let is_by_target =
            matches!(destination, Destination::BehindTarget | Destination::At(Place::Target));
        if is_by_target && self.list == EffectList::OnHit && !self.fields.has("to") {
            self.main.warn("this moves the unit that is hit; `to = \"self\"` moves the attacker");
        }
        Some(destination)
    }

    fn place(&self, field: Field) -> Option<Place> {
        if field.is_list() {
            return field.point().map(Place::Point);
        }
        Some(match field.word()? {
            "self" => Place::Source,
            "target" => Place::Target,
            "aim" => Place::Aim,
            "here" if matches!(self.list, EffectList::OnHit | EffectList::OnEnd) => Place::Here,
            "here" => {
                let key = field.key();
                field.error(format!(
                    "`{key} = \"here\"` works only in an attack's `on_hit` and `on_end`"
                ));
                return None;
            }
            word => unread(word),
        })
    }
}
