//! Attributes that are declared, and that make no difference.

use super::notes::LintNotes;
use crate::load::report::{Report, quoted};
use crate::model::{AttributeId, Model, Route, Table};

pub fn check(model: &Model, notes: &LintNotes, report: &Report) {
    let mut is_read: Table<AttributeId, _> = model.attributes.iter().map(|_| false).collect();
    let scaling = model.effects.values().iter().flat_map(|effect| match effect.route() {
        Route::Damage { amount, .. } | Route::Heal { amount, .. } => &amount.scale[..],
        _ => &[],
    });
    let in_formulas = model.formulas.values().iter().flat_map(|formula| formula.attributes());
    scaling.map(|scale| scale.0).chain(in_formulas).for_each(|id| is_read[id] = true);
    for (id, attribute) in model.attributes.iter().filter(|(id, _)| !is_read[*id]) {
        if let Some(span) = notes.attributes[id].filter(|span| span.in_root_file()) {
            let name = quoted(&attribute.name);
            let message = format!(
                "nothing reads the attribute {name}, so it changes nothing; name it in a formula, \
                 such as an action's `rate`, or in an effect's `scale`"
            );
            report.unused(span, message);
        }
    }
}
