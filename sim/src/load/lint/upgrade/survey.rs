//! What the searches for faults go by.

use super::cast::{self, Party};
use super::ground::Ground;
use crate::load::document::TomlNode;
use crate::load::lint::notes::LintNotes;
use crate::load::report::Span;
use crate::model::Model;

/// Where, and what goes wrong.
pub type Findings = Vec<(Span, String)>;

pub struct Survey<'a> {
    pub model: &'a Model,
    pub notes: &'a LintNotes,
    root: &'a TomlNode,
    pub cast: Vec<Party<'a>>,
    pub ground: Option<Ground<'a>>,
}

impl<'a> Survey<'a> {
    pub fn new(model: &'a Model, notes: &'a LintNotes, root: &'a TomlNode) -> Self {
        let ground = model.world.map.as_ref().map(Ground::new);
        Self { model, notes, root, cast: cast::gather(model), ground }
    }

    /// Of the key at this path, or of as much of the path as is written.
    pub fn span(&self, path: &[&str]) -> Span {
        path.iter().fold(self.root, |node, key| node.entry(key).unwrap_or(node)).key_span
    }

    pub fn enemies_of(&self, party: &Party) -> impl Iterator<Item = &Party<'_>> + Clone {
        let faction = party.faction;
        self.cast.iter().filter(move |other| other.is_enemy_of(faction))
    }
}
