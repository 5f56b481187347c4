//! Pictures the ticks of a run, as many as its time and the page's size allow.

use super::details::CauseLine;
use super::frame::Frame;
use super::rerun::Rerun;
use super::sampling::{self, Sampler};
use super::survey::Bar;
use crate::io::failure::Failure;
use crate::io::{interrupt, output};
use fracas_sim::explain::Picture;
use fracas_sim::{Simulation, UnitId};
use std::collections::BTreeSet;

/// All the worst ticks fit in the room for frames, at this share of it each.
const SHARES: usize = sampling::SLOWEST + sampling::HEAVIEST;
/// Explaining takes time: about so many units are explained in all, within these bounds for one frame.
const EXPLANATIONS: usize = 15_000;
const EXPLAINED_A_FRAME: [usize; 2] = [48, 400];
/// So does each attack near them: about so many in all, and at least so many in a frame.
const CONTACTS: usize = 50_000;
const CONTACTS_A_FRAME: usize = 500;
/// A rough size in a frame, only for guessing how many frames there will be.
const BYTES_A_UNIT: usize = 10;
/// The pictures may take this long, and as long again as the run.
const SPARE_NS: u64 = 1_100_000_000;

pub struct Plan<'a> {
    pub bars: &'a [Bar],
    /// Places among the bars.
    pub worst: &'a BTreeSet<usize>,
    pub named: &'a BTreeSet<UnitId>,
    /// The most bytes that the frames take.
    pub room: usize,
    pub run_ns: u64,
}

pub fn capture(rerun: &Rerun, plan: &Plan) -> Result<Vec<Frame>, Failure> {
    let Plan { bars, worst, named, room, run_ns } = *plan;
    let mut simulation = rerun.counted()?;
    let times = Vec::from_iter(bars.iter().map(|bar| bar.ns));
    let mut sampler = Sampler::new(&times, worst, room, SPARE_NS + run_ns);
    let peak = bars.iter().map(|bar| bar.alive).max().unwrap_or(0) as usize;
    let mut quota = Quota::new(sampler.expected(peak * BYTES_A_UNIT));

    let progress = output::progress("pictures", bars.len() as u64);
    let mut frames = Vec::new();
    for (nth, bar) in bars.iter().enumerate() {
        progress.inc(1);
        if !sampler.wants(nth) {
            continue;
        }
        (rerun.feed)(&mut simulation);
        while simulation.tick().0 < bar.tick {
            interrupt::check()?;
            simulation.step()?;
            (rerun.feed)(&mut simulation);
        }
        let mut units = sample(&simulation, bar, quota.units(bar));
        units.extend(named);
        let mut picture = simulation.step_pictured(&Vec::from_iter(units))?;
        picture.explanations.retain(|unit| unit.state.is_some());
        quota.learn(&picture, bar);
        let (ns, causes) = (usual_ns(&picture), CauseLine::of_last_tick(&simulation));
        let frame = Frame::new(picture, &causes, named, room / SHARES);
        sampler.keep(nth, frame.bytes(), ns);
        frames.push((nth, frame));
    }
    let kept = sampler.finish();
    Ok(frames.into_iter().filter(|(nth, _)| kept.contains(nth)).map(|(_, it)| it).collect())
}

/// About how long it takes to make and pack. By counts, so that a busy machine loses no frames.
fn usual_ns(picture: &Picture) -> u64 {
    let parts = [
        (1, 200_000),
        (picture.bodies.len(), 500),
        (picture.attacks.len(), 1000),
        (picture.impacts.len(), 1700),
        (picture.conditions.len(), 15_000),
        (picture.explanations.len(), 22_000),
        (reasons(picture), 8000),
    ];
    parts.iter().map(|&(count, ns)| count as u64 * ns).sum()
}

fn reasons(picture: &Picture) -> usize {
    picture.explanations.iter().map(|unit| unit.contacts.len() + unit.effects.len()).sum()
}

/// How many units a frame explains, beside the named ones.
struct Quota {
    units: usize,
    contacts: usize,
    /// The share of the live attacks that came near a unit, in the last frame that had any.
    near: f64,
}

impl Quota {
    fn new(frames: usize) -> Self {
        let [least, most] = EXPLAINED_A_FRAME;
        let contacts = (CONTACTS / frames).max(CONTACTS_A_FRAME);
        Self { units: (EXPLANATIONS / frames).clamp(least, most), contacts, near: 1.0 }
    }

    fn units(&self, coming: &Bar) -> usize {
        let hits = coming.hits as f64 / coming.alive.max(1) as f64;
        let each = (self.near * coming.queries as f64).max(hits).max(1.0);
        ((self.contacts as f64 / each) as usize).clamp(1, self.units)
    }

    fn learn(&mut self, picture: &Picture, bar: &Bar) {
        let pairs = picture.explanations.len() as u64 * bar.queries;
        if pairs > 0 {
            self.near = reasons(picture) as f64 / pairs as f64;
        }
    }
}

/// Every unit of a small fight, those about to spawn included. Of a crowd, every so many ids, which
/// stay the same from tick to tick until the crowd doubles.
fn sample(simulation: &Simulation, coming: &Bar, most: usize) -> BTreeSet<UnitId> {
    let spawned = simulation.spawned() as u32;
    if simulation.alive().max(coming.alive) <= most as u64 {
        let living = simulation.units().map(|unit| unit.id);
        return living.chain((spawned..).take(most).map(UnitId)).collect();
    }
    let every = (spawned as usize).div_ceil(most).next_power_of_two();
    (0..spawned).step_by(every).map(UnitId).collect()
}
