//! Result files. Each is one JSON object that says what it is and in which format.

use crate::io::failure::Failure;
use crate::io::input;
use crate::io::output::OutputFile;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use std::path::Path;

const LARGEST: u64 = 1 << 30;

pub trait Versioned {
    const KIND: &'static str;
    const FORMAT: u32;
    /// The formats from this one on are read. A field that an older one lacks is absent.
    const OLDEST_FORMAT: u32 = Self::FORMAT;
    /// One that was written before it had a `kind`.
    const FORMAT_WITHOUT_KIND: Option<u32> = None;

    /// What is printed and written: its own fields after `kind` and `format`.
    fn labelled(&self) -> impl Serialize
    where
        Self: Serialize + Sized,
    {
        Labelled { kind: Self::KIND, format: Self::FORMAT, fields: self }
    }
}

#[derive(Serialize)]
struct Labelled<'a, T> {
    kind: &'static str,
    format: u32,
    #[serde(flatten)]
    fields: &'a T,
}

#[derive(Deserialize)]
struct Label {
    kind: Option<String>,
    format: Option<u32>,
}

pub fn write(mut file: OutputFile, result: &(impl Versioned + Serialize)) -> Result<(), Failure> {
    file.write_with(|out| Ok(serde_json::to_writer_pretty(out, &result.labelled())?))?;
    file.write("\n")?;
    file.finish()
}

pub fn read<T: Versioned + DeserializeOwned>(path: &Path) -> Result<T, Failure> {
    parse(text(path)?.as_bytes()).map_err(|cause| input::cannot_read(path, cause))
}

/// PowerShell's `>` writes UTF-16, or UTF-8 with a byte order mark.
pub fn text(path: &Path) -> Result<String, Failure> {
    input::decode(&input::read(path, LARGEST)?).map_err(|cause| input::cannot_read(path, cause))
}

pub fn parse<T: Versioned + DeserializeOwned>(bytes: &[u8]) -> Result<T, String> {
    let Label { kind, format } = serde_json::from_slice(bytes).map_err(|e| e.to_string())?;
    let needs_no_kind = format.is_some() && format == T::FORMAT_WITHOUT_KIND;
    if !kind.map_or(needs_no_kind, |kind| kind == T::KIND) {
        return Err(format!("its `kind` is not \"{}\"", T::KIND));
    } else if !format.is_some_and(|format| (T::OLDEST_FORMAT..=T::FORMAT).contains(&format)) {
        let found = format.map_or("none".to_owned(), |format| format.to_string());
        return Err(format!("its `format` is {found}, and this version reads up to {}", T::FORMAT));
    }
    serde_json::from_slice(bytes).map_err(|error| error.to_string())
}
