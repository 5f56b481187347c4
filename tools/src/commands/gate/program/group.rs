//! A child process and all that it starts, which end together.

use crate::io::failure::Failure;
use crate::io::interrupt;
use std::io;
use std::process::{Child, Command, ExitStatus};
use std::thread;
use std::time::{Duration, Instant};

/// Dropping it kills the child and its descendants. So does the end of this process, by any means.
pub struct Group {
    pub child: Child,
    watchdog: Option<Child>,
}

impl Group {
    /// The child leads a process group. A shell outside that group kills it once a pipe from this
    /// process closes, which the kernel sees to even after SIGKILL.
    #[cfg(unix)]
    pub fn start(command: &mut Command) -> io::Result<Self> {
        use std::os::unix::process::CommandExt;
        use std::process::Stdio;
        let mut group = Self { child: command.process_group(0).spawn()?, watchdog: None };
        let mut watchdog = Command::new("/bin/sh");
        watchdog.args(["-c", r#"read -r _; kill -s KILL -- "-$0""#, &group.child.id().to_string()]);
        watchdog.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null());
        group.watchdog = Some(watchdog.process_group(0).spawn()?);
        Ok(group)
    }

    #[cfg(not(unix))]
    pub fn start(command: &mut Command) -> io::Result<Self> {
        Ok(Self { child: command.spawn()?, watchdog: None })
    }

    /// Outside the terminal's foreground, a group is stopped when one of it prompts there.
    #[cfg(unix)]
    pub fn is_stopped(&self) -> bool {
        use rustix::process::{Pid, WaitId, WaitIdOptions as Wait, waitid};
        let child = WaitId::Pid(Pid::from_child(&self.child));
        matches!(waitid(child, Wait::STOPPED | Wait::NOHANG | Wait::NOWAIT), Ok(Some(_)))
    }

    #[cfg(not(unix))]
    pub fn is_stopped(&self) -> bool {
        false
    }

    /// How the child ended, if it does within `timeout`.
    pub fn wait(&mut self, timeout: Duration) -> Result<Option<ExitStatus>, Failure> {
        let start = Instant::now();
        loop {
            interrupt::check()?;
            let status = self.child.try_wait().map_err(Failure::bad_input)?;
            if status.is_some() || start.elapsed() >= timeout {
                return Ok(status);
            }
            let pause = start.elapsed() / 4;
            thread::sleep(pause.clamp(Duration::from_micros(200), Duration::from_millis(50)));
        }
    }
}

impl Drop for Group {
    fn drop(&mut self) {
        // `wait` closes the watchdog's input first. An error here means that nothing is left.
        let _ = self.watchdog.as_mut().map(Child::wait);
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
