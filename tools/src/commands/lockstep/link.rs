//! The socket: bound where the user says, deaf to strangers, and as bad a network as was asked for.

use super::wire::{Body, Packet, Status, Terms};
use serde::Serialize;
use std::cell::RefCell;
use std::io::{self, ErrorKind};
use std::net::{SocketAddr, UdpSocket};
use std::rc::Rc;
use std::time::{Duration, Instant};

/// So that a flood cannot keep a poll from ending. The rest wait for the next.
const MOST_PACKETS_A_POLL: usize = 1024;
/// The last status gets no answer, so it is sent this often.
const FAREWELL_COPIES: usize = 5;

/// What befalls the packets that this peer sends.
pub struct Weather {
    pub delay: Duration,
    pub jitter: Duration,
    pub loss: f64,
}

#[derive(Clone, Copy, Default, Serialize)]
pub struct Traffic {
    pub sent: u64,
    /// Of those, by `--loss`.
    pub dropped: u64,
    /// Received from a stranger, or not understood.
    pub ignored: u64,
}

pub struct Link {
    socket: UdpSocket,
    pub peers: Vec<SocketAddr>,
    pub player: usize,
    terms: Terms,
    weather: Weather,
    /// Each with the time at which it leaves, and for which player.
    held: Vec<(Instant, usize, Vec<u8>)>,
    buffer: Vec<u8>,
    for_session: Vec<(usize, ggrs::Message)>,
    pub statuses: Vec<(usize, Status)>,
    /// When each player was last heard on these terms.
    pub heard: Vec<Option<Instant>>,
    /// A player that came with other terms, and what differs.
    pub mismatch: Option<(usize, &'static str)>,
    pub traffic: Traffic,
}

impl Link {
    pub fn bind(
        address: SocketAddr,
        peers: Vec<SocketAddr>,
        player: usize,
        terms: Terms,
        weather: Weather,
    ) -> io::Result<Self> {
        let socket = UdpSocket::bind(address)?;
        socket.set_nonblocking(true)?;
        Ok(Self {
            socket,
            heard: vec![None; peers.len()],
            peers,
            player,
            terms,
            weather,
            held: Vec::new(),
            buffer: vec![0; 1 << 16],
            for_session: Vec::new(),
            statuses: Vec::new(),
            mismatch: None,
            traffic: Traffic::default(),
        })
    }

    pub fn others(&self) -> impl Iterator<Item = usize> + use<> {
        let own = self.player;
        (0..self.peers.len()).filter(move |&player| player != own)
    }

    pub fn broadcast(&mut self, status: &Status) {
        self.others().for_each(|player| self.send(player, Body::Status(status.clone())));
    }

    /// Sends at once, since the process is about to end.
    pub fn sign_off(&mut self, status: Status) {
        let bytes = self.encode(Body::Status(status));
        for player in self.others() {
            (0..FAREWELL_COPIES).for_each(|_| self.transmit(player, &bytes));
        }
    }

    fn encode(&self, body: Body) -> Vec<u8> {
        Packet { terms: self.terms, player: self.player, body }.encode()
    }

    fn send(&mut self, player: usize, body: Body) {
        self.traffic.sent += 1;
        if fastrand::f64() < self.weather.loss {
            self.traffic.dropped += 1;
            return;
        }
        let wait = self.weather.delay + self.weather.jitter.mul_f64(fastrand::f64());
        self.held.push((Instant::now() + wait, player, self.encode(body)));
        self.release();
    }

    fn release(&mut self) {
        let now = Instant::now();
        let due: Vec<_> = self.held.extract_if(.., |packet| packet.0 <= now).collect();
        due.iter().for_each(|(_, player, bytes)| self.transmit(*player, bytes));
    }

    fn transmit(&self, player: usize, bytes: &[u8]) {
        // A packet that cannot leave is a lost one; if that goes on, the timeout reports it.
        let _ = self.socket.send_to(bytes, self.peers[player]);
    }

    fn receive(&mut self) {
        for _ in 0..MOST_PACKETS_A_POLL {
            match self.socket.recv_from(&mut self.buffer) {
                Ok((length, from)) => match Packet::decode(&self.buffer[..length]) {
                    Some(packet) if self.is_from(packet.player, from) => self.accept(packet),
                    _ => self.traffic.ignored += 1,
                },
                Err(error) if error.kind() == ErrorKind::WouldBlock => return,
                // Some systems report here that a peer's port is not open yet.
                Err(_) => {}
            }
        }
    }

    fn is_from(&self, player: usize, address: SocketAddr) -> bool {
        player != self.player && self.peers.get(player) == Some(&address)
    }

    fn accept(&mut self, Packet { terms, player, body }: Packet) {
        match (self.terms.mismatch(&terms), self.heard[player]) {
            (Some(point), None) => self.mismatch = Some((player, point)),
            // Another process has taken over the port of a peer that was accepted.
            (Some(_), Some(_)) => self.traffic.ignored += 1,
            (None, _) => {
                self.heard[player] = Some(Instant::now());
                match body {
                    Body::Status(status) => self.statuses.push((player, status)),
                    Body::Session(message) => self.for_session.push((player, message)),
                }
            }
        }
    }
}

/// The link as ggrs sees it: its addresses are the players' numbers.
pub struct SharedLink(pub Rc<RefCell<Link>>);

impl ggrs::NonBlockingSocket<usize> for SharedLink {
    fn send_to(&mut self, message: &ggrs::Message, player: &usize) {
        self.0.borrow_mut().send(*player, Body::Session(message.clone()));
    }

    fn receive_all_messages(&mut self) -> Vec<(usize, ggrs::Message)> {
        let mut link = self.0.borrow_mut();
        link.release();
        link.receive();
        std::mem::take(&mut link.for_session)
    }
}
