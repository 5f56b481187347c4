//! What everything else stands on. It knows nothing of combat or of space.

pub mod cold_sort;
pub mod crew;
pub mod few;
pub mod ids;
pub mod prefetch;
pub mod radix;
pub mod scan;
pub mod simd;
pub mod text;
pub mod workers;
