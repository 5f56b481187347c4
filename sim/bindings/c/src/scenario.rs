//! Loading scenarios.

use crate::pointers::FracasText;
use crate::status::{FracasStatus, Outcome, guard, required};
use fracas_sim::{Overrides, Scenario, Source};
use std::{fs, io};

/// A scenario that is loaded and checked.
pub struct FracasScenario(pub(crate) Scenario);

struct Disk;

impl Source for Disk {
    fn read(&self, path: &str) -> io::Result<Vec<u8>> {
        // A pipe or a device might never end.
        match fs::metadata(path)?.is_file() {
            true => fs::read(path),
            false => Err(io::Error::other("it is not a regular file")),
        }
    }
}

/// Gives the caller a new handle, or null where making it fails.
pub fn hand_over<T>(
    handle: Option<&mut *mut T>,
    make: impl FnOnce() -> Outcome<T>,
) -> FracasStatus {
    guard(|| {
        let handle = required(handle, "created")?;
        *handle = std::ptr::null_mut();
        *handle = Box::into_raw(Box::new(make()?));
        Ok(())
    })
}

/// Loads one text that includes nothing.
#[unsafe(no_mangle)]
pub extern "C" fn fracas_scenario_from_toml(
    text: FracasText,
    created: Option<&mut *mut FracasScenario>,
) -> FracasStatus {
    hand_over(created, || Ok(FracasScenario(Scenario::from_toml(text.get("text")?)?)))
}

/// Loads a file, and all that it includes.
#[unsafe(no_mangle)]
pub extern "C" fn fracas_scenario_load(
    path: FracasText,
    created: Option<&mut *mut FracasScenario>,
) -> FracasStatus {
    hand_over(created, || {
        Ok(FracasScenario(Scenario::load(path.get("path")?, &Disk, &Overrides::default())?))
    })
}

/// Makes a copy with one value changed, as by `units.ogre.radius=2`.
#[unsafe(no_mangle)]
pub extern "C" fn fracas_scenario_with(
    scenario: Option<&FracasScenario>,
    set: FracasText,
    created: Option<&mut *mut FracasScenario>,
) -> FracasStatus {
    hand_over(created, || {
        let mut overrides = Overrides::default();
        overrides.sets.push(set.get("set")?.to_owned());
        Ok(FracasScenario(required(scenario, "scenario")?.0.with(&overrides)?))
    })
}

/// Gives its ticks in a second.
#[unsafe(no_mangle)]
pub extern "C" fn fracas_scenario_tick_rate(
    scenario: Option<&FracasScenario>,
    rate: Option<&mut u32>,
) -> FracasStatus {
    guard(|| {
        *required(rate, "rate")? = required(scenario, "scenario")?.0.tick_rate();
        Ok(())
    })
}

/// Frees it. Simulations of it go on.
#[unsafe(no_mangle)]
pub extern "C" fn fracas_scenario_free(scenario: Option<Box<FracasScenario>>) -> FracasStatus {
    guard(|| required(scenario, "scenario").map(drop))
}
