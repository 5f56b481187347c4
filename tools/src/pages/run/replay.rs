//! Plays a timed run a second time, to picture it. The timed run thus pays nothing for its report.

use super::frame::Frame;
use super::sampling::{self, Sampler};
use crate::io::failure::Failure;
use crate::io::{interrupt, output};
use crate::timing::census::Cause;
use crate::timing::clock::Sample;
use fracas_sim::{Options, Simulation, UnitId};
use std::collections::BTreeSet;

/// All the worst ticks fit in the room for frames, at this share of it each.
const SHARES: usize = sampling::SLOWEST + sampling::BUSIEST + 1;
/// Explaining takes time: about so many are made in all, within these bounds for one frame.
const EXPLANATIONS: usize = 30_000;
const EXPLAINED_A_FRAME: [usize; 2] = [48, 400];
/// A rough size in a frame, only for guessing how many frames there will be.
const BYTES_A_UNIT: usize = 10;
const CAUSE_LINES: usize = 12;

/// How to play a run again.
pub struct Rerun<'a> {
    pub options: Options,
    pub start: &'a dyn Fn(Options) -> Result<Simulation, Failure>,
    /// Gives the coming tick its inputs.
    pub feed: &'a dyn Fn(&mut Simulation),
}

/// Plays so many ticks with a census. The frames are of `samples`, and take at most `room` bytes.
pub fn capture(
    rerun: &Rerun,
    ticks: u32,
    samples: &[Sample],
    worst: &BTreeSet<usize>,
    room: usize,
) -> Result<(Simulation, Vec<Frame>), Failure> {
    let mut options = rerun.options;
    (options.events, options.census) = (false, true);
    let mut simulation = (rerun.start)(options)?;
    let first = simulation.tick().0;
    let mut sampler = Sampler::new(samples, worst, room);
    let peak = samples.iter().map(|sample| sample.alive).max().unwrap_or(0) as usize;
    let [least, most] = EXPLAINED_A_FRAME;
    let explained = (EXPLANATIONS / sampler.expected(peak * BYTES_A_UNIT)).clamp(least, most);

    let progress = output::progress("report", ticks.into());
    let mut frames = Vec::new();
    let place = |tick| samples.binary_search_by_key(&tick, |sample| sample.tick).ok();
    for tick in first..first + ticks {
        interrupt::check()?;
        (rerun.feed)(&mut simulation);
        if let Some(nth) = place(tick).filter(|&nth| sampler.wants(nth)) {
            let units = to_explain(&simulation, &samples[nth], explained);
            let mut picture = simulation.step_pictured(&units)?;
            picture.explanations.retain(|unit| unit.state.is_some());
            let frame = Frame::new(&picture, &causes(&simulation), room / SHARES);
            sampler.keep(nth, frame.bytes());
            frames.push(frame);
        } else {
            simulation.step()?;
        }
        progress.inc(1);
    }
    let kept = sampler.finish();
    frames.retain(|frame| place(frame.tick).is_some_and(|nth| kept.contains(&nth)));
    Ok((simulation, frames))
}

/// Every unit of a small fight, those about to spawn included. Of a crowd, named units and every
/// so many ids, which stay the same from tick to tick until the crowd doubles.
fn to_explain(simulation: &Simulation, coming: &Sample, most: usize) -> Vec<UnitId> {
    let spawned = simulation.spawned() as u32;
    if simulation.alive().max(coming.alive) <= most as u64 {
        let living = simulation.units().map(|unit| unit.id);
        return living.chain((spawned..).take(most).map(UnitId)).collect();
    }
    let names = simulation.scenario().named_units().take(most / 2);
    let named = names.filter_map(|name| simulation.id_of(name));
    let every = (spawned as usize).div_ceil(most).next_power_of_two();
    named.chain((0..spawned).step_by(every).map(UnitId)).collect()
}

/// The last tick's tree of causes, as lines.
fn causes(simulation: &Simulation) -> Vec<String> {
    let mut lines = Cause::outline(&Cause::of_last_tick(simulation), 0);
    if lines.len() > CAUSE_LINES {
        let more = lines.split_off(CAUSE_LINES).len();
        lines.push(format!("and {more} more"));
    }
    lines
}
