//! Most hits of a tick repeat one another: the same attack, between units with the same sheets. Where
//! such a hit is at most one blow and one buff, its amounts are worked out once, as a recipe, and each
//! hit is left with only its rolls.

use super::effects::{Dealing, arithmetic};
use super::{Blame, Contact, Deed, Harm, Resolver};
use crate::base::prefetch::fetch;
use crate::model::*;
use crate::rules::agent::SheetId;
use crate::rules::damage::Factors;
use crate::rules::dice::{Dice, Odds, Purpose};
use crate::rules::formula::positive;
use crate::rules::outcome::Outcome;
use crate::tick::query::{Candidate, Strike};

const SLOTS: usize = 1 << 10;
/// So many candidates stay in the nearest cache from pass to pass. Short passes keep their values
/// in registers, where one long one would not.
const BATCH: usize = 64;
/// How many candidates ahead their rows are fetched.
const LEAD: usize = 2 * BATCH;
/// A key has 24 bits for each sheet.
const MOST_SHEETS: usize = (1 << 24) - 1;
const NO_KEY: u64 = u64::MAX;

/// One thread's recipes of one tick. A new one takes the place of any that shares its slot.
pub struct Recipes {
    slots: Box<Slots>,
    filled: Vec<u16>,
    hits: [Hit; BATCH],
}

/// A candidate that is a hit with a recipe.
#[derive(Clone, Copy)]
struct Hit {
    dice: Dice,
    slot: usize,
}

impl Hit {
    #[inline(always)]
    fn recipe(self, slots: &Slots) -> &Recipe {
        &slots[self.slot % SLOTS]
    }

    /// Whether it is a crit, and its damage.
    #[inline(always)]
    fn blow(self, slots: &Slots) -> (bool, f64) {
        let recipe = self.recipe(slots);
        let crit = self.dice.beats(Purpose::Crit, recipe.crit);
        (crit, recipe.amounts[usize::from(crit)])
    }
}

type Slots = [Recipe; SLOTS];

#[derive(Clone, Copy)]
#[repr(align(64))]
struct Recipe {
    key: u64,
    /// `CERTAIN` also where such a hit must be worked out in full.
    evasion: Odds,
    crit: Odds,
    /// Without and with a crit.
    amounts: [f64; 2],
    harm: Harm,
    buff: BuffId,
    /// The buff's place among the effects.
    buff_nth: u32,
    buff_odds: Odds,
}

impl Recipe {
    const NONE: Self = Self {
        key: NO_KEY,
        evasion: Odds::CERTAIN,
        crit: Odds::NEVER,
        amounts: [0.0; 2],
        harm: Harm { damage_type: DamageTypeId::TRUE, steals: false },
        buff: BuffId(0),
        buff_nth: 0,
        buff_odds: Odds::NEVER,
    };
}

impl Recipes {
    pub fn new() -> Self {
        let hits = [Hit { dice: Dice::new(0, 0), slot: 0 }; BATCH];
        Self { slots: Box::new([Recipe::NONE; SLOTS]), filled: Vec::new(), hits }
    }

    /// A sheet's id may stand for another sheet on the next tick.
    pub fn forget(&mut self) {
        self.filled.drain(..).for_each(|slot| self.slots[usize::from(slot)].key = NO_KEY);
    }
}

#[inline(always)]
fn key_and_slot(strike: &Strike, target: SheetId) -> (u64, usize) {
    let key = u64::from(strike.attack.0) << 48
        | u64::from(strike.by.offense.0) << 24
        | u64::from(target.0);
    (key, (key.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (64 - SLOTS.ilog2())) as usize)
}

#[inline(never)]
fn deal_blows(candidates: &[Candidate], hits: &[Hit], slots: &Slots, blows: &mut Vec<Deed<Harm>>) {
    let (first, mut least) = (blows.len(), u64::MAX);
    blows.extend(candidates.iter().zip(hits).map(|(candidate, hit)| {
        let (_, amount) = hit.blow(slots);
        least = least.min(amount.to_bits());
        let blame = Blame::instance(candidate.instance);
        Deed { amount, blame, offset: candidate.offset, what: hit.recipe(slots).harm }
    }));
    if least == 0 {
        blows.extract_if(first.., |blow| blow.amount == 0.0).for_each(drop);
    }
}

#[inline(never)]
fn deal_buffs(
    candidates: &[Candidate],
    hits: &[Hit],
    slots: &Slots,
    buffs: &mut Vec<Deed<BuffId>>,
) {
    let (mut lucky, mut count) = ([0u8; BATCH], 0);
    for (nth, hit) in hits.iter().enumerate() {
        let recipe = hit.recipe(slots);
        // Written whether or not it is kept: a branch on a roll would often be guessed wrong.
        lucky[count % BATCH] = nth as u8;
        count += usize::from(hit.dice.beats(Purpose::Effect(recipe.buff_nth), recipe.buff_odds));
    }
    buffs.extend(lucky[..count].iter().map(|&nth| {
        let Candidate { instance, offset, .. } = candidates[usize::from(nth)];
        let what = hits[usize::from(nth)].recipe(slots).buff;
        Deed { amount: 0.0, blame: Blame::instance(instance), offset, what }
    }));
}

impl Resolver<'_> {
    /// Gives each candidate its outcome, by a recipe where there is one.
    pub(super) fn candidates(&mut self, mut candidates: &[Candidate], book: &mut Recipes) {
        if self.view.sheets.capacity() > MOST_SHEETS {
            return candidates.iter().for_each(|&candidate| self.candidate(candidate));
        }
        let is_sparse = candidates.len() < self.cx.blocks.size() / 4;
        let mut unfetched = candidates;
        while let Some(&first) = candidates.first() {
            let due = (unfetched.len() + LEAD).saturating_sub(candidates.len());
            let coming = unfetched.split_off(..due.min(unfetched.len()));
            self.fetch(coming.unwrap_or_default(), is_sparse);
            let mut done = self.follow_recipes(candidates, book);
            if done == 0 && !self.learn_recipe(first, book) {
                self.candidate(first);
                done = 1;
            }
            candidates = &candidates[done..];
        }
    }

    /// The CPU fetches by itself the columns of targets that lie close together.
    #[inline(always)]
    fn fetch(&self, candidates: &[Candidate], are_sparse: bool) {
        for candidate in candidates {
            fetch(self.strikes, candidate.instance as usize);
            if are_sparse {
                let row = self.first_row + usize::from(candidate.offset);
                fetch(self.view.units.condition, row);
                fetch(self.view.units.identity, row);
            }
        }
    }

    /// Takes candidates from the front for as long as they are hits with a recipe; returns how many.
    #[inline(always)]
    fn follow_recipes(&mut self, candidates: &[Candidate], book: &mut Recipes) -> usize {
        let Recipes { slots, hits, .. } = book;
        let (count, some_are_listed) = self.find_recipes(candidates, slots, hits);
        if count == 0 {
            return 0;
        }
        let (candidates, hits) = (&candidates[..count], &hits[..count]);
        deal_blows(candidates, hits, slots, &mut self.out.blows);
        deal_buffs(candidates, hits, slots, &mut self.out.buffs);
        self.out.hits += count as u64;
        if !some_are_listed {
            return count;
        }
        for (&Candidate { instance, offset, .. }, hit) in candidates.iter().zip(hits) {
            if self.strikes[instance as usize].lists_hits {
                let (hurtbox, outcome, (crit, damage)) = (0, Outcome::Hit, hit.blow(slots));
                self.out.contacts.push(Contact {
                    instance,
                    offset,
                    hurtbox,
                    outcome,
                    crit,
                    damage,
                });
            }
        }
        count
    }

    /// Returns how many `hits` it has filled in, and whether commit needs any of them as a contact.
    #[inline(never)]
    fn find_recipes(
        &self,
        candidates: &[Candidate],
        slots: &Slots,
        hits: &mut [Hit; BATCH],
    ) -> (usize, bool) {
        let (now, strikes) = (self.view.now, self.strikes);
        let identities = &self.view.units.identity[self.first_row..];
        let conditions = &self.view.units.condition[self.first_row..][..identities.len()];
        let mut some_are_listed = false;
        for (done, (candidate, hit)) in candidates.iter().zip(hits).enumerate() {
            let offset = usize::from(candidate.offset);
            let (condition, strike) = (&conditions[offset], &strikes[candidate.instance as usize]);
            let (key, slot) = key_and_slot(strike, condition.sheet);
            let (recipe, dice) = (&slots[slot], strike.dice.at(now, identities[offset].id));
            if recipe.key != key
                || condition.defends
                || !candidate.is_plain()
                || (recipe.evasion != Odds::NEVER && dice.beats(Purpose::Evade, recipe.evasion))
            {
                return (done, some_are_listed);
            }
            *hit = Hit { dice, slot };
            some_are_listed |= strike.lists_hits;
        }
        (candidates.len().min(BATCH), some_are_listed)
    }

    /// Whether the book lacked the candidate's recipe, and now has it.
    fn learn_recipe(&self, candidate: Candidate, book: &mut Recipes) -> bool {
        let strike = &self.strikes[candidate.instance as usize];
        let target =
            self.view.units.condition[self.first_row + usize::from(candidate.offset)].sheet;
        let (key, slot) = key_and_slot(strike, target);
        let is_new = strike.has_fixed_amounts && book.slots[slot].key != key;
        if is_new {
            if book.slots[slot].key == NO_KEY {
                book.filled.push(slot as u16);
            }
            book.slots[slot] =
                Recipe { key, ..self.recipe(strike, candidate.offset).unwrap_or(Recipe::NONE) };
        }
        is_new
    }

    fn recipe(&self, strike: &Strike, offset: u16) -> Option<Recipe> {
        let (model, row) = (self.view.model, self.first_row + usize::from(offset));
        let factors = Factors { part: self.view.hurtboxes(row)[0].multiplier, ..Factors::NONE };
        let dealing: Dealing = self.hit_dealing(strike, Blame::instance(0), offset, factors);
        let Dealing { offense, target, steals, .. } = dealing;
        let steals_raw = steals && model.rules.life_steal_from == LifeStealFrom::Raw;
        if steals_raw || !offense.conversions.is_empty() || !offense.added.is_empty() {
            return None;
        }
        let (evasion, crit) = (Odds::of(target.evasion), Odds::of(offense.crit_chance));
        let (mut recipe, mut has_blow, mut has_buff) =
            (Recipe { evasion, crit, ..Recipe::NONE }, false, false);
        for (nth, id) in (0..).zip(model.attacks[strike.attack].on_hit.ids()) {
            let effect = &model.effects[id];
            match effect.kind {
                _ if effect.to_self => return None,
                EffectKind::Damage { ref amount, damage_type, of }
                    if !has_blow && effect.chance >= 1.0 =>
                {
                    let base = self.base(amount, of, &dealing);
                    recipe.amounts = [1.0, offense.crit_multiplier].map(|crit| {
                        let dealing = Dealing { factors: Factors { crit, ..factors }, ..dealing };
                        let (.., mitigated) = arithmetic(
                            &model.rules,
                            damage_type,
                            base,
                            of == Basis::Absolute,
                            &dealing,
                        );
                        positive(mitigated.taken)
                    });
                    (recipe.harm, has_blow) = (Harm { damage_type, steals }, true);
                }
                EffectKind::Buff(buff) if !has_buff => {
                    (recipe.buff, recipe.buff_nth, recipe.buff_odds) =
                        (buff, nth, Odds::of(effect.chance));
                    has_buff = true;
                }
                _ => return None,
            }
        }
        Some(recipe)
    }
}
