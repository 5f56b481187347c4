//! HTML pages and plots. The pages' own code is under `web/`.

pub mod run;
pub mod sweep;
pub mod web;
