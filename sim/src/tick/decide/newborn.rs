//! What a unit has as it spawns: its own base values, its affixes, its buffs and its pools.

use crate::base::ids::Tick;
use crate::model::{ActionId, AttributeId, FactionId, Input, KindId, Stat, Variant, VariantId};
use crate::rules::agent::{Agent, SheetId};
use crate::rules::buff_values::{Application, BuffValues, settle};
use crate::rules::buffs::Buffs;
use crate::rules::dice::{Dice, Purpose};
use crate::rules::formulas::{Facts, seconds};
use crate::rules::offense::Attacker;
use crate::rules::plan::{Rules, TagClass};
use crate::rules::pools::Pool;
use crate::rules::sheet::Sheet;
use crate::rules::sheet_key::Individual;
use crate::rules::stacking::{LONG_LIST, Stacker, StackerBuffers};
use crate::rules::stats::Stats;
use crate::tick::shared::context::Context;
use crate::world::components::Identity;
use crate::world::sheets::Sheets;
use crate::world::units::ColumnsMut;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use std::collections::hash_map::Entry;

pub type OwnValues = SmallVec<[f64; 4]>;

/// The formulas of a unit that has no row yet.
struct Unborn<'a> {
    cx: &'a Context<'a>,
    dice: Dice,
    read: &'a dyn Fn(Input) -> f64,
}

impl Facts for Unborn<'_> {
    fn rules(&self) -> Rules<'_> {
        self.cx.rules()
    }

    fn read(&self, input: Input) -> f64 {
        if input == Input::Time { seconds(self.cx.model, self.cx.now) } else { (self.read)(input) }
    }

    fn dice(&self) -> Dice {
        self.dice
    }
}

/// It is whole, and its own source and target.
fn read_fresh(sheet: &Sheet, stats: Stats, input: Input) -> f64 {
    match input {
        Input::Unit(_, Stat::Health) => stats.max_health(),
        Input::Unit(_, stat) => stats.read(stat),
        Input::Level => {
            Attacker { stats, offense: sheet.offense(TagClass::UNTAGGED), blow: None }.level(None)
        }
        _ => 0.0,
    }
}

/// Those of a spawn entry. A name is the entry's value for an earlier attribute, or else the kind's.
pub fn listed_values(cx: &Context, kind: KindId, variant: &Variant, dice: Dice) -> OwnValues {
    let (def, mut all) = (&cx.model.units[kind], SmallVec::<[(AttributeId, f64); 8]>::new());
    let mut own = OwnValues::new();
    for &(attribute, value) in &variant.attributes {
        let read = |input| match input {
            Input::Unit(_, Stat::Attribute(id)) => {
                all.iter().find(|it| it.0 == id).map_or(def.attributes[id], |it| it.1)
            }
            Input::Unit(_, Stat::Is(tag)) => def.tags.contains(tag).into(),
            _ => 0.0,
        };
        let result = Unborn { cx, dice, read: &read }.value_or(value.formula, value.fixed);
        all.push((attribute, result));
        own.extend(value.formula.map(|_| result));
    }
    own
}

/// A bit for each.
fn draw_affixes(variant: &Variant, dice: Dice) -> u64 {
    let (count, mut drawn) = (variant.affixes.len() as u32, 0u64);
    for nth in 0..variant.draws {
        let place = dice.roll(Purpose::Affix(nth)) * f64::from(count - nth);
        let bit = (0..count).filter(|bit| drawn >> bit & 1 == 0).nth(place as usize);
        drawn |= bit.map_or(0, |bit| 1 << bit);
    }
    drawn
}

/// What new units that are alike have in common.
struct Template {
    bare: SheetId,
    buffs: Buffs,
    values: BuffValues,
    sheet: SheetId,
    idle: ActionId,
    /// No formula has a say in it.
    is_shared: bool,
}

#[derive(Default)]
pub struct Nursery(FxHashMap<(KindId, FactionId, VariantId, u64), Template>);

impl Nursery {
    /// Fills in a blank row, and returns the unit's idle action.
    pub fn equip(
        &mut self,
        (cx, sheets): (&Context, &mut Sheets),
        (identity, variant, values): (Identity, VariantId, OwnValues),
        dice: Dice,
        (units, row): (&mut ColumnsMut, usize),
    ) -> ActionId {
        let Identity { id, kind, faction } = identity;
        let affixes = draw_affixes(&cx.model.variants[variant], dice);
        let individual = Individual { variant, affixes, values, ..Individual::PLAIN };
        let mut make = || template(cx, sheets, identity, &individual, dice);
        let template = match self.0.entry((kind, faction, variant, affixes)) {
            Entry::Occupied(known) if known.get().is_shared => known.into_mut(),
            entry => entry.insert_entry(make()).into_mut(),
        };
        units.buffs[row].0.extend_from_slice(&template.buffs.0);
        units.buffs[row].0.iter_mut().for_each(|held| held.by.unit = id);
        if !template.is_shared {
            units.buff_values[row] = std::mem::take(&mut template.values);
        }
        units.condition[row].sheet = template.sheet;
        units.due[row] = template.buffs.due().into();
        let sheet = &sheets[template.sheet];
        let stats = Stats { rules: cx.rules(), sheet, own: &individual.values };
        units.health[row].0 = stats.max_health();
        for def in cx.model.units[kind].pools.iter().map(|&pool| &cx.model.pools[pool]) {
            let unborn = Unborn { cx, dice, read: &|input| read_fresh(sheet, stats, input) };
            let amount = def.start * unborn.value_or(def.max.formula, def.max.fixed);
            units.pools[row].0.push(Pool { amount, resumes: Tick(0) });
        }
        if variant != VariantId::PLAIN {
            units.individual[row] = Individual { bare: template.bare, ..individual };
        }
        template.idle
    }
}

fn template(
    cx: &Context,
    sheets: &mut Sheets,
    Identity { id, kind, faction }: Identity,
    individual: &Individual,
    dice: Dice,
) -> Template {
    let (def, bare) = (&cx.model.units[kind], sheets.intern(cx.rules(), individual.bare_key(kind)));
    let (mut buffs, mut values, mut buffers) = <(Buffs, BuffValues, StackerBuffers)>::default();
    let mut stacker = Stacker::new(cx.rules(), &mut buffs, &mut buffers);
    if def.buffs.len() > LONG_LIST {
        stacker = stacker.indexed();
    }
    let sheet = &sheets[bare];
    let stats = Stats { rules: cx.rules(), sheet, own: &individual.values };
    let unborn = Unborn { cx, dice, read: &|input| read_fresh(sheet, stats, input) };
    for &buff in def.buffs.iter().filter(|&&buff| !sheet.is_immune(buff)) {
        let application = Application::new(&cx.model.buffs[buff], 0.0, &unborn);
        let kept = cx.plan.buffs[buff].keeps_values.then_some((&mut values, &application));
        stacker.apply((buff, Agent::root(id, faction, bare)), cx.now, kept);
    }
    stacker.finish();
    let is_shared = values.0.is_empty();
    values.keep_those_of(cx.model, &buffs);
    let sheet =
        sheets.intern(cx.rules(), settle(cx.rules(), kind, &mut buffs, (individual, &values)));
    buffs.0.iter_mut().for_each(|held| held.by.offense = sheet);
    Template { bare, buffs, values, sheet, idle: sheets[sheet].swapped(def.idle), is_shared }
}
