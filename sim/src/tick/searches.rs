//! What `query` did, for the census: one entry for each run of instances with the same account.

use crate::rules::outcome::Outcome;
use crate::tick::probe::Touch;
use crate::watch::tally::{Account, Slot, Tally};
use crate::world::instance::Instance;

/// One lane's searches, in the order of their instances.
#[derive(Default)]
pub struct Searches(Vec<Run>);

struct Run {
    account: Account,
    first: u32,
    last: u32,
    queries: u64,
    tested: u64,
    candidates: u64,
    duplicate: u64,
    capped: u64,
}

impl Searches {
    /// `screened` are those of its `candidates` that may have been refused. It is left empty.
    #[inline]
    pub fn note(
        &mut self,
        (number, instance): (u32, &Instance),
        tested: u64,
        candidates: u64,
        screened: &mut Vec<Touch>,
    ) {
        let account = Account::of_instance(instance);
        if self.0.last().is_none_or(|run| run.account != account) {
            self.0.push(Run::new(account, number));
        }
        let Some(run) = self.0.last_mut() else { return };
        run.last = number;
        run.queries += 1;
        run.tested += tested;
        run.candidates += candidates;
        for touch in screened.iter() {
            run.duplicate += u64::from(touch.refused == Some(Outcome::Duplicate));
            run.capped += u64::from(touch.refused == Some(Outcome::Capped));
        }
        screened.clear();
    }

    /// Moves the counts to `tally`, and gives each instance its slot there.
    pub(super) fn settle(&mut self, tally: &mut Tally, instance_slots: &mut [Slot]) {
        for run in self.0.drain(..) {
            let slot = tally.slot(run.account);
            instance_slots[run.first as usize..=run.last as usize].fill(slot);
            let counts = tally.at(slot);
            counts.queries += run.queries;
            counts.tested += run.tested;
            counts.candidates += run.candidates;
            counts.duplicate += run.duplicate;
            counts.capped += run.capped;
        }
    }
}

impl Run {
    fn new(account: Account, first: u32) -> Self {
        let (queries, tested, candidates, duplicate, capped) = Default::default();
        Self { account, first, last: first, queries, tested, candidates, duplicate, capped }
    }
}
