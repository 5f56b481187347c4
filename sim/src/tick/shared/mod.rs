//! What several stages use.

pub mod conditions;
pub mod context;
pub mod cues;
pub mod dispatch;
pub mod event_set;
pub mod filter;
pub mod hitboxes;
pub mod landing;
pub mod limits;
pub mod log;
pub mod picking;
pub mod scope;
pub mod seeking;
pub mod sheet_change;
pub mod shortlists;
pub mod stage;
pub mod start;
pub mod touch;
pub mod view;
