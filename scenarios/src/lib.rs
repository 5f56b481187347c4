//! The built-in scenarios of Fracas.
//!
//! Each `builtin/NAME.toml` is a scenario; the folders beside them hold the rules and maps that
//! they share. All are embedded.
//!
//! ```
//! assert!(fracas_scenarios::names().any(|name| name == "yardstick"));
//! assert!(fracas_scenarios::file("yardstick.toml").is_some());
//! assert!(fracas_scenarios::file("yardstick").is_none());
//! ```

#![warn(missing_docs)]

/// By path.
static FILES: &[(&str, &[u8])] = include!(concat!(env!("OUT_DIR"), "/files.rs"));

/// The scenarios' names, sorted. The root file of each is `NAME.toml`.
pub fn names() -> impl Iterator<Item = &'static str> {
    FILES
        .iter()
        .filter_map(|(path, _)| path.strip_suffix(".toml"))
        .filter(|name| !name.contains('/'))
}

/// An embedded file, by its path within `builtin/`, with `/` between the parts.
pub fn file(path: &str) -> Option<&'static [u8]> {
    FILES.iter().find(|(known, _)| *known == path).map(|(_, bytes)| *bytes)
}
