//! What several stages use.

pub mod context;
pub mod cues;
pub mod dispatch;
pub mod filter;
pub mod hitboxes;
pub mod landing;
pub mod limits;
pub mod log;
pub mod seeking;
pub mod shortlists;
pub mod stage;
pub mod start;
pub mod touch;
pub mod view;
