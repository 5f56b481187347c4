//! `fracas lockstep`: several processes play one scenario over UDP, and exchange only inputs.
//!
//! ggrs carries the inputs and says when to save, roll back and advance. Beside its messages, each
//! peer sends a status: what it plays, and its latest hashes.

mod document;
mod game;
mod link;
mod peer;
mod wire;

use crate::io::controls::{ControlArgs, MOST_PLAYERS};
use crate::io::duration;
use crate::io::engine::EngineArgs;
use crate::io::failure::Failure;
use crate::io::loading::ScenarioArgs;
use clap::value_parser;
use fracas_sim::Simulation;
use game::Game;
use link::{Link, Weather};
use peer::Peer;
use std::net::{Ipv4Addr, SocketAddr};
use std::time::Duration;
use wire::Terms;

const EXAMPLES: &str = "\
Examples:
  fracas lockstep duel --peers 7001,7002 --player 0 &
  fracas lockstep duel --peers 7001,7002 --player 1 --loss 10 --jitter 50ms
  fracas run duel --players 2    The same inputs in one process, for the same hash";

/// Play one scenario in several processes over UDP, in lockstep or with rollback
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[command(flatten)]
    scenario: ScenarioArgs,
    /// Every player's address, player 0's first: IP:PORT, or a port alone for 127.0.0.1
    #[arg(long, required = true, value_name = "ADDRESS,...")]
    #[arg(value_delimiter = ',', value_parser = address)]
    peers: Vec<SocketAddr>,
    /// Which of them this process is, from 0
    #[arg(long, value_name = "N")]
    player: usize,
    /// Listen here [default: this player's entry in --peers]
    #[arg(long, value_name = "ADDRESS", value_parser = address)]
    bind: Option<SocketAddr>,
    /// Predict at most this many ticks, and roll back when wrong; 0 is pure lockstep
    #[arg(long, value_name = "TICKS", default_value_t = 8, value_parser = value_parser!(u32).range(..=32))]
    window: u32,
    /// Send each input this many frames ahead of its tick
    #[arg(long, value_name = "FRAMES", default_value_t = 0, value_parser = value_parser!(u32).range(..=16))]
    input_delay: u32,
    /// Frames a second [default: the scenario's tick rate]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=10_000))]
    fps: Option<u32>,
    /// Compare hashes every so many ticks, and at the end
    #[arg(long, value_name = "TICKS", default_value_t = 30, value_parser = value_parser!(u32).range(1..))]
    check_every: u32,
    /// Hold back each packet sent for this long, such as 30ms
    #[arg(long, value_name = "TIME", value_parser = time_or_none)]
    delay: Option<Duration>,
    /// Hold back each packet for a random time more, up to this long
    #[arg(long, value_name = "TIME", value_parser = time_or_none)]
    jitter: Option<Duration>,
    /// Drop this percentage of the packets sent
    #[arg(long, value_name = "PERCENT", default_value = "0", value_parser = share)]
    loss: f64,
    /// Give up on a peer that has been silent for this long
    #[arg(long, value_name = "TIME", default_value = "10s", value_parser = duration::parse)]
    timeout: Duration,
    /// Wait this long for the peers to start
    #[arg(long, value_name = "TIME", default_value = "60s", value_parser = duration::parse)]
    wait: Duration,
    #[command(flatten)]
    controls: ControlArgs,
    #[command(flatten)]
    engine: EngineArgs,
    /// Print one JSON document in place of the table
    #[arg(long)]
    json: bool,
}

fn address(text: &str) -> Result<SocketAddr, String> {
    let on_loopback = text.parse().map(|port: u16| (Ipv4Addr::LOCALHOST, port).into());
    let address = on_loopback.or_else(|_| text.parse::<SocketAddr>()).ok();
    let expected = "expected a port from 1 to 65535, or an address such as 127.0.0.1:7001";
    address.filter(|address| address.port() != 0).ok_or(expected.to_owned())
}

fn time_or_none(text: &str) -> Result<Duration, String> {
    if matches!(text, "0" | "0ms" | "0s") { Ok(Duration::ZERO) } else { duration::parse(text) }
}

fn share(text: &str) -> Result<f64, String> {
    match text.trim_end_matches('%').parse::<f64>() {
        Ok(percent) if (0.0..=100.0).contains(&percent) => Ok(percent / 100.0),
        _ => Err("expected a percentage from 0 to 100".to_owned()),
    }
}

impl Args {
    fn check_peers(&self) -> Result<(), String> {
        let peers = &self.peers;
        let twice = peers.iter().enumerate().find(|(nth, peer)| peers[..*nth].contains(peer));
        if !(2..=MOST_PLAYERS).contains(&peers.len()) {
            Err(format!("--peers needs from 2 to {MOST_PLAYERS} addresses, this player's included"))
        } else if self.player >= peers.len() {
            Err(format!("--player must be from 0 to {}, not {}", peers.len() - 1, self.player))
        } else if let Some((_, peer)) = twice {
            Err(format!("--peers lists {peer} twice"))
        } else if let Some(peer) = peers.iter().find(|peer| peer.ip().is_unspecified()) {
            Err(format!("nobody can send to {peer}; to listen on every interface, use --bind"))
        } else if peers.iter().any(|peer| peer.is_ipv4() != peers[0].is_ipv4()) {
            Err("--peers mixes IPv4 and IPv6".to_owned())
        } else {
            Ok(())
        }
    }
}

pub fn execute(args: Args) -> Result<(), Failure> {
    args.check_peers().map_err(Failure::bad_input)?;
    let scenario = args.scenario.load()?;
    let controls = args.controls.load(&scenario, args.peers.len())?;
    let simulation = Simulation::new(&scenario, args.engine.options())?;
    let Args { player, window, input_delay, check_every, timeout, wait, .. } = args;
    let terms = Terms::new(&scenario, &controls.players, [window, input_delay, check_every]);
    let weather = Weather {
        delay: args.delay.unwrap_or_default(),
        jitter: args.jitter.unwrap_or_default(),
        loss: args.loss,
    };
    let address = args.bind.unwrap_or(args.peers[player]);
    let link = Link::bind(address, args.peers, player, terms, weather)
        .map_err(|cause| Failure::bad_input(format!("cannot listen on {address}: {cause}")))?;
    let game = Game::new(simulation, controls.players.clone(), terms);
    let fps = args.fps.unwrap_or(scenario.tick_rate());
    let report = Peer::new(link, game, &controls, fps, timeout)?.play(wait)?;
    report.print(args.json)
}
