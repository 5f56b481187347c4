//! The keys that attack boxes and hurtboxes share.

use crate::load::reader::{TableReader, unread};
use crate::spatial::{Form, Shape};

pub fn read(fields: &TableReader) -> Option<Shape> {
    let offset = fields.get("offset").point().unwrap_or_default();
    let size = fields.alternative()?;
    let form = match size.key() {
        "circle" => Form::Circle { radius: size.single()? },
        "rect" => {
            let [length, width] = size.point()?.into();
            Form::Rect { length, width }
        }
        "sector" => {
            let angle = fields.get("angle").single();
            Form::sector(size.single()?, angle?)
        }
        key => unread(key),
    };
    Some(Shape { form, offset })
}
