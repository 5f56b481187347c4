//! One process's part in a session: meeting the others, keeping the pace, and comparing hashes.

use super::document::LockstepDocument;
use super::game::{Game, Netcode};
use super::link::{Link, SharedLink};
use super::wire::{QuitReason, Status};
use crate::io::controls::Controls;
use crate::io::failure::{Exit, Failure};
use crate::io::{duration, interrupt, output};
use fracas_sim::Tick;
use ggrs::{GgrsError, GgrsEvent, P2PSession, PlayerType, SessionBuilder, SessionState};
use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;
use std::time::{Duration, Instant};

const STATUS_PERIOD: Duration = Duration::from_millis(50);
const POLL_PERIOD: Duration = Duration::from_millis(1);
/// While a frame waits for an input.
const RETRY_PERIOD: Duration = Duration::from_micros(200);
/// A lost peer is noticed here. ggrs would play on without it, or panic where it had nothing to undo.
const NEVER: Duration = Duration::from_secs(1 << 31);
const HASHES_A_STATUS: usize = 16;

pub struct Peer<'a> {
    link: Rc<RefCell<Link>>,
    session: P2PSession<Netcode>,
    game: Game,
    controls: &'a Controls,
    frame_time: Duration,
    timeout: Duration,
    next_frame: Instant,
    next_status: Instant,
    /// Ticks that no rollback can change, and when they last grew.
    settled: (u32, Instant),
    /// Each player's hashes that are yet to be compared, and the latest that was.
    theirs: Vec<(BTreeMap<u32, u64>, Option<u32>)>,
    compared: u64,
    /// The frame that is due lacks an input.
    is_waiting: bool,
    /// By how much such waits have put the frames back.
    lost: Duration,
    quit: Option<QuitReason>,
}

fn refused(error: GgrsError) -> Failure {
    Failure::bad_input(format!("the session failed: {error}"))
}

impl<'a> Peer<'a> {
    pub fn new(
        link: Link,
        game: Game,
        controls: &'a Controls,
        fps: u32,
        timeout: Duration,
    ) -> Result<Self, Failure> {
        let (players, link) = (link.peers.len(), Rc::new(RefCell::new(link)));
        let start = || {
            let mut builder = SessionBuilder::new()
                .with_num_players(players)?
                .with_fps(fps as usize)?
                .with_max_prediction_window(game.terms.lead())
                .with_disconnect_timeout(NEVER)
                .add_player(PlayerType::Local, link.borrow().player)?;
            for player in link.borrow().others() {
                builder = builder.add_player(PlayerType::Remote(player), player)?;
            }
            builder.start_p2p_session(SharedLink(link.clone()))
        };
        let (session, now) = (start().map_err(refused)?, Instant::now());
        Ok(Self {
            link,
            session,
            game,
            controls,
            frame_time: Duration::from_secs(1) / fps,
            timeout,
            next_frame: now,
            next_status: now,
            settled: (0, now),
            theirs: vec![Default::default(); players],
            compared: 0,
            is_waiting: false,
            lost: Duration::ZERO,
            quit: None,
        })
    }

    /// A peer leaves once it has every other's last hash. They have all finished by then, and need
    /// nothing of it but its own last hash, which goes with its reason to quit.
    pub fn play(mut self, wait: Duration) -> Result<LockstepDocument, Failure> {
        let _to_say_farewell = interrupt::defer();
        let outcome = self.meet(wait).and_then(|()| self.play_frames());
        let quit = outcome.is_err().then(|| self.quit.unwrap_or(QuitReason::Interrupted));
        let mut link = self.link.borrow_mut();
        link.sign_off(Status { quit, ..self.status() });
        let stalls = self.lost.div_duration_f64(self.frame_time).ceil() as u64;
        outcome.map(|()| {
            LockstepDocument::new(&self.game, &link, self.frame_time, stalls, self.compared)
        })
    }

    fn meet(&mut self, wait: Duration) -> Result<(), Failure> {
        let start = Instant::now();
        while self.session.current_state() != SessionState::Running && !self.is_done() {
            self.poll()?;
            if start.elapsed() > wait {
                let waited = duration::format(wait.as_nanos() as u64);
                return Err(self.lose(self.quietest(), &format!("did not join within {waited}")));
            }
        }
        (self.next_frame, self.settled.1) = (Instant::now(), Instant::now());
        Ok(())
    }

    fn play_frames(&mut self) -> Result<(), Failure> {
        let ticks = self.game.terms.ticks;
        let progress = output::progress(self.game.simulation.scenario().name(), ticks.into());
        while !self.is_done() {
            if self.settled.0 < ticks && Instant::now() >= self.next_frame {
                self.play_frame()?;
                progress.set_position(self.settled.0.into());
            }
            self.poll()?;
            let patience = self.timeout + self.frame_time * (self.game.terms.input_delay + 2);
            if self.settled.1.elapsed() > patience && !self.is_done() {
                return Err(self.lose_to_silence(self.quietest()));
            }
        }
        Ok(())
    }

    fn play_frame(&mut self) -> Result<(), Failure> {
        let began = Instant::now();
        let (player, frame) = (self.link.borrow().player, self.session.current_frame() as u32);
        let input = frame.checked_sub(1).map(|tick| self.controls.input(player, Tick(tick)));
        self.session.add_local_input(player, input.unwrap_or_default()).map_err(refused)?;
        let requests = self.session.advance_frame().map_err(refused)?;
        let advanced = self.game.serve(requests)?;
        if advanced {
            // A wait costs nothing while it ends within its frame. A slow frame is not made up for.
            self.next_frame += self.frame_time;
            // Until the first tick is settled, a wait is for a peer that started later.
            if self.is_waiting
                && self.settled.0 > 0
                && self.game.ticks_before(frame) < self.game.terms.ticks
            {
                self.lost += began.saturating_duration_since(self.next_frame);
            }
            self.next_frame = self.next_frame.max(Instant::now());
        }
        self.is_waiting = !advanced;
        let played = self.game.ticks_before(self.session.current_frame() as u32);
        let settled = played.min(self.session.confirmed_frame().max(0) as u32);
        if let Some(stop) = self.game.stop.clone().filter(|stop| stop.tick.0 < settled) {
            self.quit = Some(QuitReason::Limit);
            return Err(stop.into());
        }
        if settled > self.settled.0 {
            self.settled = (settled, Instant::now());
            if settled == self.game.terms.ticks {
                self.next_status = self.settled.1;
            }
        }
        Ok(())
    }

    fn poll(&mut self) -> Result<(), Failure> {
        interrupt::check()?;
        self.session.poll_remote_clients();
        self.take_statuses()?;
        self.let_the_others_catch_up();
        let now = Instant::now();
        if now >= self.next_status {
            self.next_status = now + STATUS_PERIOD;
            self.link.borrow_mut().broadcast(&self.status());
        }
        let is_playing = self.session.current_state() == SessionState::Running
            && self.settled.0 < self.game.terms.ticks;
        let least = if self.is_waiting { RETRY_PERIOD } else { Duration::ZERO };
        let until_frame = self.next_frame.saturating_duration_since(now).max(least);
        std::thread::sleep(if is_playing { until_frame.min(POLL_PERIOD) } else { POLL_PERIOD });
        Ok(())
    }

    fn status(&self) -> Status {
        let latest = self.game.hashes.range(..=self.settled.0).rev().take(HASHES_A_STATUS);
        Status { hashes: latest.map(|(&ticks, &hash)| (ticks, hash)).collect(), quit: None }
    }

    fn let_the_others_catch_up(&mut self) {
        for event in self.session.events() {
            if let GgrsEvent::WaitRecommendation { skip_frames } = event {
                self.next_frame += self.frame_time * skip_frames;
            }
        }
    }

    fn take_statuses(&mut self) -> Result<(), Failure> {
        let mismatch = self.link.borrow().mismatch;
        if let Some((player, point)) = mismatch {
            self.quit = Some(QuitReason::Refused { player });
            return Err(Failure::bad_input(format!(
                "refused {}: it has {point}",
                self.name(player)
            )));
        }
        let statuses = std::mem::take(&mut self.link.borrow_mut().statuses);
        for (player, status) in statuses {
            if let Some(quit) = status.quit {
                self.quit = Some(quit);
                return Err(self.told_by(player, quit));
            }
            let (waiting, latest) = &mut self.theirs[player];
            waiting.extend(status.hashes.into_iter().filter(|hash| Some(hash.0) > *latest));
        }
        let mut others = self.link.borrow().others();
        others.try_for_each(|player| self.compare_with(player))
    }

    fn compare_with(&mut self, player: usize) -> Result<(), Failure> {
        let (waiting, latest) = &mut self.theirs[player];
        while let Some(entry) = waiting.first_entry().filter(|entry| *entry.key() <= self.settled.0)
        {
            let (ticks, hash) = entry.remove_entry();
            if self.game.hashes.get(&ticks) != Some(&hash) {
                self.quit = Some(QuitReason::Diverged { player, ticks });
                let since =
                    latest.map_or(String::new(), |ticks| format!(", though not after {ticks}"));
                let name = self.name(player);
                let message = format!("the hash of {name} differs after {ticks} ticks{since}");
                return Err(Failure::new(Exit::Diverged, message));
            }
            *latest = Some(ticks);
            self.compared += 1;
        }
        Ok(())
    }

    fn is_done(&self) -> bool {
        let last = Some(self.game.terms.ticks);
        self.link.borrow().others().all(|player| self.theirs[player].1 == last)
    }

    /// Of those who have not finished.
    fn quietest(&self) -> usize {
        let (link, last) = (self.link.borrow(), Some(self.game.terms.ticks));
        let by_silence = |&player: &usize| (self.theirs[player].1 == last, link.heard[player]);
        link.others().min_by_key(by_silence).expect("there are at least two players")
    }

    fn name(&self, player: usize) -> String {
        format!("player {player} at {}", self.link.borrow().peers[player])
    }

    fn lose_to_silence(&mut self, player: usize) -> Failure {
        let (timeout, ticks) = (duration::format(self.timeout.as_nanos() as u64), self.settled.0);
        self.lose(player, &format!("is lost after {ticks} ticks: nothing new for {timeout}"))
    }

    fn lose(&mut self, player: usize, how: &str) -> Failure {
        self.quit = Some(QuitReason::Lost { player });
        Failure::new(Exit::Limit, format!("{} {how}", self.name(player)))
    }

    fn told_by(&self, teller: usize, quit: QuitReason) -> Failure {
        let (exit, why) = match quit {
            QuitReason::Refused { player } => {
                (Exit::BadInput, format!("player {player} is refused"))
            }
            QuitReason::Lost { player } => (Exit::Limit, format!("player {player} is lost")),
            QuitReason::Diverged { player, ticks } => {
                (Exit::Diverged, format!("the hash of player {player} differs after {ticks} ticks"))
            }
            QuitReason::Limit => (Exit::Limit, "the run went past one of its limits".to_owned()),
            QuitReason::Interrupted => (Exit::Limit, "a peer was interrupted".to_owned()),
        };
        Failure::new(exit, format!("{} has left: {why}", self.name(teller)))
    }
}
