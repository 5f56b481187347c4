//! Giving a unit another sheet.

use super::context::Context;
use crate::rules::agent::SheetId;
use crate::rules::damage::health_after_max_change;
use crate::world::access::Recipients;
use crate::world::sheets::Sheets;

/// The unit's `max_health` with that sheet.
#[inline(always)]
pub fn max_health(
    cx: &Context,
    sheets: &Sheets,
    units: &Recipients,
    row: usize,
    sheet: SheetId,
) -> f64 {
    let own = || units.stats(row, cx.rules(), &sheets[sheet]).max_health();
    sheets.defenses(sheet).max_health.unwrap_or_else(own)
}

/// Gives it the health that goes with the sheet, too.
#[inline(always)]
pub fn change_sheet(
    cx: &Context,
    sheets: &Sheets,
    units: &mut Recipients,
    row: usize,
    sheet: SheetId,
) {
    let old = max_health(cx, sheets, units, row, units.condition(row).sheet);
    let new = max_health(cx, sheets, units, row, sheet);
    if new != old {
        let (rule, health) = (cx.model.rules.health_on_max_change, &mut units.health[row].0);
        *health = health_after_max_change(rule, *health, old, new);
    }
    units.set_sheet(row, sheets, sheet);
}
