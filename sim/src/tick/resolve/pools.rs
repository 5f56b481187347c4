//! What follows the costs and the damage of a commit, for pools: gains, then regeneration.

use super::block::Block;
use super::ledger::Entry;
use super::output::Resolved;
use crate::model::EffectKind;
use crate::rules::actor::Owner;
use crate::rules::formulas::Facts;
use crate::rules::modifiers::{at_most, positive};
use crate::tick::shared::event_set::EventSet;
use crate::tick::shared::log::Record;

impl Entry {
    /// Its `max` (0) or its `regen` (1).
    #[inline(always)]
    fn quantity(&self, block: &Block, nth: usize) -> f64 {
        let (view, row) = (block.view, block.row(self.offset));
        view.sheet(row).pools[usize::from(self.place)][nth].unwrap_or_else(|| {
            let def = &view.model.pools[self.id];
            let quantity = [def.max, def.regen][nth];
            Owner { actor: view.actor(row), salt: 0, attack: None }
                .value_or(quantity.formula, quantity.fixed)
        })
    }
}

pub fn close(block: &Block, out: &mut Resolved) {
    let (model, now, mut ledger) =
        (block.view.model, block.view.now, std::mem::take(&mut out.wounds.pools));
    for pending in &out.alterations {
        let EffectKind::Gain(pool, fixed) = model.effects[pending.what].kind else { continue };
        let Some(entry) = ledger.of(pending.offset).iter_mut().find(|it| it.id == pool) else {
            continue;
        };
        let wanted = out.amount(pending.source).unwrap_or(fixed);
        let amount = if wanted < 0.0 {
            0.0 - entry.take(-wanted)
        } else {
            let gained = at_most(wanted, positive(entry.quantity(block, 0) - entry.pool.amount));
            entry.pool.amount += gained;
            entry.has_gained = true;
            gained
        };
        if block.cx.logs(EventSet::GAIN) && amount != 0.0 {
            let parties = block.parties(pending.source, pending.offset, &out.parties);
            let (source, target, origin) =
                (parties.by.unit, block.id(pending.offset), parties.origin);
            out.wounds.records.push(Record::Gain { source, target, pool, amount, origin });
        }
    }
    ledger.entries.retain_mut(|entry| {
        let (delay, before) = (model.pools[entry.id].delay, entry.pool);
        if entry.has_lost && delay > 0 {
            entry.pool.resumes = now.next().after(delay);
        }
        if entry.pool.resumes <= now {
            entry.pool.amount += entry.quantity(block, 1) / f64::from(model.tick_rate);
        }
        entry.pool.amount = at_most(positive(entry.pool.amount), entry.quantity(block, 0));
        entry.has_lost | entry.has_gained | (entry.pool != before)
    });
    out.wounds.pools = ledger;
}
