//! The handle of a simulation: making, stepping and retuning it.

use crate::scenario::{FracasScenario, hand_over};
use crate::status::{Failure, FracasStatus, Outcome, c_string, guard, required};
use fracas_sim::host::Hits;
use fracas_sim::{Options, Simulation};
use std::collections::HashMap;
use std::ffi::{CString, c_char};

/// A scenario being played.
pub struct FracasSimulation {
    pub(crate) inner: Simulation,
    pub(crate) hits: Hits,
    pub(crate) texts: Texts,
    /// A panic may have left it half changed.
    is_broken: bool,
}

/// Each text that the caller has been given. None is ever dropped, so each pointer stays good.
#[derive(Default)]
pub struct Texts(HashMap<String, CString>);

impl Texts {
    pub fn keep(&mut self, text: &str) -> *const c_char {
        match self.0.get(text) {
            Some(kept) => kept.as_ptr(),
            None => self.0.entry(text.to_owned()).or_insert(c_string(text)).as_ptr(),
        }
    }
}

impl FracasSimulation {
    pub(crate) fn new(inner: Simulation) -> Self {
        Self { inner, hits: Hits::default(), texts: Texts::default(), is_broken: false }
    }

    fn check(&self) -> Outcome {
        match self.is_broken {
            true => {
                Err(Failure::new(FracasStatus::Panic, "an earlier fault broke this simulation"))
            }
            false => Ok(()),
        }
    }
}

pub fn change(
    handle: Option<&mut FracasSimulation>,
    work: impl FnOnce(&mut FracasSimulation) -> Outcome,
) -> FracasStatus {
    guard(|| {
        let handle = required(handle, "simulation")?;
        handle.check()?;
        handle.is_broken = true;
        let outcome = work(handle);
        handle.is_broken = false;
        outcome
    })
}

pub fn intact(handle: Option<&FracasSimulation>) -> Outcome<&Simulation> {
    let handle = required(handle, "simulation")?;
    handle.check().map(|()| &handle.inner)
}

/// `out` comes with its parameter's name.
pub fn read<T>(
    handle: Option<&FracasSimulation>,
    (out, name): (Option<&mut T>, &str),
    work: impl FnOnce(&Simulation) -> Outcome<T>,
) -> FracasStatus {
    guard(|| {
        let (simulation, out) = (intact(handle)?, required(out, name)?);
        *out = work(simulation)?;
        Ok(())
    })
}

/// Starts a simulation on so many threads, the caller's included.
#[unsafe(no_mangle)]
pub extern "C" fn fracas_simulation_new(
    scenario: Option<&FracasScenario>,
    threads: u32,
    created: Option<&mut *mut FracasSimulation>,
) -> FracasStatus {
    hand_over(created, || {
        let mut options = Options::default();
        options.threads = threads as usize;
        Ok(FracasSimulation::new(Simulation::new(&required(scenario, "scenario")?.0, options)?))
    })
}

/// Frees it, with all the text that it has given out.
#[unsafe(no_mangle)]
pub extern "C" fn fracas_simulation_free(
    simulation: Option<Box<FracasSimulation>>,
) -> FracasStatus {
    guard(|| required(simulation, "simulation").map(drop))
}

/// Plays one tick, which takes the commands given since the last.
#[unsafe(no_mangle)]
pub extern "C" fn fracas_step(simulation: Option<&mut FracasSimulation>) -> FracasStatus {
    change(simulation, |it| Ok(it.inner.step()?))
}

/// Goes on under a changed scenario, and keeps the state. It forgets the last tick's events, and
/// the indexes of kinds, factions and actions may change.
#[unsafe(no_mangle)]
pub extern "C" fn fracas_retune(
    simulation: Option<&mut FracasSimulation>,
    scenario: Option<&FracasScenario>,
) -> FracasStatus {
    change(simulation, |it| Ok(it.inner.retune(&required(scenario, "scenario")?.0)?))
}
