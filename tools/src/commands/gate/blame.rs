//! Names the definitions behind a `more work` verdict, where a program can tell.

use super::case::Target;
use super::program::Session;
use super::report::{Finding, ScenarioReport, Verdict};
use crate::io::failure::{Exit, Failure};
use crate::io::loading::Location;
use crate::io::output::{count, percent};
use crate::timing::content::{keys_of, title};
use fracas_sim::{Content, Overrides};
use percent_encoding::percent_decode_str;
use std::cmp::Reverse;
use std::collections::BTreeMap;

const MOST_NAMED: usize = 3;

type Shares = BTreeMap<Content, u64>;

/// Adds a finding for each of the definitions that have most of the count that rose most.
pub fn name_definitions(
    base: Option<&Target>,
    head: &Target,
    report: &mut ScenarioReport,
) -> Result<(), Failure> {
    let has_more_work = report.findings.iter().any(|it| it.verdict == Verdict::MoreWork);
    let most = report.work.iter().max_by(|a, b| a.percent().total_cmp(&b.percent()));
    let Some(risen) = most.filter(|_| has_more_work).cloned() else { return Ok(()) };
    let Some(now) = shares(head, &risen.name, report.ticks)? else { return Ok(()) };
    let before = base.map(|base| shares(base, &risen.name, report.ticks)).transpose()?.flatten();
    let old = |content| before.as_ref().and_then(|it| it.get(content)).copied().unwrap_or(0);
    let mut added = Vec::from_iter(now.iter().filter(|(content, total)| **total > old(*content)));
    added.sort_by_key(|(content, total)| Reverse(**total - old(*content)));

    let file = Location::find(&head.scenario).ok().filter(|it| matches!(it, Location::File(_)));
    let places = file.and_then(|file| file.load(&Overrides::default()).ok()).map(|it| it.places());
    for (content, &total) in added.into_iter().take(MOST_NAMED) {
        let (who, name) = (title(content, places.as_ref()), &risen.name);
        let message = match before {
            Some(_) => format!("{who}: {name} {} -> {}", count(old(content)), count(total)),
            None => {
                format!("{who}: {} of the head's {name}", percent(total as f64 / risen.head as f64))
            }
        };
        let place = places.as_ref().and_then(|places| places.find(&keys_of(content)));
        report.add(Finding::new(Verdict::MoreWork, message).at(place).about(Some(content.clone())));
    }
    Ok(())
}

/// Plays the scenario again, since a census would slow the runs that are timed. Absent for a program
/// that takes none.
fn shares(target: &Target, count: &str, ticks: u32) -> Result<Option<Shares>, Failure> {
    let mut target = target.clone();
    target.play.census = Some(count.to_owned());
    let state = Session::open(&target).and_then(|mut session| {
        (0..ticks).try_for_each(|_| session.step(1).map(drop))?;
        let state = session.state()?;
        session.close().map(|()| state)
    });
    let state = match state {
        Err(failure) if failure.exit == Exit::BadInput => return Ok(None),
        other => other?,
    };
    let share = |(word, total): (String, u64)| {
        let (kind, name) = word.strip_prefix(count)?.strip_prefix('/')?.split_once('/')?;
        let name = percent_decode_str(name).decode_utf8_lossy();
        let content = serde_json::from_value(serde_json::json!({ "kind": kind, "name": name }));
        Some((content.ok()?, total))
    };
    Ok(Some(Shares::from_iter(state.counts.into_iter().filter_map(share)))
        .filter(|it| !it.is_empty()))
}
