//! What peers send one another.

use fracas_sim::{Players, RULES_VERSION, Scenario};
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

/// Its last byte is the protocol's version.
const MAGIC: &[u8; 8] = b"FRACNET2";

/// What all peers must agree on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Terms {
    rules: u32,
    scenario: u64,
    /// A hash of the names of the players' units.
    players: u64,
    pub ticks: u32,
    pub window: u32,
    pub input_delay: u32,
    pub check_every: u32,
}

impl Terms {
    /// ggrs's window. It holds back the frame that is this far past the last one confirmed.
    pub fn lead(&self) -> usize {
        (self.input_delay + self.window + 1) as usize
    }

    pub fn new(scenario: &Scenario, players: &Players, pace: [u32; 3]) -> Self {
        let [window, input_delay, check_every] = pace;
        let units = players.units().map(|name| xxh3_64(name.as_bytes()).to_le_bytes());
        Self {
            rules: RULES_VERSION,
            scenario: scenario.fingerprint(),
            players: xxh3_64(&units.flatten().collect::<Vec<u8>>()),
            ticks: scenario.ticks(),
            window,
            input_delay,
            check_every,
        }
    }

    /// What a peer with `other` has that this one has not.
    pub fn mismatch(&self, other: &Self) -> Option<&'static str> {
        let points = [
            (self.rules != other.rules, "another version of the rules"),
            (self.scenario != other.scenario, "another scenario, seed, scale or --set value"),
            (self.players != other.players, "other players or other --control units"),
            (self.ticks != other.ticks, "another number of --ticks"),
            (self.window != other.window, "another --window"),
            (self.input_delay != other.input_delay, "another --input-delay"),
            (self.check_every != other.check_every, "another --check-every"),
        ];
        points.into_iter().find(|point| point.0).map(|point| point.1)
    }
}

/// Why a peer gives up, and because of which player.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum QuitReason {
    Refused {
        player: usize,
    },
    Lost {
        player: usize,
    },
    /// The hashes after so many ticks differ.
    Diverged {
        player: usize,
        ticks: u32,
    },
    Limit,
    Interrupted,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Status {
    /// The latest that no rollback can change, each after so many ticks.
    pub hashes: Vec<(u32, u64)>,
    pub quit: Option<QuitReason>,
}

#[derive(Serialize, Deserialize)]
pub enum Body {
    Status(Status),
    Session(ggrs::Message),
}

#[derive(Serialize, Deserialize)]
pub struct Packet {
    pub terms: Terms,
    pub player: usize,
    pub body: Body,
}

impl Packet {
    pub fn encode(&self) -> Vec<u8> {
        let mut bytes = postcard::to_extend(self, MAGIC.to_vec()).expect("a packet is plain data");
        bytes.extend(xxh3_64(&bytes).to_le_bytes());
        bytes
    }

    pub fn decode(bytes: &[u8]) -> Option<Self> {
        let (covered, checksum) = bytes.split_last_chunk()?;
        let contents = covered.strip_prefix(MAGIC)?;
        (xxh3_64(covered).to_le_bytes() == *checksum)
            .then(|| postcard::from_bytes(contents).ok())?
    }
}
