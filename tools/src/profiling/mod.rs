//! Watching a run closely: where its time goes, and what content is behind its work.

pub mod content;
pub mod document;
pub mod profiler;
mod timeline;
pub mod trace;
