//! Lists of effects, and the keys of an effect.

use super::catalog::Catalog;
use crate::load::lint::Consequence;
use crate::load::reader::Type::{Flag, Map, Name, Number, Or, Whole, Words};
use crate::load::reader::key::{
    AMOUNT, ANY_FRACTION, ANY_NUMBER, COORDINATE, COUNT, FACTOR, KeyRow, LENGTH, NAME, POINT,
    SHARE, SOME_TIME, TIME, alternative, key, optional, required,
};
use crate::load::reader::{Field, TableReader, unread};
use crate::model::{
    Amount, Basis, Destination, Effect, EffectId, EffectKind, Effects, Id, Launch, Place,
    Placement, Summon, Ties, Toward, Word,
};

/// Gives the effect, and what it can set off for the check on cycles. It asks for its other keys
/// before it gives up on the main one, so that they are not reported as misplaced.
type Read = fn(&mut EffectReader) -> Option<(EffectKind, Consequence)>;

/// Each kind of effect: its row in the table of keys, and its reader.
#[rustfmt::skip]
const KINDS: &[(KeyRow, Read)] = &[
    (alternative("damage", ANY_FRACTION, "10", "One [blow](damage.md#from-amount-to-health) of that amount."), |it| {
        let damage_type = it.catalog.vocabulary.damage_types.find(it.fields.get("type"));
        let (amount, of) = it.amount();
        Some((EffectKind::Damage { amount, damage_type: damage_type?, of }, Consequence::Damage))
    }),
    (alternative("heal", ANY_FRACTION, "10", "Heals that amount, up to `max_health`."), |it| {
        let (amount, of) = it.amount();
        Some((EffectKind::Heal { amount, of }, Consequence::None))
    }),
    (alternative("buff", NAME, r#""NAME""#, "Applies that [buff](buffs.md)."), |it| {
        let buff = it.catalog.buffs.find(it.main)?;
        Some((EffectKind::Buff(buff), Consequence::Buff(buff)))
    }),
    (alternative("dispel", NAME, r#""NAME""#, "Removes that buff: every stack, from every source."), |it| {
        Some((EffectKind::Dispel(it.catalog.buffs.find(it.main)?), Consequence::None))
    }),
    (alternative("knockback", COORDINATE, "1", "[Pushes](#knockback) the target that far."), |it| {
        let over = it.fields.whole("over");
        Some((EffectKind::Knockback { over, distance: it.main.single()? }, Consequence::None))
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
        let summon = Summon { unit: it.catalog.units.find(it.main)?, placement, lifetime, ties };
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
    key("chance", SHARE, "1", "The chance that the effect takes place."),
    key("to", Words(&["target", "self"]), r#""target""#, r#"With `"self"`, the effect works on the source."#),
    key("type", NAME, r#""physical""#, "For `damage`: the damage type."),
    key("over", SOME_TIME, "1", "For `knockback`: the time that the push takes, from the tick after its commit."),
    required("duration", TIME, "For `open_cancel`: how long the tag is open.").with(&["open_cancel"]),
], &[
    key("per_level", ANY_NUMBER, "0", "Added to the amount for each skill level above 1."),
    key("scale", Map(&ANY_FRACTION), "{}", "`{ ATTRIBUTE = factor }`: adds the source's attribute times the factor."),
    optional("of", Words(&["max_health", "event"]), "none", r#"Makes the amount a fraction: of the target's `"max_health"`, or, in a trigger, of the `"event"`'s damage. The source's modifiers then don't apply. Not with `per_level` or `scale`."#),
], &[
    optional("at", Or(&POINT, &["self", "target", "aim", "here"]), r#"`"self"`; in `on_end`, `"here"`"#, "Where a launch or a summon lands."),
    key("count", Whole(1, 10_000), "1", "How many, up to 10,000."),
    key("scatter", LENGTH, "0", "Each lands at a random point within this radius."),
    key("toward", Words(Toward::WORDS), r#""facing""#, r#"A launch's direction: the source's `"facing"`, or toward the `"aim"`, the `"target"` or the point where it will [meet the target](#locked-and-leading-shots) (`"lead"`). Where that point is missing or is its own, the source's facing."#),
    key("angle", COORDINATE, "0", "Degrees added to the direction."),
    key("spread", Number(0.0, 360.0), "0", "Degrees from the first instance to the last, centered on the direction. At 360 they form an even ring, the first along the direction."),
    key("lock", Flag, "false", "The shot [flies at the target](#locked-and-leading-shots) on each tick, and touches nobody else."),
], &[
    optional("lifetime", SOME_TIME, "for ever", "How long the units live."),
    optional("max_alive", COUNT, "no limit", "The most of that kind for one summoner. The oldest die to make room."),
    key("bound", Flag, "false", "Whether they die with their summoner."),
    key("credit", Words(&["self", "owner"]), r#""self""#, r#"With `"owner"`, their kills and experience are the summoner's."#),
]];

/// Whose effects they are, where that decides what they may say.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum EffectList {
    OnHit,
    OnEnd,
    Trigger,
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
    let chance = fields.number("chance");
    let main = fields.alternative()?;
    let to_self = main.key() != "energy" && fields.get("to").is("self");
    let (_, read) = KINDS.iter().find(|(row, _)| row.name == main.key())?;
    let (kind, consequence) = read(&mut EffectReader { main, fields, list, catalog })?;
    catalog.consequences.push(consequence);
    catalog.effect_places.push(field.span());
    Some(catalog.effects.push(Effect { kind, to_self, chance }))
}

struct EffectReader<'a> {
    /// The key that names the kind.
    main: Field<'a>,
    fields: &'a TableReader<'a>,
    list: EffectList,
    catalog: &'a mut Catalog,
}

impl EffectReader<'_> {
    fn amount(&mut self) -> (Amount, Basis) {
        let Self { main, fields, .. } = *self;
        let base = |takes| main.with_type(takes).number().unwrap_or_default();
        if let Some(of) = fields.get("of").given() {
            let basis = if of.is("event") { Basis::Event } else { Basis::MaxHealth };
            if basis == Basis::Event && self.list != EffectList::Trigger {
                of.error("`of = \"event\"` works only in a trigger's `do`");
            }
            fields.refuse("per_level", "does not go with `of`");
            fields.refuse("scale", "does not go with `of`");
            return (Amount { base: base(&FACTOR), ..Amount::default() }, basis);
        }
        let factors = self.catalog.vocabulary.attributes.keyed(fields.get("scale")).into_iter();
        let scale: Vec<_> = factors.filter_map(|(id, by)| Some((id, by.number()?))).collect();
        let base = base(if scale.is_empty() { &AMOUNT } else { &ANY_NUMBER });
        (Amount { base, per_level: fields.number("per_level"), scale }, Basis::Absolute)
    }

    fn placement(&self) -> Placement {
        let default = if self.list == EffectList::OnEnd { Place::Here } else { Place::Source };
        Placement {
            at: self.place(self.fields.get("at")).unwrap_or(default),
            count: self.fields.whole("count"),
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
