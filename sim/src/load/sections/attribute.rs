//! The base value of an attribute, as a unit, a spawn entry or a summon gives it.

use super::catalog::Catalog;
use crate::load::reader::key::{COORDINATE, LARGEST, SMALLEST};
use crate::load::reader::{Field, Type};
use crate::load::report::quoted;
use crate::model::AttributeId;

/// The field, with the range of that attribute's base values.
pub fn ranged(attribute: AttributeId, field: Field) -> Field {
    match attribute {
        AttributeId::MAX_HEALTH | AttributeId::MAX_ENERGY => {
            field.with_type(&Type::Number(SMALLEST, LARGEST))
        }
        AttributeId::MOVE_SPEED => field.with_type(&COORDINATE),
        _ => field,
    }
}

pub fn base_value(attribute: AttributeId, field: Field, catalog: &Catalog) -> f64 {
    let value = ranged(attribute, field).number().unwrap_or_default();
    if catalog.vocabulary.is_share(attribute) && value > 1.0 && !field.is_text() {
        let (key, percent) = (quoted(field.key()), (value * 1e11).round() / 1e9);
        field.warn(format!(
            "{key} is a fraction, so this is {percent}%; did you mean \"{value}%\"?"
        ));
    } else if attribute == AttributeId::MOVE_SPEED && value < 0.0 {
        field.warn("a `move_speed` below 0 counts as 0");
    }
    value
}
