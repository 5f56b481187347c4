//! One draft, shared by any number of tabs. Each has its own undo, and may be behind the others.

use super::disk::Texts;
use super::draft::{Clash, Draft};
use super::edits::Subject;
use super::keeper::Unsaved;
use super::merge::{self, Conflict, Side, Unmerged};
use super::names::SECTIONS;
use super::problems;
use super::splice::dotted;
use fracas_sim::{Overrides, Scenario, tooling};
use serde_json::{Value, json};
use std::collections::{HashMap, VecDeque};
use std::sync::Arc;

/// A tab may be so many revisions behind, and still edit.
const REMEMBERED: usize = 500;

/// Some files' texts, before and after.
type Change = Vec<(String, Arc<str>, Arc<str>)>;

struct Version {
    revision: u64,
    texts: Texts,
    /// The tab whose edit made it.
    by: Option<String>,
}

#[derive(Default)]
struct History {
    earlier: Vec<Change>,
    later: Vec<Change>,
}

pub struct Desk {
    pub draft: Draft,
    /// The newest first.
    versions: VecDeque<Version>,
    histories: HashMap<String, History>,
    discarded: Unsaved,
    /// What is the same for all tabs.
    shown: Value,
}

impl Desk {
    pub fn new(draft: Draft) -> Self {
        let (versions, histories, discarded) = Default::default();
        let mut desk =
            Self { draft, versions, histories, discarded, shown: json!({ "names": {} }) };
        desk.publish(None);
        desk
    }

    pub fn revision(&self) -> u64 {
        self.versions[0].revision
    }

    pub fn state(&self, tab: &str) -> Value {
        let (mut state, history) = (self.shown.clone(), self.histories.get(tab));
        state["can_undo"] = history.is_some_and(|it| !it.earlier.is_empty()).into();
        state["can_redo"] = history.is_some_and(|it| !it.later.is_empty()).into();
        state
    }

    /// Makes the draft as it is now the next revision.
    fn publish(&mut self, by: Option<&str>) {
        let (draft, shown) = (&self.draft, &mut self.shown);
        let source = draft.source();
        let loaded = Scenario::load(&draft.root, &source, &Overrides::default());
        let definitions = tooling::definitions(&draft.root, &source, SECTIONS);
        let texts = source.into_read();
        let (errors, warnings) = match &loaded {
            Ok(scenario) => (&[][..], scenario.warnings()),
            Err(error) => (error.diagnostics(), &[][..]),
        };
        // With errors, the last known ones serve, or else those on disk.
        let on_disk = || {
            Scenario::load(&draft.root, &draft.source_with(Texts::new()), &Overrides::default())
                .ok()
        };
        let known =
            loaded.as_ref().ok().cloned().or_else(|| self.versions.is_empty().then(on_disk)?);
        if let Some(scenario) = known {
            shown["tick_rate"] = scenario.tick_rate().into();
            shown["names"] = json!(scenario.vocabulary());
        }
        let revision = self.versions.front().map_or(0, |last| last.revision + 1);
        let parts = [
            ("root", json!(draft.root)),
            ("revision", json!(revision)),
            ("unsaved", json!(draft.unsaved())),
            ("unkept", json!(draft.unkept)),
            ("unreadable", json!(draft.unreadable)),
            ("clashes", json!(draft.clashes)),
            ("can_restore", json!(!self.discarded.is_empty())),
            ("errors", json!(problems::list(errors, &texts))),
            ("warnings", json!(problems::list(warnings, &texts))),
        ];
        let sections = SECTIONS.into_iter().zip(definitions.map(|all| json!(all)));
        parts.into_iter().chain(sections).for_each(|(key, part)| shown[key] = part);
        self.versions.push_front(Version { revision, texts, by: by.map(str::to_owned) });
        self.versions.truncate(REMEMBERED);
    }

    pub fn follow_disk(&mut self) {
        if self.draft.follow_disk() {
            self.publish(None);
        }
    }

    /// Makes an edit on the revision that the tab saw, and carries it over to the newest.
    pub fn edit(
        &mut self,
        tab: &str,
        revision: u64,
        edit: impl FnOnce(&Subject) -> Result<Texts, String>,
    ) -> Result<(), String> {
        let age = self.versions.iter().position(|it| it.revision == revision);
        let age = age.ok_or("this tab was too far behind to make that edit; make it again")?;
        let old = &self.versions[age].texts;
        let new = edit(&Subject::new(&self.draft.root, old, &self.draft.source_with(old.clone())))?;
        let changed = new.into_iter().filter(|(path, text)| old[path] != *text);
        let change = changed.map(|(path, text)| (path.clone(), old[&path].clone(), text)).collect();
        // A tab that is faster than its answers means its last word.
        let is_own = self.versions.iter().take(age).all(|it| it.by.as_deref() == Some(tab));
        let made = self.carry(&change, is_own.then_some(Side::Mine), Some(tab))?;
        if !made.is_empty() {
            let history = self.histories.entry(tab.to_owned()).or_default();
            history.later.clear();
            history.earlier.push(made);
        }
        Ok(())
    }

    pub fn undo(&mut self, tab: &str) -> Result<(), String> {
        self.take_back(tab, "undo", |it| (&mut it.earlier, &mut it.later))
    }

    pub fn redo(&mut self, tab: &str) -> Result<(), String> {
        self.take_back(tab, "redo", |it| (&mut it.later, &mut it.earlier))
    }

    /// Reverses the last change of one stack, and puts what that did on the other.
    fn take_back(
        &mut self,
        tab: &str,
        verb: &str,
        stacks: fn(&mut History) -> (&mut Vec<Change>, &mut Vec<Change>),
    ) -> Result<(), String> {
        let last = self.histories.get_mut(tab).and_then(|it| stacks(it).0.pop());
        let last = last.ok_or_else(|| format!("this tab has nothing to {verb}"))?;
        let reverse = last.into_iter().map(|(path, before, after)| (path, after, before)).collect();
        let made = self.carry(&reverse, None, Some(tab))?;
        self.histories.entry(tab.to_owned()).and_modify(|it| stacks(it).1.push(made));
        Ok(())
    }

    /// Merges a change into the draft, and returns what it came to there.
    fn carry(
        &mut self,
        change: &Change,
        side: Option<Side>,
        by: Option<&str>,
    ) -> Result<Change, String> {
        let mut made = Change::new();
        for (path, before, after) in change {
            let now = self.draft.text(path)?;
            let merged = merge::texts(before, after, &now, &|_| side).map_err(|why| match why {
                Unmerged::Conflicts(all) => overtaken(&all[0]),
                Unmerged::Unreadable(cause) => format!("cannot change `{path}`: {cause}"),
            })?;
            made.extend((*now != merged).then(|| (path.clone(), now, merged.into())));
        }
        if !made.is_empty() {
            self.draft
                .set(made.iter().map(|(path, _, new)| (path.clone(), new.clone())).collect())?;
            self.publish(by);
        }
        Ok(made)
    }

    pub fn choose(&mut self, clash: Clash, side: Side) -> Result<(), String> {
        self.draft.choose(clash, side).map(|()| self.publish(None))
    }

    pub fn save(&mut self) -> Result<(), String> {
        let saved = self.draft.save();
        self.publish(None);
        saved
    }

    /// Drops every tab's unsaved edits, until one restores them.
    pub fn discard(&mut self, revision: u64) -> Result<(), String> {
        if revision != self.revision() {
            return Err(
                "nothing was discarded, as there are edits that this tab had not shown".into()
            );
        } else if !self.draft.unsaved().is_empty() {
            self.discarded = self.draft.replace(Unsaved::new());
            self.histories.clear();
            self.publish(None);
        }
        Ok(())
    }

    /// Brings the discarded edits back, or else forgets them.
    pub fn restore(&mut self, is_wanted: bool) -> Result<(), String> {
        if is_wanted && self.draft.unsaved().is_empty() {
            self.draft.replace(self.discarded.clone());
        } else if is_wanted {
            let files = self.discarded.clone().into_iter();
            self.carry(&files.map(|(path, it)| (path, it.base, it.text)).collect(), None, None)?;
        }
        self.discarded.clear();
        self.publish(None);
        Ok(())
    }
}

fn overtaken(Conflict { path, mine, theirs }: &Conflict) -> String {
    let [mine, theirs] = [mine, theirs].map(|value| value.as_deref().unwrap_or("nothing"));
    format!("`{}` has since been changed to {theirs}, and was not set to {mine}", dotted(path))
}
