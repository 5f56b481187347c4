//! Where two states part.

use super::codec::{Encoder, Stored};
use super::fields::{Fields, host_fields, other_fields, put_unit, unit_fields};
use super::plain::plain;
use crate::base::ids::UnitId;
use crate::model::Model;
use crate::world::World;
use crate::world::units::Columns;
use serde::Serialize;
use std::fmt::{self, Debug};

/// The first place at which two states differ: the tick, then units by id, then the rest.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Difference {
    /// Absent where the field belongs to no unit.
    pub unit: Option<UnitId>,
    /// Such as `health`, `position`, `buffs` or `instances`.
    pub field: &'static str,
    /// Each side's value, for people to read. A long one is cut down to where they part.
    pub values: [String; 2],
}

impl fmt::Display for Difference {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(unit) = self.unit {
            write!(f, "unit {unit}, ")?;
        }
        write!(f, "field `{}`: {} against {}", self.field, self.values[0], self.values[1])
    }
}

/// Writes fields, and notes where each ends. It spells out only the one that is `wanted`.
struct Listing<'a> {
    out: Encoder<'a>,
    ends: Vec<(&'static str, usize)>,
    wanted: Option<&'static str>,
    text: String,
}

impl Fields for Listing<'_> {
    fn field(&mut self, name: &'static str, value: &(impl Stored + Debug)) {
        value.put(&mut self.out);
        self.ends.push((name, self.out.bytes.len()));
        if self.wanted == Some(name) {
            self.text = format!("{value:?}");
        }
    }
}

/// It finds one exactly where the hashed bytes differ.
pub fn difference(model: &Model, one: &World, other: &World) -> Option<Difference> {
    let worlds = [one, other];
    let names = worlds.map(|world| world.sheets.digests());
    let guards = worlds.map(|world| Columns::lock(&world.units));
    let columns = guards.each_ref().map(|guard| guard.columns());
    let clock = compare(None, &names, |side, out| out.field("tick", &worlds[side].tick.0));
    let mut records = names.each_ref().map(|names| encoder(names));
    let in_unit = |id: UnitId| {
        let rows = columns.map(|columns| columns.rows.of(id));
        let [Some(left), Some(right)] = rows else {
            let alive = |side: usize, out: &mut Listing| {
                out.field("alive", &rows[side].is_some());
            };
            return compare(Some(id), &names, alive);
        };
        for (side, row) in [left, right].into_iter().enumerate() {
            records[side].bytes.clear();
            put_unit(&columns[side], row, &mut records[side]);
        }
        let fields = |side: usize, out: &mut Listing| {
            unit_fields(&columns[side], [left, right][side], out);
        };
        (records[0].bytes != records[1].bytes).then(|| compare(Some(id), &names, fields))?
    };
    let spawned = worlds.map(|world| world.units.spawned() as u32);
    let others = |side: usize, out: &mut Listing| {
        out.field("spawned", &spawned[side]);
        out.field("graves", &worlds[side].graves.iter().cloned().collect::<Vec<_>>());
        other_fields(worlds[side], out);
        host_fields(&worlds[side].host, out);
    };
    clock
        .or_else(|| (0..spawned[0].max(spawned[1])).map(UnitId).find_map(in_unit))
        .or_else(|| compare(None, &names, others))
        .map(|found| Difference {
            values: excerpts(found.values.each_ref().map(|it| plain(it, model))),
            ..found
        })
}

fn encoder(sheet_names: &[u64]) -> Encoder<'_> {
    Encoder { bytes: Vec::new(), sheet_names }
}

/// `fields` lists the same fields for side 0 and for side 1.
fn compare(
    unit: Option<UnitId>,
    sheet_names: &[Vec<u64>; 2],
    fields: impl Fn(usize, &mut Listing),
) -> Option<Difference> {
    let list = |wanted| {
        [0, 1].map(|side| {
            let out = encoder(&sheet_names[side]);
            let mut listing = Listing { out, ends: Vec::new(), wanted, text: String::new() };
            fields(side, &mut listing);
            listing
        })
    };
    let [left, right] = list(None);
    let mut ends = left.ends.iter().zip(&right.ends);
    let (&(field, _), _) = ends.find(|(a, b)| left.out.bytes[..a.1] != right.out.bytes[..b.1])?;
    Some(Difference { unit, field, values: list(Some(field)).map(|side| side.text) })
}

fn excerpts(texts: [String; 2]) -> [String; 2] {
    const MARGIN: usize = 80;
    let shared = texts[0].chars().zip(texts[1].chars()).take_while(|(a, b)| a == b).count();
    let skipped = shared.saturating_sub(MARGIN);
    texts.map(|text| {
        let mut rest = text.chars().skip(skipped);
        let middle: String = rest.by_ref().take(2 * MARGIN).collect();
        let dots = |cut: bool| if cut { "..." } else { "" };
        format!("{}{middle}{}", dots(skipped > 0), dots(rest.next().is_some()))
    })
}
