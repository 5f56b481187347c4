//! How many threads are worth using.
//!
//! A thread that shares its core with another program comes late to its work, and the others wait for
//! it. So when one is late, fewer are used for a while, and for longer each time. No result depends on it.

use std::sync::Mutex;
use std::time::Duration;

/// Far longer than waking a thread takes, and shorter than a scheduler's time slice.
const LATE: Duration = Duration::from_micros(900);
/// In ticks.
const LONGEST_REST: u32 = 256;

#[derive(Default)]
pub struct Crew(Mutex<State>);

#[derive(Default)]
struct State {
    /// The calling thread included.
    at_hand: usize,
    /// The ticks until all are tried again, and how many that will be after the next delay.
    resting: u32,
    next_rest: u32,
}

impl Crew {
    fn state(&self) -> std::sync::MutexGuard<'_, State> {
        self.0.lock().unwrap_or_else(std::sync::PoisonError::into_inner)
    }

    pub fn at_hand(&self) -> usize {
        self.state().at_hand
    }

    pub fn begin_tick(&self, threads: usize) {
        let mut state = self.state();
        if state.resting > 0 {
            state.resting -= 1;
        } else {
            (state.at_hand, state.next_rest) = (threads, state.next_rest.saturating_sub(1));
        }
    }

    /// Called by each thread with how long it took to come to its work.
    pub fn joined_after(&self, delay: Duration) {
        if delay > LATE {
            let mut state = self.state();
            (state.at_hand, state.resting) = ((state.at_hand * 3 / 4).max(1), state.next_rest);
            state.next_rest = (2 * state.next_rest + 8).min(LONGEST_REST);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Of 2,000 ticks, how many begin with both threads, where the second is late on those given.
    fn ticks_with_both(is_late: impl Fn(u32) -> bool) -> usize {
        let crew = Crew::default();
        let play = |&tick: &u32| {
            crew.begin_tick(2);
            let has_both = crew.at_hand() == 2;
            crew.joined_after(if has_both && is_late(tick) { 4 * LATE } else { LATE / 10 });
            has_both
        };
        (0..2000).filter(play).count()
    }

    #[test]
    fn a_rare_delay_costs_no_later_tick_and_a_busy_core_is_seldom_tried() {
        assert_eq!(ticks_with_both(|tick| tick % 50 == 0), 2000);
        assert!((8..20).contains(&ticks_with_both(|_| true)));
        assert!(ticks_with_both(|tick| tick < 1000) > 700, "it comes back once the core is free");
    }
}
