//! Puts an excess in a reviewer's words: who, how much, and after which edit.

use super::budgets::Ceiling;
use super::rule::{Comparison, Excess};
use super::workload::{Quantity, Span};
use crate::commands::gate::report::{Finding, Verdict};
use crate::io::output::{amount, count};
use crate::timing::content::{keys_of, title};
use fracas_sim::Content;
use fracas_sim::tooling::{Edit, Edits, Places};

const MOST_EDITS: usize = 3;
/// A number that moved by less is a rebalance, and seldom the cause.
const SMALL_FACTOR: f64 = 1.25;

pub struct Review<'a> {
    pub comparison: &'a Comparison<'a>,
    pub places: &'a Places,
    /// Absent for a new scenario.
    pub edits: Option<Edits<'a>>,
}

/// An edit, and how far it is from the definition in question.
type Suspect<'a> = (&'a Edit, usize);

impl Review<'_> {
    /// The definitions that were edited come first, and then those that added most.
    pub fn findings(&self) -> Vec<Finding> {
        let ranked = |excess: Excess| {
            let culprit = excess.payer.clone().or_else(|| self.added_most(excess.span));
            let suspects = self.suspects(culprit.as_ref());
            let distance = suspects.first().map_or(usize::MAX, |suspect| suspect.1);
            let added = self.comparison.rise(&excess.payer, Span::MeanTick, Quantity::EFFORT);
            let finding = self.finding(&excess, culprit.as_ref(), &suspects);
            ((excess.payer.is_none(), distance), added.added(), finding)
        };
        let mut all = Vec::from_iter(self.comparison.excesses().into_iter().map(ranked));
        all.sort_by(|a, b| a.0.cmp(&b.0).then(b.1.total_cmp(&a.1)));
        all.into_iter().map(|(_, _, finding)| finding).collect()
    }

    fn added_most(&self, span: Span) -> Option<Content> {
        let added = |content: &Content| {
            self.comparison.rise(&Some(content.clone()), span, Quantity::EFFORT).added()
        };
        let risen = self.comparison.definitions().into_iter().filter(|it| added(it) > 0.0);
        risen.max_by(|a, b| added(a).total_cmp(&added(b))).cloned()
    }

    /// The large edits from which names lead to the definition; failing those, all edits.
    fn suspects(&self, culprit: Option<&Content>) -> Vec<Suspect<'_>> {
        let Some(edits) = &self.edits else { return Vec::new() };
        let distances = match culprit.map(keys_of).as_deref() {
            Some([section, name]) => edits.distances(section, name),
            _ => vec![None; edits.all.len()],
        };
        let distances = distances.into_iter().map(|distance| distance.unwrap_or(usize::MAX));
        let mut all = Vec::from_iter(edits.all.iter().zip(distances));
        let is_small = |edit: &Edit| edit.factor.is_some_and(|factor| factor < SMALL_FACTOR);
        let is_likely = |(edit, distance): &Suspect| *distance < usize::MAX && !is_small(edit);
        if all.iter().any(is_likely) {
            all.retain(is_likely);
        }
        all.sort_by_key(|(edit, distance)| (is_small(edit), *distance));
        all
    }

    fn finding(&self, excess: &Excess, culprit: Option<&Content>, suspects: &[Suspect]) -> Finding {
        let who = match (&excess.payer, excess.span) {
            (Some(content), _) => title(content, Some(self.places)),
            (None, Span::MeanTick) => "the whole fight".to_owned(),
            (None, Span::WorstTick) => "the worst tick".to_owned(),
        };
        let mut parts = vec![format!("{who}: {}", how_much(excess))];
        if let (None, Some(culprit)) = (&excess.payer, culprit.filter(|_| !suspects.is_empty())) {
            parts.push(format!("{} added most", title(culprit, Some(self.places))));
        }
        let own = excess.payer.as_ref().map(keys_of).unwrap_or_default();
        parts.extend(suspects.iter().take(MOST_EDITS).map(|(edit, _)| edit_in_words(edit, &own)));
        if let more @ 1.. = suspects.len().saturating_sub(MOST_EDITS) {
            parts.push(format!("and {} more", count(more as u64)));
        }
        if excess.verdict == Verdict::Pass && !excess.rise.is_clear {
            parts
                .push("the seeds' own spread could explain that, and more --seeds may tell".into());
        }
        let edited = suspects.first().map(|(edit, _)| (edit.file.clone(), edit.line));
        let capped = excess.budget.map(|budget| (budget.file.clone(), Some(budget.line)));
        let place = (edited.filter(|place| place.1.is_some()))
            .or_else(|| self.places.find(&keys_of(excess.payer.as_ref()?)))
            .or(capped);
        Finding::new(excess.verdict, parts.join("; ")).at(place).about(culprit.cloned())
    }
}

fn how_much(Excess { payer, span, quantity, rise, budget, .. }: &Excess) -> String {
    let name = quantity.name().replace('_', " ");
    let when = match (span, payer) {
        (Span::MeanTick, _) => " a tick",
        (Span::WorstTick, Some(_)) => " in its worst tick",
        (Span::WorstTick, None) => "",
    };
    let now = format!("{} {name}{when}", amount(rise.head));
    let risen = match (rise.base == 0.0, span) {
        (true, _) => format!("{now}, up from none"),
        (false, Span::MeanTick) => format!("{}× the {name}", times(rise.head / rise.base)),
        (false, Span::WorstTick) => format!("{}× the {name}{when}", times(rise.head / rise.base)),
    };
    let Some(budget) = budget else { return risen };
    let place = format!("{}:{}", budget.file, budget.line);
    match budget.ceiling {
        Ceiling::Amount(most) => format!("{now}, over its budget of {most} ({place})"),
        Ceiling::Percent(most) => format!("{risen}, over its budget of +{most}% ({place})"),
    }
}

fn times(ratio: f64) -> String {
    format!("{ratio:.*}", if ratio < 1.5 { 2 } else { 1 })
}

/// A key of the definition in question is named from there.
fn edit_in_words(edit: &Edit, own: &[&str]) -> String {
    let is_own = edit.keys.len() > own.len() && edit.keys.iter().zip(own).all(|(a, b)| a == b);
    let keys = edit.keys[if is_own { own.len() } else { 0 }..].join(".");
    match edit.line.filter(|_| !is_own || own.is_empty()) {
        Some(line) => format!("`{keys}` ({}:{line}) {}", edit.file, edit.words),
        None => format!("`{keys}` {}", edit.words),
    }
}
