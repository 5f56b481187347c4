//! `--report`: a command's findings as one HTML page. The pages' own code is under `web/report/`.

mod columns;
mod frame;
mod page;
mod replay;
mod run;
mod sampling;

pub use page::page;
pub use replay::Rerun;
pub use run::RunArgs;
