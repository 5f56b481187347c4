//! What a contender is to play, and how.

use crate::Outcome;
use fracas_sim::Options;
use std::path::PathBuf;

pub struct Contender {
    pub text: String,
    pub is_peer: bool,
    pub scenario: String,
    pub scale: f64,
    pub options: Options,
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
            scale: 1.0,
            options: Options::default(),
            skip: 0,
            build: None,
        };
        for setting in common.split(',').chain(own.split(',')).filter(|text| !text.is_empty()) {
            contender.set(setting).map_err(|error| format!("`{setting}`: {error}"))?;
        }
        if contender.is_peer
            && (contender.scenario != "yardstick" || contender.options != Options::default())
        {
            return Err(
                "the peer plays only the yardstick, on one thread and with its own grid".into()
            );
        }
        Ok(contender)
    }

    fn set(&mut self, setting: &str) -> Outcome<()> {
        match setting.split_once('=').ok_or("expected KEY=VALUE")? {
            ("scenario", name) => self.scenario = name.into(),
            ("scale", scale) => self.scale = scale.parse()?,
            ("threads", threads) => self.options.threads = threads.parse()?,
            ("index", kind) => self.options.index = kind.parse()?,
            ("cell", size) => self.options.cell_size = Some(size.parse()?),
            ("skip", ticks) => self.skip = ticks.parse()?,
            ("build", path) => self.build = Some(path.into()),
            _ => return Err("no such setting".into()),
        }
        Ok(())
    }
}
