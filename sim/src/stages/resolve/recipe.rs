//! Most hits of a tick repeat one another: the same attack, between units with the same sheets. Their
//! amounts are worked out once, as a recipe, and each hit is left with only its rolls.

use super::effects::{Dealing, arithmetic};
use super::{Blame, Contact, Deed, Harm, Resolved, Resolver};
use crate::rules::agent::SheetId;
use crate::rules::damage::Factors;
use crate::rules::dice::{Dice, Odds, Purpose};
use crate::rules::outcome::Outcome;
use crate::scenario::model::*;
use crate::stages::query::{Candidate, Strike};
use crate::stages::scan::fetch;

const SLOTS: usize = 1 << 10;
/// The most blows, and the most buffs, of a recipe.
const STEPS: usize = 2;
const NO_KEY: u128 = u128::MAX;

/// One thread's recipes of one tick. A new one takes the place of any that shares its slot.
pub struct Recipes {
    keys: Vec<u128>,
    /// Absent where such a hit must be worked out in full.
    recipes: Vec<Option<Recipe>>,
}

#[derive(Clone, Copy)]
struct Recipe {
    evasion: Odds,
    crit: Odds,
    /// Each with its amount without and with a crit.
    blows: [Option<(Roll, Harm, [f64; 2])>; STEPS],
    buffs: [Option<(Roll, BuffId)>; STEPS],
}

/// An effect's place in its list, and its chance.
type Roll = (u32, Odds);

impl Recipes {
    pub fn new() -> Self {
        Self { keys: vec![NO_KEY; SLOTS], recipes: vec![None; SLOTS] }
    }

    /// A sheet's id may stand for another sheet on the next tick.
    pub fn forget(&mut self) {
        self.keys.fill(NO_KEY);
    }
}

fn key_and_slot(attack: AttackId, source: SheetId, target: SheetId) -> (u128, usize) {
    let sheets = u64::from(source.0) << 32 | u64::from(target.0);
    let mixed = (sheets ^ u64::from(attack.0) << 16).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    (u128::from(attack.0) << 64 | u128::from(sheets), (mixed >> (64 - SLOTS.ilog2())) as usize)
}

impl Resolver<'_> {
    /// Gives each candidate its outcome, by a recipe where there is one.
    pub(super) fn candidates(&mut self, candidates: &[Candidate], book: &mut Recipes) {
        const LEAD: usize = 48;
        let (now, first_row, strikes) = (self.view.now, self.first_row, self.strikes);
        let identities = &self.view.units.identity[first_row..];
        let conditions = &self.view.units.condition[first_row..][..identities.len()];
        let (keys, recipes) = (&mut book.keys[..SLOTS], &mut book.recipes[..SLOTS]);
        for (nth, &candidate) in candidates.iter().enumerate() {
            if let Some(coming) = candidates.get(nth + LEAD) {
                fetch(strikes, coming.instance as usize);
                fetch(conditions, coming.offset.into());
                fetch(identities, coming.offset.into());
            }
            let (at, strike) =
                (usize::from(candidate.offset), &strikes[candidate.instance as usize]);
            if strike.has_fixed_amounts && !conditions[at].defends && candidate.is_plain() {
                let (key, slot) =
                    key_and_slot(strike.attack, strike.by.offense, conditions[at].sheet);
                if keys[slot] != key {
                    (keys[slot], recipes[slot]) = (key, self.recipe(strike, candidate.offset));
                }
                let dice = strike.dice.at(now, identities[at].id);
                if let Some(recipe) = &recipes[slot]
                    && (recipe.evasion == Odds::NEVER
                        || !dice.beats(Purpose::Evade, recipe.evasion))
                {
                    recipe.hit(candidate, dice, strike.lists_hits, self.out);
                    continue;
                }
            }
            self.candidate(candidate);
        }
    }

    #[inline(never)]
    fn recipe(&self, strike: &Strike, offset: u16) -> Option<Recipe> {
        let (model, row) = (self.view.model, self.first_row + usize::from(offset));
        let factors = Factors { part: self.view.hurtboxes(row)[0].multiplier, ..Factors::NONE };
        let dealing: Dealing = self.hit_dealing(strike, Blame::instance(0), offset, factors);
        let Dealing { offense, target, steals, .. } = dealing;
        let steals_raw = steals && model.rules.life_steal_from == LifeStealFrom::Raw;
        if steals_raw || !offense.conversions.is_empty() || !offense.added.is_empty() {
            return None;
        }
        let (mut blows, mut buffs) = ([None; STEPS], [None; STEPS]);
        for (nth, id) in (0..).zip(model.attacks[strike.attack].on_hit.ids()) {
            let effect = &model.effects[id];
            match effect.kind {
                _ if effect.to_self => return None,
                EffectKind::Damage { ref amount, damage_type, of } => {
                    let base = self.base(amount, of, &dealing);
                    let taken = [1.0, offense.crit_multiplier].map(|crit| {
                        let dealing = Dealing { factors: Factors { crit, ..factors }, ..dealing };
                        arithmetic(&model.rules, damage_type, base, of == Basis::Absolute, &dealing)
                            .2
                            .taken
                    });
                    let step =
                        ((nth, Odds::of(effect.chance)), Harm { damage_type, steals }, taken);
                    *blows.iter_mut().find(|step| step.is_none())? = Some(step);
                }
                EffectKind::Buff(buff) => {
                    *buffs.iter_mut().find(|step| step.is_none())? =
                        Some(((nth, Odds::of(effect.chance)), buff));
                }
                _ => return None,
            }
        }
        Some(Recipe {
            evasion: Odds::of(target.evasion),
            crit: Odds::of(offense.crit_chance),
            blows,
            buffs,
        })
    }
}

impl Recipe {
    #[inline(always)]
    fn hit(&self, candidate: Candidate, dice: Dice, is_listed: bool, out: &mut Resolved) {
        let (instance, offset) = (candidate.instance, candidate.offset);
        let (blame, crit) = (Blame::instance(instance), dice.beats(Purpose::Crit, self.crit));
        let mut damage = 0.0;
        for step in &self.blows {
            let Some(((nth, odds), what, amounts)) = step else { break };
            let amount = amounts[usize::from(crit)];
            if amount > 0.0 && (*odds == Odds::CERTAIN || dice.beats(Purpose::Effect(*nth), *odds))
            {
                out.blows.push(Deed { amount, blame, offset, what: *what });
                damage += amount;
            }
        }
        for step in &self.buffs {
            let &Some(((nth, odds), what)) = step else { break };
            // Written, then taken back: a branch on the roll would often be guessed wrong.
            let kept = out.buffs.len() + usize::from(dice.beats(Purpose::Effect(nth), odds));
            out.buffs.push(Deed { amount: 0.0, blame, offset, what });
            out.buffs.truncate(kept);
        }
        out.hits += 1;
        if is_listed {
            out.contacts.push(Contact {
                instance,
                offset,
                hurtbox: 0,
                outcome: Outcome::Hit,
                crit,
                damage,
            });
        }
    }
}
