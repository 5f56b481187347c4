//! How sheets' keys are stored, and what sets one unit apart from another: its base values, its pools
//! and its buffs' values.

use super::codec::{
    Decoder, Encoder, Flaw, Known, Stored, UNKNOWN_FIELD, put_fields, require, stored, stored_as,
    take_fields,
};
use crate::model::{Id, KindId, Model, Set, StatusId, VariantId};
use crate::rules::agent::SheetId;
use crate::rules::buff_values::{BuffValues, Values};
use crate::rules::modifiers::HUGE;
use crate::rules::outfit::Outfit;
use crate::rules::pools::{Pool, Pools};
use crate::rules::sheet_key::{Details, Individual, SheetKey, personal};
use smallvec::SmallVec;

fn is_bounded(value: f64) -> bool {
    value.abs() <= HUGE
}

fn require_drawable(model: &Model, variant: VariantId, affixes: u64) -> Result<(), Flaw> {
    let listed = model.variants[variant].affixes.len() as u32;
    require(affixes.checked_shr(listed).unwrap_or(0) == 0, "an affix that is not listed")
}

stored_as!(VariantId as u32, |variant| variant.0, |number, known| {
    if let Some(translation) = known.translation {
        return translation.find(&translation.variants, VariantId(number));
    }
    let is_known = VariantId(number).index() < known.model.variants.len();
    require(is_known, "an index past the scenario's variants").map(|()| VariantId(number))
});
stored_as!(Set<StatusId> as u64, |set| set.0, |bits, known| {
    let set = Set::from_bits(bits);
    Ok(known.translation.map_or(set, |translation| translation.statuses.of_set(set)))
});
stored!(Outfit { ; attributes, worn, removed }, |outfit, _| {
    require(outfit.worn.is_sorted() && outfit.removed.is_sorted(), "items that are out of order")
});
stored!(Individual { ; variant, affixes, values, statuses, outfit; bare: SheetId(0) }, |own, known| {
    let personal = personal(known.model, own.variant, own.outfit.as_deref()).count();
    let are_possible = own.values.len() == personal && own.values.iter().copied().all(is_bounded);
    require(are_possible, "base values that its spawn does not give")?;
    require_drawable(known.model, own.variant, own.affixes)
});
stored!(Details { ; affixes, statuses, magnitudes, outfit }, |details, _| {
    let are_bounded = details.magnitudes.iter().all(|it| is_bounded(f64::from_bits(it.1.1)));
    require(are_bounded && details.magnitudes.is_sorted(), "magnitudes that no buff has")
});
stored!(Pool { amount; resumes }, |pool, _| {
    require((0.0..=HUGE).contains(&pool.amount), "a pool below 0, or past any `max`")
});
stored!(Values { buff; source, magnitude, period, absorb, ends }, |values, known| {
    let def = &known.model.buffs[values.buff];
    let are_possible = is_bounded(values.magnitude)
        && (0.0..=HUGE).contains(&values.absorb)
        && values.period != Some(0)
        && values.ends.len() <= def.max_stacks.into();
    require(are_possible, "values that its buff cannot have")
});
stored_as!(Pools as SmallVec<[Pool; 2]>, |pools| pools.0, |pools, _| Ok(Pools(pools)));
stored_as!(BuffValues as Vec<Values>, |values| values.0, |values, _| {
    let ascend = values.is_sorted_by(|a, b| a.key() < b.key());
    require(ascend, "buffs' values that are out of order").map(|()| BuffValues(values))
});

/// Beside a key's kind, it says that a variant and details follow.
const HAS_MORE: u32 = 1 << u16::BITS;

impl Stored for SheetKey {
    fn put(&self, out: &mut Encoder) {
        let Self { kind, buffs, variant, details } = self;
        let has_more = *variant != VariantId::PLAIN || details.is_some();
        (u32::from(kind.0) | if has_more { HAS_MORE } else { 0 }).put(out);
        buffs.put(out);
        if has_more {
            (*variant, details.as_deref().cloned().unwrap_or_default()).put(out);
        }
    }

    fn take(from: &mut Decoder) -> Result<Self, Flaw> {
        let number = u32::take(from)?;
        let mut kind = KindId(number as u16);
        if let Some(translation) = from.known.translation {
            kind = translation.find(&translation.units, kind)?;
        }
        let is_known = number < 2 * HAS_MORE && kind.index() < from.known.model.units.len();
        require(is_known, "an index past the scenario's units")?;
        let key = Self::of(kind, Stored::take(from)?);
        if number & HAS_MORE == 0 {
            return Ok(key);
        }
        let (variant, details): (_, Details) = Stored::take(from)?;
        require_drawable(from.known.model, variant, details.affixes)?;
        Ok(key.with(variant, details))
    }
}
