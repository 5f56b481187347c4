//! TOML files that state their `format`.

use serde::Deserialize;
use serde::de::DeserializeOwned;

pub fn format_of(text: &str) -> Result<u32, String> {
    #[derive(Deserialize)]
    struct Version {
        format: u32,
    }
    from_toml(text).map(|Version { format }| format)
}

/// Another format may have other keys, so its number is read first.
pub fn parse<T: DeserializeOwned>(text: &str, known: u32) -> Result<T, String> {
    match format_of(text)? {
        format if format == known => from_toml(text),
        format => Err(format!("it has format {format}, and this fracas reads format {known}")),
    }
}

fn from_toml<T: DeserializeOwned>(text: &str) -> Result<T, String> {
    toml::from_str(text).map_err(|error| error.to_string().trim_end().to_owned())
}
