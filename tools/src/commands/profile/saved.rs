//! What `--against` reads of a profile.

use crate::io::failure::Failure;
use crate::io::results::Versioned;
use crate::io::{input, results};
use crate::timing::content::ContentCost;
use crate::timing::cost::Cost;
use crate::timing::machine::Machine;
use crate::timing::profile::Profile;
use crate::timing::weights::Weight;
use serde::Deserialize;
use std::path::Path;

#[derive(Deserialize)]
pub struct Saved {
    pub scenario: String,
    pub ticks: u32,
    pub threads: usize,
    pub machine: Machine,
    /// Format 1 has none, and charges nothing to kinds of unit.
    pub cost: Option<Cost>,
    pub content: Vec<ContentCost>,
    #[serde(default)]
    pub weights: Vec<Weight>,
}

impl Versioned for Saved {
    const KIND: &'static str = Profile::KIND;
    const FORMAT: u32 = Profile::FORMAT;
    const OLDEST_FORMAT: u32 = 1;
    const FORMAT_WITHOUT_KIND: Option<u32> = Some(1);
}

impl From<&Profile> for Saved {
    fn from(profile: &Profile) -> Self {
        Self {
            scenario: profile.scenario.clone(),
            ticks: profile.ticks,
            threads: profile.threads,
            machine: profile.machine.clone(),
            cost: Some(profile.cost.clone()),
            content: profile.content.clone(),
            weights: profile.weights.clone(),
        }
    }
}

impl Saved {
    /// Absent where the path may be that of a scenario, which never begins with a brace.
    pub fn read_if_json(path: &Path) -> Result<Option<Self>, Failure> {
        let text = results::text(path);
        let is_named_json = path.extension().is_some_and(|it| it.eq_ignore_ascii_case("json"));
        if !is_named_json && !text.as_ref().is_ok_and(|text| text.trim_start().starts_with('{')) {
            return Ok(None);
        }
        let refuse = |cause| input::cannot_read(path, format!("it is no saved profile: {cause}"));
        results::parse(text?.as_bytes()).map(Some).map_err(refuse)
    }
}
