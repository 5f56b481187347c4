//! Borrowing some of the units' components from hecs, as whole columns.
//!
//! [`reads!`] and [`writes!`] each declare a type that lists its columns. The second can be locked
//! only by whoever has the units to themselves, so a stage that is given `&World` only reads.

use super::sparse::{PAGE, Page, Sparse, SparseMut};
use crate::base::ids::UnitId;
use hecs::Archetype;

/// The row of a unit that is dead.
pub(super) const NO_ROW: u32 = u32::MAX;

/// Two archetypes: one with an entity for each row, and one with an entity for each page.
#[derive(Default)]
pub struct Storage {
    pub(super) ecs: hecs::World,
    /// The row of each id that was ever given out.
    pub(super) rows: Vec<u32>,
}

impl Storage {
    /// hecs lists the empty archetype, and then the others in the order in which they were made.
    #[inline(always)]
    pub(super) fn archetypes(&self) -> [&Archetype; 2] {
        let mut all = self.ecs.archetypes().skip(1);
        [all.next(), all.next()].map(|archetype| archetype.expect("made with the world"))
    }
}

/// Never inlined, since there are a hundred calls.
#[inline(never)]
pub(super) fn lock<'w, T: hecs::ComponentRef<'w>>(archetype: &'w Archetype) -> T::Column {
    archetype.get::<T>().expect("every row has every component")
}

/// Shows that nobody else is looking at the units.
#[derive(Clone, Copy)]
pub struct Exclusive<'w>(pub(super) &'w Storage);

impl std::ops::Deref for Exclusive<'_> {
    type Target = Storage;

    fn deref(&self) -> &Storage {
        self.0
    }
}

/// Where each unit is. It finds those who die in a commit until that commit ends.
#[derive(Clone, Copy)]
pub struct Rows<'a>(pub(super) &'a [u32]);

impl<'a> Rows<'a> {
    #[inline(always)]
    pub fn of(self, id: UnitId) -> Option<usize> {
        self.0.get(id.0 as usize).filter(|&&row| row != NO_ROW).map(|&row| row as usize)
    }

    /// Asks the CPU for what [`Self::of`] will read.
    #[inline(always)]
    pub fn fetch(self, id: UnitId) {
        crate::base::prefetch::fetch(self.0, id.0 as usize);
    }

    /// For a unit that one of this tick's commands names.
    #[inline(always)]
    pub fn admitted(self, id: UnitId) -> usize {
        self.of(id).expect("a command is admitted only for the living")
    }

    pub fn by_id(self) -> impl Iterator<Item = usize> + use<'a> {
        self.0.iter().filter(|&&row| row != NO_ROW).map(|&row| row as usize)
    }
}

pub(super) trait Split {
    /// Takes so many rows off the front.
    fn split_front(&mut self, rows: usize) -> Self;
}

impl<T> Split for &[T] {
    fn split_front(&mut self, rows: usize) -> Self {
        self.split_off(..rows.min(self.len())).unwrap_or_default()
    }
}

impl<T> Split for &mut [T] {
    fn split_front(&mut self, rows: usize) -> Self {
        self.split_off_mut(..rows.min(self.len())).unwrap_or_default()
    }
}

impl<T> Split for Sparse<'_, T> {
    fn split_front(&mut self, rows: usize) -> Self {
        Self(<&[Page<T>]>::split_front(&mut self.0, rows / PAGE))
    }
}

impl<T> Split for SparseMut<'_, T> {
    fn split_front(&mut self, rows: usize) -> Self {
        Self(self.0.split_front(rows / PAGE))
    }
}

/// One column, as a type (`ty`), as hecs's guard, locked, and opened.
macro_rules! column {
    (ty $a:lifetime read $T:ty) => { &$a [$T] };
    (ty $a:lifetime write $T:ty) => { &$a mut [$T] };
    (ty $a:lifetime read_sparse $T:ty) => { $crate::world::sparse::Sparse<$a, $T> };
    (ty $a:lifetime write_sparse $T:ty) => { $crate::world::sparse::SparseMut<$a, $T> };
    (guard $w:lifetime read $T:ty) => { hecs::ArchetypeColumn<$w, $T> };
    (guard $w:lifetime write $T:ty) => { hecs::ArchetypeColumnMut<$w, $T> };
    (guard $w:lifetime read_sparse $T:ty) => { column!(guard $w read $crate::world::sparse::Page<$T>) };
    (guard $w:lifetime write_sparse $T:ty) => { column!(guard $w write $crate::world::sparse::Page<$T>) };
    (lock $from:ident read $T:ty) => { $crate::world::columns::lock::<&$T>($from[0]) };
    (lock $from:ident write $T:ty) => { $crate::world::columns::lock::<&mut $T>($from[0]) };
    (lock $from:ident read_sparse $T:ty) => { $crate::world::columns::lock::<&$crate::world::sparse::Page<$T>>($from[1]) };
    (lock $from:ident write_sparse $T:ty) => { $crate::world::columns::lock::<&mut $crate::world::sparse::Page<$T>>($from[1]) };
    (open read $guard:expr) => { &$guard };
    (open write $guard:expr) => { &mut $guard };
    (open read_sparse $guard:expr) => { $crate::world::sparse::Sparse(&$guard) };
    (open write_sparse $guard:expr) => { $crate::world::sparse::SparseMut(&mut $guard) };
}

macro_rules! columns {
    ($(#[$meta:meta])* $name:ident in $guard:ident { $($vis:vis $field:ident: $how:ident $T:ty,)* }) => {
        $(#[$meta])*
        pub struct $name<'a> {
            $($vis $field: column!(ty 'a $how $T),)*
            #[allow(dead_code)]
            pub rows: $crate::world::Rows<'a>,
        }

        pub struct $guard<'w> {
            $($field: column!(guard 'w $how $T),)*
            rows: $crate::world::Rows<'w>,
        }

        impl<'w> $guard<'w> {
            fn new(from: &'w $crate::world::columns::Storage) -> Self {
                let archetypes = from.archetypes();
                Self { $($field: column!(lock archetypes $how $T),)* rows: $crate::world::Rows(&from.rows) }
            }
        }
    };
}

/// Declares columns that are only read. A `write` among them does not compile.
macro_rules! reads {
    ($(#[$meta:meta])* $name:ident in $guard:ident { $($field:ident: $how:ident $T:ty,)* }) => {
        columns! { $(#[$meta])* #[derive(Clone, Copy)] $name in $guard { $(pub $field: $how $T,)* } }

        impl $name<'_> {
            pub fn lock(from: &$crate::world::columns::Storage) -> $guard<'_> {
                $guard::new(from)
            }
        }

        impl $guard<'_> {
            pub fn columns(&self) -> $name<'_> {
                $name { $($field: column!(open $how self.$field),)* rows: self.rows }
            }
        }
    };
}

/// Declares columns of which some are written.
macro_rules! writes {
    ($(#[$meta:meta])* $name:ident in $guard:ident { $($vis:vis $field:ident: $how:ident $T:ty,)* }) => {
        columns! { $(#[$meta])* $name in $guard { $($vis $field: $how $T,)* } }

        impl<'a> $name<'a> {
            pub fn lock(from: $crate::world::Exclusive<'_>) -> $guard<'_> {
                $guard::new(from.0)
            }

            /// Runs of `size` rows, without end. Within one, rows count from its start.
            #[allow(dead_code)]
            pub fn blocks(mut self, size: usize) -> impl Iterator<Item = $name<'a>> + Send {
                std::iter::repeat_with(move || $name {
                    $($field: $crate::world::columns::Split::split_front(&mut self.$field, size),)*
                    rows: $crate::world::Rows(&[]),
                })
            }
        }

        impl $guard<'_> {
            pub fn columns(&mut self) -> $name<'_> {
                $name { $($field: column!(open $how self.$field),)* rows: self.rows }
            }
        }
    };
}

pub(super) use {column, columns, reads, writes};
