//! Plays a stage until all that was set off is done. `web/editor/api.d.ts` describes the answer.

use super::stage::Stage;
use crate::io::output::count;
use crate::timing::census::{effort, in_words};
use fracas_sim::explain::Picture;
use fracas_sim::{Activity, ContentKind, Counts, EventKind, Options, Simulation, UnitId};
use serde_json::{Value, json};
use std::collections::{BTreeMap, BTreeSet};

const MOST_TICKS: u32 = 3600;
const MOST_PICTURES: usize = 1200;
/// Bodies and instances over all pictures; and as many events.
const MOST_SHOWN: usize = 50_000;
/// A brain that has done nothing for so long is taken to be done.
const PATIENCE_SECONDS: u32 = 5;

/// What has begun and not ended, as events tell.
#[derive(Default)]
struct Lasting {
    buffs: BTreeSet<(UnitId, String)>,
    summons: BTreeSet<UnitId>,
}

impl Lasting {
    fn note(&mut self, event: &EventKind) {
        match *event {
            EventKind::Buff { target, buff, stacks: 0, .. } => {
                self.buffs.remove(&(target, buff.to_owned()));
            }
            EventKind::Buff { target, buff, .. } => {
                self.buffs.insert((target, buff.to_owned()));
            }
            EventKind::Spawn { target, source: Some(_), .. } => {
                self.summons.insert(target);
            }
            EventKind::Death { target, .. } => {
                self.buffs.retain(|(unit, _)| *unit != target);
                self.summons.remove(&target);
            }
            _ => {}
        }
    }

    fn is_empty(&self) -> bool {
        self.buffs.is_empty() && self.summons.is_empty()
    }
}

pub fn play(stage: &Stage) -> Result<Value, String> {
    let mut options = Options::default();
    (options.events, options.census) = (true, true);
    let mut simulation = Simulation::new(&stage.scenario, options).map_err(|it| it.to_string())?;
    let rate = stage.scenario.tick_rate();
    let rest = if stage.thinks { PATIENCE_SECONDS * rate } else { rate.div_ceil(4).max(2) };
    let (mut pictures, mut events, mut lasting) = (Vec::new(), Vec::new(), Lasting::default());
    let (mut drawn, mut busy_until) = (0, stage.last_order);
    let unfinished = loop {
        let tick = simulation.tick().0;
        let is_quiet = tick > busy_until.saturating_add(rest);
        if is_quiet && lasting.is_empty() {
            break None;
        } else if tick == MOST_TICKS || events.len() > MOST_SHOWN {
            let what = if is_quiet { "A buff or a summon lasts" } else { "It is still going" };
            break Some(format!(
                "{what} after {} ticks, where the preview ends.",
                count(tick.into())
            ));
        }
        let played = match pictures.len() < MOST_PICTURES && drawn < MOST_SHOWN {
            true => simulation.step_pictured(&[]).map(|picture| {
                drawn += picture.bodies.len() + picture.attacks.len();
                pictures.push(picture);
            }),
            false => simulation.step(),
        };
        if let Err(limit) = played {
            break Some(format!("The preview's limits stopped it: {limit}"));
        }
        let before = events.len();
        for event in simulation.events() {
            lasting.note(&event.kind);
            // The script only wounds allies.
            let is_staged = matches!(event.kind, EventKind::Damage { from: "script", .. });
            events.extend((!is_staged).then(|| json!(event)));
        }
        let is_astir = |state| !matches!(state, Activity::Idle | Activity::Dead);
        if events.len() > before
            || simulation.tick_counts().queries > 0
            || simulation.units().any(|unit| is_astir(unit.state))
            || is_in_first_idle(&pictures, stage, tick)
        {
            busy_until = busy_until.max(tick);
        }
    };
    let ticks = simulation.tick().0.min(busy_until.saturating_add(rate.div_ceil(4) + 1));
    pictures.truncate(ticks as usize);
    Ok(json!({
        "scenery": stage.scenario.scenery(),
        "ticks": ticks,
        "pictures": Vec::from_iter(pictures.iter().map(brief)),
        "events": events,
        "work": work(&simulation),
        "unfinished": unfinished,
    }))
}

/// An idle action may do things too, so the actor's frames must come round once.
fn is_in_first_idle(pictures: &[Picture], stage: &Stage, tick: u32) -> bool {
    let frame = pictures.get(tick as usize).and_then(|it| Some(it.bodies.first()?.frame));
    frame.is_some_and(|frame| frame > 0 && tick - frame.min(tick) <= stage.last_order + 1)
}

/// Of the conditions, the page shows only the buffs.
fn brief(Picture { bodies, attacks, impacts, conditions, .. }: &Picture) -> Value {
    let buffs = Vec::from_iter(conditions.iter().map(|it| &it.buffs));
    json!({ "bodies": bodies, "attacks": attacks, "impacts": impacts, "buffs": buffs })
}

/// By definition, without what the units cost for being there.
fn work(simulation: &Simulation) -> Vec<Value> {
    let mut sums: BTreeMap<_, Counts> = BTreeMap::new();
    for charge in simulation.census() {
        *sums.entry(charge.content).or_default() += &charge.counts;
    }
    sums.retain(|it, _| !matches!(it.kind, ContentKind::Unit | ContentKind::Script));
    let row = |(content, counts): (&fracas_sim::Content, &Counts)| {
        let (kind, name) = (content.kind.name(), &content.name);
        json!({ "kind": kind, "name": name, "counts": in_words(counts), "effort": effort(counts) })
    };
    sums.iter().filter(|(_, counts)| effort(counts) > 0).map(row).collect()
}
