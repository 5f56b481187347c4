//! Maps, paths and flow fields.
