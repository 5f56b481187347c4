//! `[world]`.

use super::scale::Scale;
use crate::scenario::model::{Bounds, WorldDef};
use crate::scenario::reader::{Field, Keys};

pub const KEYS: Keys = Keys { what: "`[world]`", groups: &[&["bounds", "map", "separation"]] };

pub fn read(field: Field, scale: Scale) -> WorldDef {
    let fields = field.table(&KEYS);
    fields.refuse("map", "is not supported by this version");
    if fields.get("separation").flag() == Some(true) {
        fields.refuse("separation", "is not supported by this version");
    }
    WorldDef { bounds: bounds(fields.get("bounds"), scale) }
}

fn bounds(field: Field, scale: Scale) -> Option<Bounds> {
    const FORM: &str = "[[x0, y0], [x1, y1]]";
    let [min, max] = field.pair(FORM, |corner| scale.lengths(corner.point(FORM)?, field))?;
    if !min.cmplt(max).all() {
        field.error(format!("`bounds` is {FORM}, with x0 below x1 and y0 below y1"));
    }
    Some(Bounds { min, max })
}
