//! All that a scenario was loaded from, for recordings and snapshots to carry.

use super::document::Source;
use super::overrides::Overrides;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::io;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Bundle {
    root: String,
    /// Text by path.
    files: BTreeMap<String, String>,
    overrides: Overrides,
}

impl Bundle {
    pub(super) fn new(
        root: &str,
        files: impl IntoIterator<Item = (String, String)>,
        overrides: Overrides,
    ) -> Self {
        Self { root: root.to_owned(), files: files.into_iter().collect(), overrides }
    }

    pub fn root(&self) -> &str {
        &self.root
    }

    pub fn overrides(&self) -> &Overrides {
        &self.overrides
    }

    /// The root file, then the others by path.
    pub fn files(&self) -> impl Iterator<Item = (&str, &str)> {
        let others = self.files.iter().filter(|(path, _)| **path != self.root);
        let files = self.files.get_key_value(&self.root).into_iter().chain(others);
        files.map(|(path, text)| (path.as_str(), text.as_str()))
    }
}

impl Source for Bundle {
    fn read(&self, path: &str) -> io::Result<Vec<u8>> {
        let missing = || io::Error::new(io::ErrorKind::NotFound, "the scenario has no such file");
        self.files.get(path).map(|text| text.as_bytes().to_vec()).ok_or_else(missing)
    }
}
