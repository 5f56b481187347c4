//! A unit that an instance touches, in one word.

/// A row, and how boxes touch it. A bare row is a touch of its first hurtbox.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Touch(pub u32);

impl Touch {
    /// More than `Limits::MOST_UNITS` need. Six bits for the hurtbox and one for the guard follow.
    const ROW_BITS: u32 = 25;

    pub fn new(row: usize, hurtbox: u8, passes_guard: bool) -> Self {
        let manner = hurtbox | if passes_guard { Manner::PASSES_GUARD } else { 0 };
        Self(row as u32 | u32::from(manner) << Self::ROW_BITS)
    }

    #[inline(always)]
    pub fn row(self) -> usize {
        (self.0 % (1 << Self::ROW_BITS)) as usize
    }

    #[inline(always)]
    pub fn manner(self) -> Manner {
        Manner((self.0 >> Self::ROW_BITS) as u8)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Manner(pub u8);

impl Manner {
    const PASSES_GUARD: u8 = 1 << 6;

    /// The one that counts.
    #[inline(always)]
    pub fn hurtbox(self) -> usize {
        (self.0 % Self::PASSES_GUARD).into()
    }

    /// The unit guards, and no box that touches is on the layers of its guard.
    pub fn passes_guard(self) -> bool {
        self.0 & Self::PASSES_GUARD != 0
    }
}
