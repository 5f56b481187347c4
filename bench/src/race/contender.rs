//! What a contender is to play, and how.

use super::Outcome;
use fracas_sim::{Options, Overrides};
use std::path::PathBuf;

pub struct Contender {
    pub text: String,
    pub is_peer: bool,
    pub scenario: String,
    pub overrides: Overrides,
    pub options: Options,
    pub hashes_each_tick: bool,
    pub counts_allocations: bool,
    pub skip: u32,
    pub build: Option<PathBuf>,
}

impl Contender {
    /// `common` settings come first, so that its own win.
    pub fn parse(text: &str, common: &str) -> Outcome<Self> {
        let (kind, own) = text.split_once(',').unwrap_or((text, ""));
        if !["ours", "peer"].contains(&kind) {
            return Err(format!("a contender is `ours` or `peer`, not `{kind}`").into());
        }
        let mut contender = Self {
            text: text.into(),
            is_peer: kind == "peer",
            scenario: "yardstick".into(),
            overrides: Overrides::default(),
            options: Options::default(),
            hashes_each_tick: false,
            counts_allocations: false,
            skip: 0,
            build: None,
        };
        for setting in settings(common).chain(settings(own)) {
            contender.set(setting).map_err(|error| format!("`{setting}`: {error}"))?;
        }
        let is_plain = contender.options == Options::default()
            && contender.overrides.sets.is_empty()
            && !contender.hashes_each_tick;
        if contender.is_peer && !is_plain {
            return Err("the peer takes no threads, index, cell, set, events or hash".into());
        }
        Ok(contender)
    }

    fn set(&mut self, setting: &str) -> Outcome<()> {
        match setting.split_once('=').ok_or("expected KEY=VALUE")? {
            ("scenario", name) => self.scenario = name.into(),
            ("scale", scale) => self.overrides.scale = Some(scale.parse()?),
            ("set", change) => self.overrides.sets.push(change.into()),
            ("threads", threads) => self.options.threads = threads.parse()?,
            ("index", kind) => self.options.index = kind.parse()?,
            ("cell", size) => self.options.cell_size = Some(size.parse()?),
            ("events", on) => self.options.events = on.parse()?,
            ("hash", on) => self.hashes_each_tick = on.parse()?,
            ("allocations", on) => self.counts_allocations = on.parse()?,
            ("skip", ticks) => self.skip = ticks.parse()?,
            ("build", path) => self.build = Some(path.into()),
            _ => return Err("no such setting".into()),
        }
        Ok(())
    }
}

/// Splits at commas, bar those in the lists and tables of a `set`.
fn settings(text: &str) -> impl Iterator<Item = &str> {
    let mut depth = 0;
    let is_separator = move |letter| {
        depth += i32::from(matches!(letter, '[' | '{')) - i32::from(matches!(letter, ']' | '}'));
        letter == ',' && depth == 0
    };
    text.split(is_separator).filter(|setting| !setting.is_empty())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_set_keeps_its_commas_and_own_settings_win() {
        let contender = Contender::parse("ours,set=a=[{b=1,c=2},3],skip=7", "skip=1,set=d=4");
        let contender = contender.unwrap();
        assert_eq!(contender.overrides.sets, ["d=4", "a=[{b=1,c=2},3]"]);
        assert_eq!(contender.skip, 7);
    }

    #[test]
    fn the_peer_refuses_what_it_would_ignore() {
        for setting in ["threads=2", "set=seed=2", "events=true", "hash=true"] {
            assert!(Contender::parse("peer", setting).is_err(), "{setting}");
        }
    }
}
