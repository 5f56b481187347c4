//! The first passes over a batch of candidates: each gets its program, its rolls, its outcome and its
//! factor. A pass for a rule runs only where some candidate of the batch has that rule.

use super::block::Block;
use super::blows::BATCH;
use super::computed::{self, Columns, Scopes};
use super::output::BlowNotes;
use super::program::{Needs, Program, ProgramId, Programs};
use crate::base::prefetch::fetch;
use crate::model::{AttributeId, Delivery};
use crate::rules::agent::SheetId;
use crate::rules::damage::{Factors, falloff};
use crate::rules::dice::{Dice, Purpose};
use crate::rules::modifiers::{positive, power};
use crate::rules::outcome::Outcome;
use crate::rules::sheet::Quirks;
use crate::spatial::nearest_on_segment;
use crate::tick::query::{Strike, Strikes};
use crate::tick::sort::Candidate;
use crate::world::components::Condition;

/// A column for each thing that is known of a batch's candidates.
pub struct Judged {
    pub program: [ProgramId; BATCH],
    pub dice: [Dice; BATCH],
    /// The target's.
    pub sheet: [SheetId; BATCH],
    /// The product of its factors; 0 where it deals no blows.
    pub factor: [f64; BATCH],
    pub outcome: [Outcome; BATCH],
    pub crit: [bool; BATCH],
    /// The factor of its crit, where its program has [`Needs::OWN_CRITS`].
    pub own_crit: [f64; BATCH],
    pub notes: [BlowNotes; BATCH],
    pub needs: Needs,
    pub quirks: Quirks,
}

impl Default for Judged {
    fn default() -> Self {
        Self {
            program: [ProgramId::default(); BATCH],
            dice: [Dice::new(0, 0); BATCH],
            sheet: [SheetId(0); BATCH],
            factor: [0.0; BATCH],
            outcome: [Outcome::Hit; BATCH],
            crit: [false; BATCH],
            notes: [BlowNotes::default(); BATCH],
            own_crit: [1.0; BATCH],
            needs: Needs::NONE,
            quirks: Quirks::default(),
        }
    }
}

impl Judged {
    /// `coming` are the next batch's.
    pub fn judge<'a>(
        &mut self,
        block: &Block<'a>,
        (candidates, coming): (&[Candidate], &[Candidate]),
        programs: &mut Programs,
        (columns, scopes): (&mut Columns, &mut Scopes<'a>),
    ) {
        self.outcome = [Outcome::Hit; BATCH];
        let (mut quirks, mut is_unusual, mut done) = (Quirks::default(), false, 0);
        self.needs = Needs::NONE;
        loop {
            done = self.meet(block, candidates, done, programs, (&mut quirks, &mut is_unusual));
            let Some(candidate) = candidates.get(done) else { break };
            programs.compile(block.view, &block.strikes[candidate.strike]);
        }
        self.roll_crits(candidates.len(), programs, (block.strikes, coming));
        self.quirks = quirks;
        let rules = &block.view.model.rules;
        if self.needs.has(Needs::SCOPES)
            || quirks.has(Quirks::EVASION_VARIES | Quirks::PROTECTION_VARIES)
            || rules.armor_formula.or(rules.evasion_formula).is_some()
            || block.cx.explaining
        {
            computed::gather(block, (candidates, coming), self, scopes);
            columns.roll(block, self, scopes, programs);
        }
        if quirks.has(Quirks::EVADES) {
            self.evade(block, candidates.len());
        }
        if self.needs.has(Needs::HELP) {
            self.let_help_land(block, candidates);
        }
        if is_unusual || quirks.has(Quirks::SCALES) {
            self.defend(block, candidates, programs);
        }
        if self.needs.has(Needs::FADING) {
            self.fade(block, candidates, programs);
        }
        self.notes = [BlowNotes::default(); BATCH];
        if self.needs.has(Needs::STEALING) || quirks.has(Quirks::WATCHES) {
            self.take_notes(block, candidates.len(), programs);
        }
    }

    /// A guard lets damage through.
    #[inline(always)]
    pub fn deals_blows(&self, at: usize) -> bool {
        (self.outcome[at] == Outcome::Hit) | (self.outcome[at] == Outcome::Guarded)
    }

    /// Reads both parties of each from `first` on, up to one whose program is yet to be compiled.
    /// Gathers the targets' quirks, and whether any may defend itself or is touched in an unusual manner.
    #[inline(never)]
    fn meet(
        &mut self,
        block: &Block,
        candidates: &[Candidate],
        first: usize,
        programs: &Programs,
        (all_quirks, any_unusual): (&mut Quirks, &mut bool),
    ) -> usize {
        let (strikes, table) = (block.strikes, block.view.sheets.quirks());
        let (identities, conditions) = (block.identities(), block.conditions());
        let (mut needs, mut quirks, mut is_unusual, mut at) =
            (self.needs, all_quirks.0, *any_unusual, first);
        while at < candidates.len().min(BATCH) {
            let (strike, offset) =
                (&strikes[candidates[at].strike], usize::from(candidates[at].offset));
            let Some((program, own_needs)) = programs.find(strike) else { break };
            let target: &Condition = &conditions[offset];
            (self.program[at], self.sheet[at]) = (program, target.sheet);
            (needs, quirks) = (needs | own_needs, quirks | table[target.sheet.0 as usize].0);
            is_unusual |= target.defends | candidates[at].is_unusual();
            self.dice[at] = strike.dice.of(identities[offset].id);
            at += 1;
        }
        (self.needs, all_quirks.0, *any_unusual) = (needs, quirks, is_unusual);
        at
    }

    #[inline(never)]
    fn roll_crits(
        &mut self,
        count: usize,
        programs: &Programs,
        (strikes, coming): (Strikes, &[Candidate]),
    ) {
        let table = programs.table();
        for at in 0..count.min(BATCH) {
            // This pass reads no memory of its own, so it has time to ask for the next batch's.
            coming.get(at).inspect(|coming| fetch(strikes.0, coming.strike.0 as usize));
            let program = &table[self.program[at]];
            self.crit[at] = self.dice[at].beats(program.crit);
            self.factor[at] = program.crit_factors[usize::from(self.crit[at])];
        }
    }

    #[inline(never)]
    fn take_notes(&mut self, block: &Block, count: usize, programs: &Programs) {
        let (quirks, table) = (block.view.sheets.quirks(), programs.table());
        for at in 0..count.min(BATCH) {
            let steals = table[self.program[at]].needs.has(Needs::STEALING)
                & (self.outcome[at] == Outcome::Hit);
            self.notes[at] =
                BlowNotes::new(steals, quirks[self.sheet[at].0 as usize].has(Quirks::WATCHES));
        }
    }

    #[inline(never)]
    fn evade(&mut self, block: &Block, count: usize) {
        let (defenses, mut any) = (block.view.sheets.all_defenses(), false);
        for at in 0..count.min(BATCH) {
            let evades = self.dice[at].beats(defenses[self.sheet[at].0 as usize].evasion);
            self.outcome[at] = if evades { Outcome::Evaded } else { self.outcome[at] };
            self.factor[at] = std::hint::select_unpredictable(evades, 0.0, self.factor[at]);
            any |= evades;
        }
        self.needs = self.needs | if any { Needs::CONTACTS } else { Needs::NONE };
    }

    /// For a chance that is not the sheet's.
    #[inline(always)]
    pub fn roll_evasion(&mut self, at: usize, chance: f64) {
        if self.dice[at].passes(Purpose::Evade, chance) {
            (self.outcome[at], self.factor[at]) = (Outcome::Evaded, 0.0);
            self.needs = self.needs | Needs::CONTACTS;
        }
    }

    /// Help has no blows, so its factor does not matter.
    #[inline(never)]
    fn let_help_land(&mut self, block: &Block, candidates: &[Candidate]) {
        for (at, _) in candidates.iter().enumerate().filter(|(_, it)| block.is_help(**it)) {
            self.outcome[at] = Outcome::Hit;
        }
    }

    #[inline(never)]
    fn defend(&mut self, block: &Block, candidates: &[Candidate], programs: &Programs) {
        for (at, &candidate) in candidates.iter().enumerate() {
            let instance = || block.strikes[candidate.strike].instance(block.instances);
            let defends = block.conditions()[usize::from(candidate.offset)].defends;
            let defense = defends.then(|| {
                block.view.defense(instance(), block.row(candidate.offset), candidate.manner)
            });
            if let Some(outcome) =
                defense.flatten().or(candidate.is_outclashed.then_some(Outcome::Clashed))
            {
                (self.outcome[at], self.needs) = (outcome, self.needs | Needs::CONTACTS);
            } else if candidate.manner.hurtbox() == 0
                && block.view.sheets.defenses(self.sheet[at]).multiplier == 1.0
            {
                continue;
            }
            self.factor[at] =
                self.factors(block, candidate, at, &programs.table()[self.program[at]]).product();
        }
    }

    #[inline(never)]
    fn fade(&mut self, block: &Block, candidates: &[Candidate], programs: &Programs) {
        let (mut fading, mut count, table) = ([0u8; BATCH], 0, programs.table());
        for (at, candidate) in candidates.iter().take(BATCH).enumerate() {
            fetch(block.view.units.position, block.row(candidate.offset));
            fading[count % BATCH] = at as u8;
            count += usize::from(table[self.program[at]].needs.has(Needs::FADING));
        }
        for at in fading[..count].iter().map(|&at| usize::from(at) % BATCH) {
            self.factor[at] =
                self.factors(block, candidates[at], at, &table[self.program[at]]).product();
        }
    }

    /// All that multiplies the blows of the candidate at `at`.
    #[inline(always)]
    pub fn factors(
        &self,
        block: &Block,
        candidate: Candidate,
        at: usize,
        program: &Program,
    ) -> Factors {
        let (view, row, hurtbox) =
            (block.view, block.row(candidate.offset), candidate.manner.hurtbox());
        let crit = match program.needs.has(Needs::OWN_CRITS) {
            true => self.own_crit[at],
            false => program.crit_factors[usize::from(self.crit[at])],
        };
        let mut factors = Factors { crit, ..Factors::NONE };
        factors.part = match hurtbox {
            0 => view.sheets.defenses(self.sheet[at]).multiplier,
            _ => view.hurtboxes(row)[hurtbox].multiplier,
        };
        if program.needs.has(Needs::FADING) {
            let strike = &block.strikes[candidate.strike];
            let (attack, Strike { from, to, .. }) = (&view.model.attacks[strike.attack], *strike);
            let center = view.units.position[row].0;
            if let Delivery::Jumps { scale, .. } = attack.delivery {
                let age = view.now.since(strike.instance(block.instances).born);
                factors.repeat = if strike.is_held { 1.0 } else { power(scale, age) };
            } else {
                let distance = match attack.falloff_to_edge {
                    true => {
                        view.place(&view.hurtboxes(row)[hurtbox], row).distance_to_segment(from, to)
                    }
                    false if from == to => center.distance(from),
                    false => center.distance(nearest_on_segment(from, to, center)),
                };
                let radius = program.radius.unwrap_or_else(|| {
                    let size = view.size_and_life_steal(strike.instance(block.instances)).0;
                    attack.boxes[0].shape.form.radius().unwrap_or(0.0) * size
                });
                factors.falloff = falloff(attack.falloff, distance, radius);
            }
        }
        if self.outcome[at] == Outcome::Guarded {
            factors.guard = positive(1.0 - view.stats(row).get(AttributeId::GUARD_REDUCTION));
        } else if self.outcome[at] != Outcome::Hit {
            factors.guard = 0.0;
        }
        factors
    }
}
