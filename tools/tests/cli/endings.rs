//! Closed pipes, full disks, bad paths and signals.

use crate::support::{Folder, NOVA, Ran};
use crate::test::expecting;

/// It would take hours.
const ENDLESS: &str = "run yardstick --scale 0.002 --ticks 1000000000";

fn words(line: &str) -> Vec<&str> {
    line.split(' ').collect()
}

fn into_closed_pipe(folder: &Folder, line: &str) -> Ran {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    folder.command(&words(line)).stdout(writer).output().unwrap().into()
}

#[test]
fn a_closed_pipe_is_quiet_and_keeps_the_verdict() {
    let folder = Folder::with_nova();
    let endless = format!("{ENDLESS} --events -");
    for line in ["run nova.toml", "list --json", "schema", "completions zsh", "--help", &endless] {
        assert_eq!(into_closed_pipe(&folder, line).exits(0).stderr, "", "{line}");
    }
    folder.write("wrong.toml", expecting(71));
    into_closed_pipe(&folder, "test wrong.toml").exits(1);
}

#[test]
fn a_closed_pipe_does_not_cost_the_other_outputs() {
    let folder = Folder::new();
    into_closed_pipe(&folder, "run yardstick --scale 0.002 --ticks 30 --events - --state s")
        .exits(0);
    assert_eq!(folder.json_lines("s").len(), 200);
}

#[test]
fn a_bad_path_is_found_before_the_run() {
    let folder = Folder::with_nova();
    for path in ["absent/s", "nova.toml/s", ".", "fresh/"] {
        folder
            .fracas(&format!("{ENDLESS} --state s --events {path}"))
            .exits(2)
            .says("cannot write");
    }
    assert_eq!(folder.names(), ["nova.toml"]);
}

#[test]
fn outputs_keep_off_the_scenario_and_one_another() {
    let folder = Folder::with_nova();
    folder.write("main.toml", "format = 1\ninclude = [\"nova.toml\"]");
    folder.fracas("run main.toml --state ./main.toml").exits(2).says("an input");
    folder.fracas("run main.toml --events nova.toml").exits(2).says("an input");
    folder.fracas("run main.toml --events x --state ./x").exits(2).says("another output");
    folder.fracas("run main.toml --json --state -").exits(2).says("standard output");
    assert_eq!((folder.names().len(), &*folder.read("nova.toml")), (2, NOVA));
}

#[cfg(unix)]
mod unix {
    use super::*;
    use std::fs::File;
    use std::process::{Command, ExitStatus};
    use std::time::{Duration, Instant};

    #[test]
    fn streams_and_links_are_written_through() {
        let folder = Folder::with_nova();
        let mut command =
            folder.command(&words("run nova.toml --state /dev/stdout --events /dev/null"));
        assert!(
            command.stdout(File::create(folder.path("out")).unwrap()).status().unwrap().success()
        );
        assert_eq!(folder.json_lines("out").len(), 2);

        std::os::unix::fs::symlink("out", folder.path("link")).unwrap();
        folder.fracas("run nova.toml --events link").exits(0);
        assert!(folder.path("link").is_symlink());
        assert_eq!(folder.json_lines("out")[0]["event"], "spawn");
    }

    #[cfg(target_os = "linux")]
    #[test]
    fn a_full_disk_is_an_error_and_finishes_no_file() {
        let folder = Folder::with_nova();
        for flags in ["--events /dev/full --state s", "--events e --state /dev/full"] {
            folder.fracas(&format!("run nova.toml {flags}")).exits(2).says("No space left");
            assert_eq!(folder.names(), ["nova.toml"]);
        }
        let full = File::options().write(true).open("/dev/full").unwrap();
        let ran = Ran::from(folder.command(&["list"]).stdout(full).output().unwrap());
        ran.exits(2).says("cannot write to standard output");
    }

    #[test]
    fn ctrl_c_and_sigterm_leave_the_folder_as_it_was() {
        assert_eq!(end_cleanly(&["INT"], |command| command).code(), Some(130));
        assert_eq!(end_cleanly(&["TERM"], |command| command).code(), Some(143));
    }

    /// The same command, by way of another.
    #[cfg(target_os = "linux")]
    fn under(words: &[&str], inner: Command) -> Command {
        let mut outer = Command::new(words[0]);
        outer.args(&words[1..]).arg(inner.get_program()).args(inner.get_args());
        outer.current_dir(inner.get_current_dir().unwrap()).stdout(std::process::Stdio::null());
        outer
    }

    #[cfg(target_os = "linux")]
    #[test]
    fn a_hangup_ends_it_cleanly_except_under_nohup() {
        use std::os::unix::process::ExitStatusExt;
        let heeding = |command| under(&["env", "--default-signal=HUP"], command);
        assert_eq!(end_cleanly(&["HUP"], heeding).signal(), Some(1));
        assert_eq!(end_cleanly(&["HUP", "TERM"], |it| under(&["nohup"], it)).code(), Some(143));
    }

    #[cfg(target_os = "linux")]
    #[test]
    fn in_a_terminals_foreground_it_dies_of_ctrl_c() {
        use rustix::pty::{OpenptFlags, ioctl_tiocgptpeer, openpt, unlockpt};
        use std::os::unix::process::ExitStatusExt;
        let flags = OpenptFlags::RDWR | OpenptFlags::NOCTTY | OpenptFlags::CLOEXEC;
        let terminal = openpt(flags).unwrap();
        unlockpt(&terminal).unwrap();
        let status = end_cleanly(&["INT"], |command| {
            let mut command = under(&["setsid", "--ctty"], command);
            command.stdin(ioctl_tiocgptpeer(&terminal, flags).unwrap());
            command
        });
        assert_eq!(status.signal(), Some(2));
    }

    fn end_cleanly(signals: &[&str], wrap: impl Fn(Command) -> Command) -> ExitStatus {
        let folder = Folder::new();
        folder.write("s", "earlier");
        let mut child =
            wrap(folder.command(&words(&format!("{ENDLESS} --state s")))).spawn().unwrap();
        let deadline = Instant::now() + Duration::from_secs(60);
        while folder.names().len() == 1 && Instant::now() < deadline {
            std::thread::sleep(Duration::from_millis(10));
        }
        let drafts = folder.names().len() - 1;
        for signal in signals {
            let kill = format!("kill -{signal} {}", child.id());
            assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
        }
        let status = child.wait().unwrap();
        assert_eq!((drafts, folder.names().len(), &*folder.read("s")), (1, 1, "earlier"));
        status
    }
}
