//! Real processes on loopback.

use crate::determinism::{hash_of, with_brawl};
use crate::support::{Folder, Ran};
use std::net::UdpSocket;
use std::process::{Child, Stdio};
use std::thread;
use std::time::{Duration, Instant};

/// Generous, for a busy machine. Every wait of a peer ends at these.
const PATIENCE: &str = "--timeout 60s --wait 60s";

/// Ports that are free, each held until its socket is dropped.
fn reserve(count: usize) -> (Vec<UdpSocket>, String) {
    let sockets: Vec<_> = (0..count).map(|_| UdpSocket::bind("127.0.0.1:0").unwrap()).collect();
    let ports: Vec<_> =
        sockets.iter().map(|s| s.local_addr().unwrap().port().to_string()).collect();
    (sockets, ports.join(","))
}

fn start(folder: &Folder, ports: &str, player: usize, flags: &str) -> Child {
    let line = format!("lockstep brawl.toml --peers {ports} --player {player} --threads 1 {flags}");
    let mut command = folder.command(&line.split_whitespace().collect::<Vec<_>>());
    command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
}

fn finish(child: Child) -> Ran {
    child.wait_with_output().unwrap().into()
}

/// One peer for each set of flags.
pub fn session(folder: &Folder, flags: &[&str]) -> Vec<Ran> {
    let (_, ports) = reserve(flags.len());
    let peer =
        |(player, flags)| start(folder, &ports, player, &format!("{flags} {PATIENCE} --json"));
    let children: Vec<_> = flags.iter().enumerate().map(peer).collect();
    children.into_iter().map(finish).collect()
}

#[test]
fn three_peers_on_a_bad_network_end_on_the_hash_of_a_local_run() {
    let folder = with_brawl();
    let local = hash_of(&folder, "run brawl.toml --ticks 300 --players 3 --input-seed 5");
    assert_ne!(local, hash_of(&folder, "run brawl.toml --ticks 300 --players 3 --input-seed 6"));
    assert_ne!(local, hash_of(&folder, "run brawl.toml --ticks 300"));
    let mut rollbacks = 0;
    for ran in session(&folder, &["--ticks 300 --input-seed 5 --loss 10 --jitter 50ms"; 3]) {
        let report = ran.exits(0).json();
        assert_eq!(report["hash"], local);
        assert!(report["packets"]["dropped"].as_u64().unwrap() > 0);
        assert!(report["hashes_compared"].as_u64().unwrap() > 2);
        rollbacks += report["rollbacks"].as_u64().unwrap();
    }
    assert!(rollbacks >= 50, "{rollbacks}");
}

#[test]
fn pure_lockstep_never_rolls_back_and_input_delay_changes_no_result() {
    let folder = with_brawl();
    let local = hash_of(&folder, "run brawl.toml --ticks 60 --players 2");
    let flags = "--ticks 60 --window 0 --input-delay 3 --fps 500 --delay 15ms --loss 10";
    for ran in session(&folder, &[flags; 2]) {
        let report = ran.exits(0).json();
        assert_eq!((&report["hash"], report["rollbacks"].as_u64()), (&local, Some(0)));
        assert!(report["stalls"].as_u64().unwrap() > 0);
    }
}

#[test]
fn every_window_and_delay_ends_on_one_hash_and_rolls_back_no_further_than_its_window() {
    let folder = with_brawl();
    let local = hash_of(&folder, "run brawl.toml --ticks 40 --players 2");
    for (window, delay) in [(0, 0), (1, 0), (2, 3), (0, 16), (32, 1)] {
        let flags =
            format!("--ticks 40 --window {window} --input-delay {delay} --fps 300 --jitter 25ms");
        for ran in session(&folder, &[&flags; 2].map(String::as_str)) {
            let report = ran.exits(0).json();
            assert_eq!(report["hash"], local, "{flags}");
            assert!(report["deepest_rollback"].as_u64().unwrap() <= window, "{flags}");
        }
    }
}

#[test]
fn a_peer_with_another_scenario_is_refused() {
    for ran in session(&with_brawl(), &["--seed 1", "--seed 2"]) {
        ran.exits(2).says("refused player").says("another scenario");
    }
}

#[test]
fn a_peer_that_never_comes_ends_the_run() {
    let (mut sockets, ports) = reserve(2);
    drop(sockets.remove(0));
    let ran = finish(start(&with_brawl(), &ports, 0, "--wait 200ms"));
    ran.exits(5).says("player 1").says("did not join");
}

#[test]
fn a_lost_peer_ends_the_run() {
    let (folder, (_, ports)) = (with_brawl(), reserve(2));
    let flags = "--ticks 1000000 --window 0 --timeout 1s --wait 5s";
    let [stays, mut goes] = [0, 1].map(|player| start(&folder, &ports, player, flags));
    thread::sleep(Duration::from_millis(1500));
    goes.kill().unwrap();
    goes.wait().unwrap();
    let ran = finish(stays).exits(5).says("player 1");
    // On a very busy machine the two may not have met by then.
    assert!(["is lost", "did not join"].iter().any(|why| ran.stderr.contains(why)), "{ran:?}");
}

#[test]
fn stray_packets_are_ignored() {
    let (folder, (mut sockets, ports)) = (with_brawl(), reserve(2));
    let (flags, first) = (format!("--fps 500 {PATIENCE} --json"), sockets[0].local_addr().unwrap());
    let (seat, stranger) = (sockets.remove(1), UdpSocket::bind("127.0.0.1:0").unwrap());
    drop(sockets);
    let host = start(&folder, &ports, 0, &flags);
    // Its first packet shows that it listens.
    let mut packet = [0; 2048];
    seat.set_read_timeout(Some(Duration::from_secs(60))).unwrap();
    let length = seat.recv(&mut packet).unwrap();
    for stray in [&b""[..], b"hello", &packet[..length], &packet[..length - 1], &[0xff; 1400]] {
        seat.send_to(stray, first).unwrap();
        stranger.send_to(stray, first).unwrap();
    }
    drop(seat);
    let guest = start(&folder, &ports, 1, &flags);
    let reports = [host, guest].map(|child| finish(child).exits(0).json());
    assert_eq!(reports[0]["hash"], hash_of(&folder, "run brawl.toml --players 2"));
    assert_eq!(reports[0]["packets"]["ignored"], 10);
}

/// Sits between two peers, and changes the last hash in each status that player 1 sends.
#[test]
fn a_hash_that_differs_ends_the_run_with_4() {
    let (folder, (mut sockets, ports)) = (with_brawl(), reserve(4));
    let (ports, relays) = (ports.split(',').collect::<Vec<_>>(), sockets.split_off(2));
    let peers = [0, 1].map(|player| sockets[player].local_addr().unwrap());
    drop(sockets);
    let last = hash_of(&folder, "run brawl.toml --ticks 20 --players 2");
    let last =
        postcard::to_stdvec(&u64::from_str_radix(last.as_str().unwrap(), 16).unwrap()).unwrap();
    let flags = format!("--ticks 20 --fps 500 {PATIENCE}");
    let mut judge = start(&folder, &[ports[0], ports[3]].join(","), 0, &flags);
    let mut other = start(&folder, &[ports[2], ports[1]].join(","), 1, &flags);
    let (mut packet, began) = ([0; 2048], Instant::now());
    relays.iter().for_each(|relay| relay.set_read_timeout(Some(Duration::from_millis(1))).unwrap());
    while judge.try_wait().unwrap().is_none() && began.elapsed() < Duration::from_secs(150) {
        // What comes to a player's stand-in goes on to that player, from the other's stand-in.
        for to in [0, 1] {
            while let Ok(length) = relays[to].recv(&mut packet) {
                let mut bytes = packet[..length - 8].to_vec();
                let found = bytes.windows(last.len()).position(|window| window == last);
                found.filter(|_| to == 0).into_iter().for_each(|at| bytes[at] ^= 1);
                bytes.extend(xxhash_rust::xxh3::xxh3_64(&bytes).to_le_bytes());
                let _ = relays[1 - to].send_to(&bytes, peers[to]);
            }
        }
    }
    let _ = other.kill();
    other.wait().unwrap();
    finish(judge).exits(4).says("player 1").says("differs after 20 ticks");
}
