//! Why each request for an action won, lost or was refused.

use super::report::Request;
use super::scene::{Explanations, Scene};
use super::words::{self, figure, list};
use crate::model::{ActionId, CancelOn, Window};
use crate::rules::choice::{Admission, Refusal};
use crate::rules::formulas::Facts;

impl Scene<'_> {
    pub fn explain_requests(&self, found: &mut Explanations) {
        let by_unit =
            self.tick.acted.iter().flat_map(|acted| acted.verdicts.chunk_by(|a, b| a.0 == b.0));
        for verdicts in by_unit {
            let id = verdicts[0].0;
            let (Some(explanation), Some(row)) = (found.get_mut(&id), self.view.units.rows.of(id))
            else {
                continue;
            };
            let admitted = verdicts.iter().filter_map(|verdict| verdict.2.ok());
            let winner = admitted.max_by_key(Admission::rank);
            for &(_, asked, verdict) in verdicts {
                let played = self.view.sheet(row).swapped(asked.action);
                let (result, mut reason) = match (verdict, winner) {
                    (Err(refusal), _) => ("refused", self.refusal(refusal, played, row)),
                    (Ok(own), Some(winner)) if own != winner => ("lost", self.loss(own, winner)),
                    (Ok(own), _) => ("started", self.admission(own)),
                };
                if played != asked.action {
                    reason = format!("swapped for `{}`; {reason}", self.action_name(played));
                }
                let action = self.action_name(asked.action).to_owned();
                let request = Request { action, forced: asked.forced, result, reason };
                // The script and a command may ask for the same.
                if !explanation.requests.contains(&request) {
                    explanation.requests.push(request);
                }
            }
        }
    }

    fn action_name(&self, action: ActionId) -> &str {
        &self.view.model.actions[action].name
    }

    fn admission(&self, Admission { forced, priority, start, through, .. }: Admission) -> String {
        let way = match through {
            _ if forced => "forced".to_owned(),
            Some(tag) => format!("through the cancel tag `{}`", self.view.model.cancel_tags[tag]),
            None => "from the idle action".to_owned(),
        };
        format!("{way}, with priority {priority}, at frame {start}")
    }

    fn loss(&self, own: Admission, winner: Admission) -> String {
        let why = if winner.forced && !own.forced {
            "was forced".to_owned()
        } else if winner.priority == own.priority {
            format!("has the same priority, {}, and its name sorts first", own.priority)
        } else {
            format!("has priority {} against its {}", winner.priority, own.priority)
        };
        format!("`{}` {why}", self.action_name(winner.action))
    }

    pub(super) fn refusal(&self, refusal: Refusal, action: ActionId, row: usize) -> String {
        let model = self.view.model;
        match refusal {
            Refusal::Stunned => "the unit is stunned".to_owned(),
            Refusal::KnockedUp => "the unit is knocked up".to_owned(),
            Refusal::ForbiddenBy(status) => {
                let category = model.actions[action].category.map(|id| &model.categories[id]);
                let status = &model.statuses[status].name;
                format!("the status `{status}` forbids the category `{}`", list(category))
            }
            Refusal::CoolingUntil(tick) => format!("it is on cooldown, and ready on tick {tick}"),
            Refusal::Unmet => {
                let owner = self.view.actor(row).starting(action);
                list(
                    model.actions[action]
                        .when
                        .map(|when| words::unmet(self.cx.rules(), &owner.reading(when))),
                )
            }
            Refusal::Lacks { pool, has, cost } => {
                let formula = model.actions[action].costs.iter().find(|it| it.pool == pool);
                let reading = formula.and_then(|it| it.amount.formula).map(|formula| {
                    let reading = self.view.actor(row).starting(action).reading(formula);
                    format!(" ({})", words::reading(self.cx.rules(), &reading))
                });
                let (name, more) = (
                    model.pool_name(pool),
                    if pool.is_none() { ", and must have more" } else { "" },
                );
                format!(
                    "it costs {} {name}{}; the unit has {}{more}",
                    figure(cost),
                    list(reading),
                    figure(has)
                )
            }
            Refusal::Busy(current) => self.busy(current, action, row),
        }
    }

    fn busy(&self, current: ActionId, action: ActionId, row: usize) -> String {
        let (model, playing) = (self.view.model, self.view.units.playing[row]);
        let mut text = format!("the unit is in `{}`", self.action_name(current));
        // Where another request won, the frame is gone.
        if playing.action == current {
            text += &format!(" at frame {}", playing.frame(model, self.view.now));
        }
        let ways = model.actions[action].cancels.iter().map(|cancel| {
            let windows = model.actions[current].windows.iter();
            let spans = list(windows.filter(|w| w.cancel.contains(&cancel.tag)).map(span));
            let when = if spans.is_empty() { "no window of that action" } else { &spans };
            format!("`{}` (opened by {when})", model.cancel_tags[cancel.tag])
        });
        match list(ways) {
            ways if ways.is_empty() => format!("{text}, and the requested action has no `cancels`"),
            ways => format!("{text}, and none of these tags is open: {ways}"),
        }
    }
}

fn span(window: &Window) -> String {
    let condition = match window.cancel_on {
        CancelOn::Always => "",
        CancelOn::Hit => " after a hit",
        CancelOn::Guarded => " after being guarded",
        CancelOn::HitTaken => " after taking a hit",
    };
    format!("frames {} to {}{condition}", window.first, window.last)
}
