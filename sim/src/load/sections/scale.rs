//! `--scale`: more units at the same density.

use crate::load::reader::Field;
use crate::load::reader::key::LARGEST;
use crate::load::report::{Report, quoted};
use crate::model::{Limits, Scaling};
use glam::Vec2;

#[derive(Clone, Copy, PartialEq)]
pub struct Scale(f64);

/// What one spawn entry's units grow by, and what the ground that they stand on does.
#[derive(Clone, Copy)]
pub struct SpawnScale {
    pub units: Scale,
    pub ground: Scale,
}

impl SpawnScale {
    /// What the distance between neighbors in a formation is multiplied by.
    pub fn spacing(self) -> f32 {
        (self.ground.0 / self.units.0).sqrt() as f32
    }
}

impl Scale {
    pub fn new(factor: f64, report: &Report) -> Self {
        if factor > 0.0 && factor <= LARGEST {
            return Self(factor);
        }
        let message = format!("the scale must be above 0 and at most {LARGEST:e}");
        report.error_in(format!("--scale {factor:?}"), message);
        Self(1.0)
    }

    pub fn of_spawn(self, scaling: Scaling) -> SpawnScale {
        let (units, ground) = match scaling {
            Scaling::Density => (self, self),
            Scaling::Count => (self, Self(1.0)),
            Scaling::None => (Self(1.0), Self(1.0)),
        };
        SpawnScale { units, ground }
    }

    /// A crowd never shrinks to nobody.
    pub fn count(self, count: u32) -> u64 {
        ((f64::from(count) * self.0).round() as u64).max(count.min(1).into())
    }

    /// The units along one side of a formation: at least 1.
    pub fn side(self, count: u32) -> u32 {
        ((f64::from(count) * self.0.sqrt()).round() as u32).max(1)
    }

    /// Lengths or coordinates that were read from `field`.
    pub fn lengths(self, lengths: Vec2, field: Field) -> Option<Vec2> {
        let scaled = (lengths.as_dvec2() * self.0.sqrt()).as_vec2();
        let farthest = scaled.abs().max_element();
        if farthest > Limits::FARTHEST {
            let (key, note, limit) = (quoted(field.key()), self.note(), Limits::FARTHEST);
            field.error(format!("{key} reaches {farthest}{note}, past the limit of {limit}"));
            return None;
        }
        Some(scaled)
    }

    pub fn length(self, length: f32, field: Field) -> Option<f32> {
        self.lengths(Vec2::splat(length), field).map(|scaled| scaled.x)
    }

    /// For a message about a scaled value.
    pub fn note(self) -> String {
        if self.0 == 1.0 { String::new() } else { format!(" at scale {}", self.0) }
    }
}
