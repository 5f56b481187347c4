//! One fresh process of each side, stepped in turn, so that both meet the same weather.

use crate::commands::gate::case::Case;
use crate::commands::gate::program::{Session, TickTime};
use crate::io::failure::Failure;
use fastrand::Rng;

/// The ticks that one side plays before the other catches up.
const BLOCK: u32 = 8;
/// A block's first ticks find the caches filled by the other side.
const COLD: u32 = 2;

/// The same ticks, as each side played them.
#[derive(Clone, Debug, Default)]
pub struct Pair {
    pub base: Vec<TickTime>,
    pub head: Vec<TickTime>,
    /// The ticks that were played with warm caches.
    pub warm: Vec<usize>,
}

impl Pair {
    /// Every order is drawn at random. That is what makes the sign of a pair a fair coin.
    pub fn play(case: &Case, ticks: u32, rng: &mut Rng) -> Result<Self, Failure> {
        let _core = (case.head.play.threads == 1).then(super::core::share);
        let head_first = rng.bool();
        let targets = if head_first { [&case.head, &case.base] } else { [&case.base, &case.head] };
        let mut sessions = [Session::open(targets[0])?, Session::open(targets[1])?];
        let (mut times, mut warm) = ([Vec::new(), Vec::new()], Vec::new());
        // Blocks start at other ticks in each pair, so that no tick is always cold.
        let (mut played, mut block) = (0, rng.u32(1..=BLOCK));
        while played < ticks {
            block = block.min(ticks - played);
            for side in if rng.bool() { [0, 1] } else { [1, 0] } {
                times[side].extend(sessions[side].step(block)?);
            }
            warm.extend((COLD..block).map(|offset| (played + offset) as usize));
            (played, block) = (played + block, BLOCK);
        }
        sessions.into_iter().try_for_each(Session::close)?;
        if head_first {
            times.reverse();
        }
        let [base, head] = times;
        Ok(Self { base, head, warm })
    }
}
