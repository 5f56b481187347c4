//! What a timing was taken on, and with.

use crate::io::output::{self, hex};
use crate::timing::clock::thread_ns;
use serde::{Deserialize, Serialize};
use std::time::{Duration, Instant};
use std::{env, fmt, fs};

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Machine {
    /// The model's name, or `unknown`.
    pub cpu: String,
    /// Those that this process may use.
    pub cores: usize,
    pub arch: String,
    pub os: String,
}

impl Machine {
    pub fn this() -> Self {
        Self {
            cpu: cpu_name().unwrap_or_else(|| "unknown".to_owned()),
            cores: crate::io::engine::all_cores(),
            arch: env::consts::ARCH.to_owned(),
            os: env::consts::OS.to_owned(),
        }
    }
}

impl fmt::Display for Machine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let cores = output::plural(self.cores as u64, "core");
        write!(f, "{}, {cores}, {} {}", self.cpu, self.arch, self.os)
    }
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Build {
    pub version: String,
    /// `release`, or `debug` where debug assertions are on.
    pub profile: String,
    pub allocator: String,
    /// A hash of the executable, where it can be read.
    pub binary: Option<String>,
}

impl Build {
    pub fn this() -> Self {
        let bytes = env::current_exe().and_then(fs::read).ok();
        Self {
            version: env!("CARGO_PKG_VERSION").to_owned(),
            profile: if cfg!(debug_assertions) { "debug" } else { "release" }.to_owned(),
            allocator: if cfg!(feature = "mimalloc") { "mimalloc" } else { "system" }.to_owned(),
            binary: bytes.map(|bytes| hex(xxhash_rust::xxh3::xxh3_64(&bytes))),
        }
    }
}

impl fmt::Display for Build {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let binary = self.binary.as_deref().unwrap_or("unknown");
        write!(f, "{} {}, {}, binary {binary}", self.version, self.profile, self.allocator)
    }
}

/// Timings can be pooled only where this is the same.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Host {
    pub machine: Machine,
    pub build: Build,
}

impl Host {
    pub fn this() -> Self {
        Self { machine: Machine::this(), build: Build::this() }
    }
}

impl fmt::Display for Host {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}; fracas {}", self.machine, self.build)
    }
}

fn cpu_name() -> Option<String> {
    match env::consts::OS {
        "windows" => env::var("PROCESSOR_IDENTIFIER").ok(),
        "macos" => {
            let mut sysctl = std::process::Command::new("/usr/sbin/sysctl");
            let output = sysctl.args(["-n", "machdep.cpu.brand_string"]).output().ok()?;
            Some(String::from_utf8(output.stdout).ok()?.trim().to_owned())
        }
        _ => cpu_in(&fs::read_to_string("/proc/cpuinfo").ok()?),
    }
}

fn cpu_in(cpuinfo: &str) -> Option<String> {
    let get = |key| field(cpuinfo, key);
    let Some(name) = get("model name") else {
        return Some(format!("implementer {} part {}", get("CPU implementer")?, get("CPU part")?));
    };
    // Virtual machines give several generations of CPU one name.
    Some(match get("cpu family").zip(get("model")) {
        Some((family, model)) => format!("{name} (family {family}, model {model})"),
        None => name.to_owned(),
    })
}

/// The most memory that this process has held in RAM. Known on Linux only.
pub fn peak_memory_bytes() -> Option<u64> {
    let status = fs::read_to_string("/proc/self/status").ok()?;
    Some(field(&status, "VmHWM")?.strip_suffix(" kB")?.parse::<u64>().ok()? * 1024)
}

/// Whether other programs keep so many threads from having a core each.
pub fn is_crowded(threads: usize) -> bool {
    const SPIN: Duration = Duration::from_millis(25);
    /// A thread that shares a core with one other gets half of it.
    const ENOUGH: f64 = 0.8;
    let share = || {
        let (began, had_run) = (Instant::now(), thread_ns()?);
        while began.elapsed() < SPIN {}
        Some((thread_ns()? - had_run) as f64 / began.elapsed().as_nanos() as f64)
    };
    let threads = threads.min(crate::io::engine::all_cores());
    let is_short = |_| {
        std::thread::scope(|scope| {
            let spinners: Vec<_> = (0..threads).map(|_| scope.spawn(share)).collect();
            let mut shares = spinners.into_iter().filter_map(|spinner| spinner.join().ok()?);
            shares.any(|share| share < ENOUGH)
        })
    };
    // New threads may start on one core, and a short burst of other work is no crowd.
    threads > 1 && (0..4).all(is_short)
}

/// No replay can show what several threads would cost, where they never have their cores.
pub fn warn_if_crowded(threads: usize) {
    if is_crowded(threads) {
        output::warn(format!(
            "other programs are using the cores, so the cost on {threads} threads may be too high; \
             that with --threads 1 would be sound"
        ));
    }
}

/// The value of the first line that reads `key: value`.
fn field<'a>(text: &'a str, key: &str) -> Option<&'a str> {
    let mut pairs = text.lines().filter_map(|line| line.split_once(':'));
    pairs.find(|(name, _)| name.trim() == key).map(|(_, value)| value.trim())
}

#[cfg(test)]
mod tests {
    use super::cpu_in;

    #[test]
    fn cpus_are_named_on_x86_and_arm() {
        let x86 = "cpu family\t: 25\nmodel\t\t: 1\nmodel name\t: AMD EPYC\n";
        assert_eq!(cpu_in(x86).unwrap(), "AMD EPYC (family 25, model 1)");
        let arm = "CPU implementer\t: 0x41\nCPU part\t: 0xd0c\n";
        assert_eq!(cpu_in(arm).unwrap(), "implementer 0x41 part 0xd0c");
        assert_eq!(cpu_in(""), None);
    }
}
