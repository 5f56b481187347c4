//! Where a file of format 1 would meet a fault that one of format 2's rules mends.
//!
//! It judges by who spawns, what they can use and where they start, and keeps quiet when in doubt.

mod cast;
mod ground;
mod strikes;
mod survey;
mod walking;

use super::notes::LintNotes;
use crate::base::cold_sort;
use crate::load::document::TomlNode;
use crate::load::report::{Diagnostic, Lineage, Report};
use crate::model::{FriendlyHits, HomingRule, Model, Pulls, Steering, Targeting, WallRule, Word};
use survey::{Findings, Survey};

/// A place where a file would meet a fault of format 1.
pub struct OldFault {
    /// The key of `[rules]` that mends it.
    pub rule: &'static str,
    /// That rule's value in format 1.
    pub old_value: &'static str,
    /// What would go wrong, at its line.
    pub warning: Diagnostic,
}

type Search = fn(&Survey) -> Findings;

const RULES: [(&str, &[&str], &[Search]); 6] = [
    ("friendly_hits", FriendlyHits::WORDS, &[strikes::help_as_blows]),
    ("pulls", Pulls::WORDS, &[strikes::overshooting_pulls]),
    ("homing", HomingRule::WORDS, &[strikes::circling_shots]),
    ("walls", WallRule::WORDS, &[walking::wide_bodies, strikes::through_walls]),
    ("steering", Steering::WORDS, &[walking::clumsy_walkers]),
    ("targeting", Targeting::WORDS, &[walking::unfit_targets]),
];

/// A file that sets a rule has made its choice.
pub fn old_faults(
    model: &Model,
    notes: &LintNotes,
    root: &TomlNode,
    report: &Report,
) -> Vec<OldFault> {
    let survey = Survey::new(model, notes, root);
    let is_set = |rule| root.entry("rules").is_some_and(|rules| rules.entry(rule).is_some());
    let mut faults = Vec::new();
    for (rule, values, searches) in RULES.into_iter().filter(|(rule, ..)| !is_set(rule)) {
        let (report, old_value, new_value) =
            (report.trial(Lineage::default()), values[0], values[1]);
        let mut findings: Findings = searches.iter().flat_map(|search| search(&survey)).collect();
        cold_sort::by_key(&mut findings, |finding| finding.0);
        findings.dedup_by_key(|finding| finding.0);
        for (span, fault) in findings {
            let mend = format!("`format = 2` mends this, as does `rules.{rule} = \"{new_value}\"`");
            report.warn(span, format!("in format 1, {fault}; {mend}"));
        }
        let warnings = report.into_warnings().into_iter();
        faults.extend(warnings.map(|warning| OldFault { rule, old_value, warning }));
    }
    faults
}
