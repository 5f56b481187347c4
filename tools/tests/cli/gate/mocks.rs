//! Programs for the gate, as shell scripts. They need `sh` and `install`.

use crate::support::Folder;
use std::process::Command;

pub const FRACAS: &str = env!("CARGO_BIN_EXE_fracas");

/// Speaks the protocol. `each_tick` may change `ai`, `physics`, `hash` and `work` for `$tick`.
pub fn mock_text(each_tick: &str) -> String {
    format!(
        r#"echo fracas-gate 1
tick=0 paths=0
while read -r verb rest; do
  case $verb in
    open) scenario=$rest; echo ready 20 ;;
    state) echo "state $hash paths=$paths" ;;
    step)
      last=$((tick + rest))
      while [ $tick -lt $last ]; do
        ai=1000 physics=9000 hash=$tick work=5
        {each_tick}
        echo "tick $((ai + physics)) ai=$ai physics=$physics"
        tick=$((tick + 1)) paths=$((paths + work))
      done ;;
  esac
done"#
    )
}

impl Folder {
    pub fn script(&self, name: &str, body: &str) {
        // Another process makes the copy: a file that this one had open may be too busy to run.
        self.write("draft", format!("#!/bin/sh\n{body}\n"));
        let mut install = Command::new("install");
        assert!(install.arg(self.path("draft")).arg(self.path(name)).status().unwrap().success());
    }

    /// Holds the mocks `base` and `head`.
    pub fn with_mocks(each_tick_of_head: &str) -> Self {
        let folder = Self::with_nova();
        folder.script("base", &mock_text(""));
        folder.script("head", &mock_text(each_tick_of_head));
        folder
    }

    pub fn gate_mocks(&self, more: &str) -> crate::support::Ran {
        self.fracas(&format!("gate --base base --head head level {more}"))
    }
}
