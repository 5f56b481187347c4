//! What the checks need to know beside the model.

use crate::load::report::Span;
use crate::model::{AttackId, AttributeId, BuffId, EffectId, SpawnId, Table, TriggerId};

/// The spans say where the model's parts are written. A definition that nothing uses has none.
pub struct LintNotes {
    pub consequences: Table<EffectId, Consequence>,
    pub effects: Table<EffectId, Span>,
    pub bounds: Span,
    pub spawns: Table<SpawnId, Span>,
    /// Those that the file declares, used or not.
    pub attributes: Table<AttributeId, Option<Span>>,
    pub attacks: Table<AttackId, Option<Span>>,
    pub buffs: Table<BuffId, Option<Span>>,
    pub triggers: Table<TriggerId, Option<Span>>,
}

/// What an effect sets off, which may lead back to it.
#[derive(Clone, Copy)]
pub enum Consequence {
    None,
    Attack(AttackId),
    Buff(BuffId),
    /// The triggers that answer a blow or a death.
    Damage,
    /// The triggers that answer full energy.
    Energy,
}
