//! The keys that attack boxes and hurtboxes share.

use crate::load::reader::{Field, Fields};
use crate::spatial::{Form, Shape};
use glam::Vec2;

pub const KEYS: &[&str] = &["circle", "rect", "sector", "angle", "offset"];

/// The most boxes of an attack, and hurtboxes of a unit.
pub const MOST_BOXES: usize = 64;

pub fn read(fields: &Fields) -> Option<Shape> {
    let offset = fields.get("offset").point("[forward, left]").unwrap_or(Vec2::ZERO);
    let size = fields.one_of(&["circle", "rect", "sector"])?;
    let form = match size.key() {
        "circle" => Form::Circle { radius: size.length()? },
        "rect" => {
            let [length, width] = size.pair("[length, width]", Field::length)?;
            Form::Rect { length, width }
        }
        _ => {
            let angle = fields.require("angle").single(0.0..=360.0);
            Form::sector(size.length()?, angle?)
        }
    };
    Some(Shape { form, offset })
}
