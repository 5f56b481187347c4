//! Enums whose variants a file names by built-in words.

pub trait Word: Copy + 'static {
    const ALL: &[Self];
    /// In the order of [`Self::ALL`].
    const WORDS: &[&str];
}

macro_rules! words {
    ($($(#[$meta:meta])* pub enum $name:ident {
        $($(#[$doc:meta])* $variant:ident = $word:literal),* $(,)?
    })*) => {$(
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        $(#[$meta])*
        pub enum $name {
            $($(#[$doc])* $variant),*
        }

        impl $crate::model::words::Word for $name {
            const ALL: &[Self] = &[$(Self::$variant),*];
            const WORDS: &[&str] = &[$($word),*];
        }
    )*};
}

pub(super) use words;
