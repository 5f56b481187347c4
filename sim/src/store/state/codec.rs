//! Values to bytes and back. Reading checks each value against the scenario and the state so far,
//! so that nothing read can make a later tick panic.

use super::translation::Translation;
use crate::base::ids::{Tick, UnitId};
use crate::model::{Model, Set};
use crate::rules::agent::SheetId;
use glam::Vec2;
use smallvec::SmallVec;
use std::sync::Arc;

/// What is impossible about some bytes.
pub type Flaw = &'static str;

pub const UNKNOWN_FIELD: Flaw = "a field that this version does not know";
const ENDS_EARLY: Flaw = "a record that ends early";
/// Far beyond any world's edge, yet its square is a finite f32.
const LARGEST_LENGTH: f32 = 1e15;

pub fn require(holds: bool, flaw: Flaw) -> Result<(), Flaw> {
    if holds { Ok(()) } else { Err(flaw) }
}

pub trait Stored: Sized {
    fn put(&self, out: &mut Encoder);

    fn take(from: &mut Decoder) -> Result<Self, Flaw>;

    /// Reads into a blank value. A large one can spare its copies that way.
    #[inline(always)]
    fn take_over(&mut self, from: &mut Decoder) -> Result<(), Flaw> {
        *self = Self::take(from)?;
        Ok(())
    }

    /// It is, bit for bit, its type's default, so a record may leave it out.
    fn is_blank(&self) -> bool {
        false
    }
}

pub struct Encoder<'a> {
    pub bytes: Vec<u8>,
    /// What stands for each sheet. It must follow from the sheet's contents.
    pub sheet_names: &'a [u64],
}

impl Encoder<'_> {
    /// Seven bits a byte, lowest first.
    #[inline(always)]
    pub fn number(&mut self, mut value: u64) {
        while value >= 0x80 {
            self.bytes.push(value as u8 | 0x80);
            value >>= 7;
        }
        self.bytes.push(value as u8);
    }
}

/// What the values being read may refer to.
pub struct Known<'a> {
    pub model: &'a Model,
    pub tick: Tick,
    pub spawned: u32,
    /// A bit for each id that has a row or a grave.
    pub present: Vec<u8>,
    /// By their number in the file.
    pub sheets: Vec<SheetId>,
    /// Where the bytes were written under another scenario.
    pub translation: Option<&'a Translation>,
}

impl<'a> Known<'a> {
    pub fn new(model: &'a Model, translation: Option<&'a Translation>) -> Self {
        Self { model, tick: Tick(0), spawned: 0, present: vec![], sheets: vec![], translation }
    }

    pub fn require_present(&self, id: UnitId) -> Result<(), Flaw> {
        require(has_bit(&self.present, id), "a unit that is neither alive nor buried")
    }
}

pub fn has_bit(bits: &[u8], id: UnitId) -> bool {
    bits.get(id.0 as usize / 8).is_some_and(|byte| byte >> (id.0 % 8) & 1 == 1)
}

pub fn flip_bit(bits: &mut [u8], id: UnitId) {
    bits[id.0 as usize / 8] ^= 1 << (id.0 % 8);
}

pub struct Decoder<'a> {
    pub bytes: &'a [u8],
    pub known: Known<'a>,
}

impl<'a> Decoder<'a> {
    #[inline(always)]
    pub fn array<const N: usize>(&mut self) -> Result<[u8; N], Flaw> {
        let (first, rest) = self.bytes.split_first_chunk().ok_or(ENDS_EARLY)?;
        self.bytes = rest;
        Ok(*first)
    }

    #[inline(always)]
    pub fn slice(&mut self, length: usize) -> Result<&'a [u8], Flaw> {
        self.bytes.split_off(..length).ok_or(ENDS_EARLY)
    }

    #[inline(always)]
    pub fn number(&mut self) -> Result<u64, Flaw> {
        let [first] = self.array()?;
        let mut value = u64::from(first & 0x7f);
        if first < 0x80 {
            return Ok(value);
        }
        for shift in (7..64).step_by(7) {
            let [byte] = self.array()?;
            value |= u64::from(byte & 0x7f) << shift;
            if byte < 0x80 {
                return Ok(value);
            }
        }
        Err("a number without an end")
    }

    /// The length of something whose every part takes at least a byte.
    #[inline(always)]
    pub fn length(&mut self) -> Result<usize, Flaw> {
        let length = self.number()?;
        require(length <= self.bytes.len() as u64, ENDS_EARLY).map(|()| length as usize)
    }
}

/// Writes the first fields; then a bit for each of the others that is not blank, and those.
macro_rules! put_fields {
    ($out:ident; $($always:ident),*; $($sparse:ident),*) => {
        $($always.put($out);)*
        let written: &[bool] = &[$(!$sparse.is_blank()),*];
        if !written.is_empty() {
            $out.number(written.iter().rfold(0, |bits, &bit| bits << 1 | u64::from(bit)));
        }
        $(if !$sparse.is_blank() { $sparse.put($out); })*
    };
}

/// Reads what `put_fields` wrote into variables of those names.
macro_rules! take_fields {
    ($from:ident; $($always:ident),*;) => {
        $(let $always = Stored::take($from)?;)*
    };
    ($from:ident; $($always:ident),*; $($sparse:ident),+) => {
        $(let $always = Stored::take($from)?;)*
        let mut written = $from.number()?;
        $(
            let $sparse = if written & 1 == 1 { Stored::take($from)? } else { Default::default() };
            written >>= 1;
        )+
        if written != 0 {
            return Err(UNKNOWN_FIELD);
        }
    };
}

/// Makes a struct [`Stored`]: the fields always written; those written unless blank; those that
/// are no state, with the value to start from. A check of the value read may follow.
///
/// A field added to the end of the second list leaves older files readable and their hashes alone.
macro_rules! stored {
    (
        $type:ident { $($always:ident),*; $($sparse:ident),* $(; $($rest:ident: $unset:expr),*)? }
        $(, $check:expr)?
    ) => {
        impl Stored for $type {
            #[inline(always)]
            fn put(&self, out: &mut Encoder) {
                let Self { $($always,)* $($sparse,)* $($($rest: _,)*)? } = self;
                put_fields!(out; $($always),*; $($sparse),*);
            }

            #[inline(always)]
            fn take(from: &mut Decoder) -> Result<Self, Flaw> {
                take_fields!(from; $($always),*; $($sparse),*);
                let value = Self { $($always,)* $($sparse,)* $($($rest: $unset,)*)? };
                $(
                    let check: fn(&Self, &Known) -> Result<(), Flaw> = $check;
                    check(&value, &from.known)?;
                )?
                Ok(value)
            }

            #[inline(always)]
            fn is_blank(&self) -> bool {
                [$(self.$always.is_blank(),)* $(self.$sparse.is_blank(),)*].iter().all(|&is| is)
            }
        }
    };
}

/// Makes a type [`Stored`] by way of another: how to get that one, and how to come back from it.
macro_rules! stored_as {
    ($type:ty as $inner:ty, |$this:ident| $to:expr, |$value:ident, $known:pat_param| $back:expr) => {
        impl Stored for $type {
            #[inline(always)]
            fn put(&self, out: &mut Encoder) {
                let $this = self;
                <$inner>::put(&$to, out);
            }

            #[inline(always)]
            fn take(from: &mut Decoder) -> Result<Self, Flaw> {
                let ($value, $known) = (<$inner as Stored>::take(from)?, &from.known);
                $back
            }

            #[inline(always)]
            fn is_blank(&self) -> bool {
                let $this = self;
                <$inner>::is_blank(&$to)
            }
        }
    };
}

pub(super) use {put_fields, stored, stored_as, take_fields};

macro_rules! whole_numbers {
    ($($type:ty),*) => {$(
        impl Stored for $type {
            #[inline(always)]
            fn put(&self, out: &mut Encoder) {
                out.number(u64::from(*self));
            }

            #[inline(always)]
            fn take(from: &mut Decoder) -> Result<Self, Flaw> {
                Self::try_from(from.number()?).map_err(|_| "a number that is too large")
            }

            #[inline(always)]
            fn is_blank(&self) -> bool {
                *self == 0
            }
        }
    )*};
}

whole_numbers!(u8, u16, u32, u64);

macro_rules! floats {
    ($($type:ty, $is_possible:expr;)*) => {$(
        impl Stored for $type {
            #[inline(always)]
            fn put(&self, out: &mut Encoder) {
                out.bytes.extend_from_slice(&self.to_le_bytes());
            }

            #[inline(always)]
            fn take(from: &mut Decoder) -> Result<Self, Flaw> {
                let (value, is_possible) = (Self::from_le_bytes(from.array()?), $is_possible);
                require(is_possible(value), "a NaN, or a length beyond any world").map(|()| value)
            }

            #[inline(always)]
            fn is_blank(&self) -> bool {
                self.to_bits() == 0
            }
        }
    )*};
}

floats! {
    f32, |length: f32| length.abs() <= LARGEST_LENGTH;
    f64, |amount: f64| !amount.is_nan();
}

stored_as!(bool as u8, |flag| u8::from(*flag), |number, _| {
    require(number < 2, "a flag that is neither 0 nor 1").map(|()| number == 1)
});
stored_as!(Vec2 as (f32, f32), |vector| (vector.x, vector.y), |pair, _| Ok(pair.into()));
stored_as!(Tick as u32, |tick| tick.0, |number, _| Ok(Tick(number)));
stored_as!(Set<crate::model::KeyId> as u64, |set| set.0, |bits, known| {
    Ok(known.translation.map_or(Set::from_bits(bits), |it| it.keys.of_set(Set::from_bits(bits))))
});
stored_as!(UnitId as u32, |id| id.0, |number, known| {
    require(number < known.spawned, "a unit that never spawned").map(|()| UnitId(number))
});

impl Stored for SheetId {
    #[inline(always)]
    fn put(&self, out: &mut Encoder) {
        out.number(out.sheet_names[self.0 as usize]);
    }

    #[inline(always)]
    fn take(from: &mut Decoder) -> Result<Self, Flaw> {
        let number = u32::take(from)? as usize;
        from.known.sheets.get(number).copied().ok_or("a set of buffs that is not listed")
    }
}

impl<A: Stored, B: Stored> Stored for (A, B) {
    #[inline(always)]
    fn put(&self, out: &mut Encoder) {
        self.0.put(out);
        self.1.put(out);
    }

    #[inline(always)]
    fn take(from: &mut Decoder) -> Result<Self, Flaw> {
        Ok((A::take(from)?, B::take(from)?))
    }

    #[inline(always)]
    fn is_blank(&self) -> bool {
        self.0.is_blank() && self.1.is_blank()
    }
}

impl<T: Stored> Stored for [T; 2] {
    fn put(&self, out: &mut Encoder) {
        self.iter().for_each(|item| item.put(out));
    }

    fn take(from: &mut Decoder) -> Result<Self, Flaw> {
        Ok([T::take(from)?, T::take(from)?])
    }

    fn is_blank(&self) -> bool {
        self.iter().all(T::is_blank)
    }
}

impl<T: Stored> Stored for Option<T> {
    fn put(&self, out: &mut Encoder) {
        self.is_some().put(out);
        self.iter().for_each(|value| value.put(out));
    }

    fn take(from: &mut Decoder) -> Result<Self, Flaw> {
        bool::take(from)?.then(|| T::take(from)).transpose()
    }

    #[inline(always)]
    fn is_blank(&self) -> bool {
        self.is_none()
    }
}

impl<T: Stored> Stored for Box<T> {
    fn put(&self, out: &mut Encoder) {
        T::put(self, out);
    }

    fn take(from: &mut Decoder) -> Result<Self, Flaw> {
        T::take(from).map(Box::new)
    }
}

impl<T: Stored> Stored for Arc<T> {
    fn put(&self, out: &mut Encoder) {
        T::put(self, out);
    }

    fn take(from: &mut Decoder) -> Result<Self, Flaw> {
        T::take(from).map(Arc::new)
    }
}

/// A list grows as it is read, so a false length reserves nothing.
macro_rules! list_methods {
    () => {
        #[inline(always)]
        fn put(&self, out: &mut Encoder) {
            out.number(self.len() as u64);
            for item in self {
                item.put(out);
            }
        }

        #[inline(always)]
        fn take(from: &mut Decoder) -> Result<Self, Flaw> {
            let mut list = Self::new();
            list.take_over(from).map(|()| list)
        }

        #[inline(always)]
        fn take_over(&mut self, from: &mut Decoder) -> Result<(), Flaw> {
            for _ in 0..from.length()? {
                self.push(T::take(from)?);
            }
            Ok(())
        }

        #[inline(always)]
        fn is_blank(&self) -> bool {
            self.is_empty()
        }
    };
}

impl<T: Stored> Stored for Vec<T> {
    list_methods!();
}

impl<T: Stored, const N: usize> Stored for SmallVec<[T; N]> {
    list_methods!();
}
