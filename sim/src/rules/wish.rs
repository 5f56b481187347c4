//! What a goal asks of a walker on one tick.

use glam::Vec2;

/// A walker ends up this share of its distance, and this length, past the line that it must cross,
/// so that neither rounding nor a nudge puts it back.
pub const SLACK: (f32, f32) = (1.0 / 16.0, 1e-3);

/// Where a walker wants to go on this tick, before any detour.
#[derive(Clone, Copy)]
pub struct Wish {
    /// A unit vector.
    pub way: Vec2,
    /// The farthest that it wants to go. It stands unless this is above 0.
    pub most: f32,
    /// It is as near as it has to be, so nothing is worth a detour.
    pub is_content: bool,
}

impl Wish {
    pub const STAND: Self = Self { way: Vec2::X, most: 0.0, is_content: true };

    /// All the way along `offset`.
    #[inline(always)]
    pub fn along(offset: Vec2) -> Self {
        let most = offset.length();
        Self { way: if most > 0.0 { offset / most } else { Vec2::X }, most, is_content: false }
    }
}
