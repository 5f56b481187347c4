//! Shapes and spatial indexes. Knows nothing of combat.
