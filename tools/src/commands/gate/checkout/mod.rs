//! The base of `--base-rev`: its files, and the program that is built from them.

mod build;
mod cargo_config;
mod worktree;

pub use build::Recipe;
pub use worktree::Checkout;
