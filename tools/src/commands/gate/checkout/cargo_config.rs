//! Gives a checkout the Cargo configuration that the head was built with.
//!
//! Cargo reads `.cargo/config.toml` in the working folder and in all above it. A checkout has only
//! the committed ones, so without the others the gate would compare flags, not code.

use crate::commands::gate::git::{Revision, absolute, ask};
use crate::io::output;
use std::path::{Path, PathBuf};
use std::{env, fs, io};

/// `folder` holds the checkout.
pub fn share(revision: &Revision, folder: &Path) -> io::Result<()> {
    let home = env::var_os("CARGO_HOME").map(PathBuf::from);
    let home = home.or_else(|| Some(env::home_dir()?.join(".cargo")));
    let home = home.and_then(|home| home.canonicalize().ok());
    let (here, folder) = (absolute(Path::new(".")), folder.canonicalize()?);
    let is_seen_anyway = |place: &Path| {
        place.canonicalize().is_ok_and(|place| folder.starts_with(place))
            || place.join(".cargo").canonicalize().ok() == home
    };
    let is_uncommitted = |file: &PathBuf| {
        let mut tracked = revision.git();
        tracked.args(["ls-files", "--error-unmatch", "--"]).arg(file);
        file.is_file() && ask(&mut tracked).is_err()
    };
    let mut files = Vec::new();
    for place in here.ancestors().filter(|place| !is_seen_anyway(place)) {
        let [old, file] = ["config", "config.toml"].map(|name| place.join(".cargo").join(name));
        if is_uncommitted(&old) {
            output::warn(format_args!(
                "the base is built without `{}`; rename it to `config.toml`",
                old.display()
            ));
        }
        files.extend(Some(file).filter(is_uncommitted));
    }
    if files.is_empty() {
        return Ok(());
    }
    // The last one included wins, as the nearest one does.
    files.reverse();
    let include = toml::Value::try_from(files).map_err(io::Error::other)?;
    fs::create_dir(folder.join(".cargo"))?;
    fs::write(folder.join(".cargo/config.toml"), format!("include = {include}\n"))
}
