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
    parse(&input::read(path, LARGEST)?).map_err(|cause| input::cannot_read(path, cause))
}

pub fn parse<T: Versioned + DeserializeOwned>(bytes: &[u8]) -> Result<T, String> {
    let Label { kind, format } = serde_json::from_slice(bytes).map_err(|e| e.to_string())?;
    if kind.as_deref() != Some(T::KIND) {
        return Err(format!("its `kind` is not \"{}\"", T::KIND));
    } else if format != Some(T::FORMAT) {
        let found = format.map_or("none".to_owned(), |format| format.to_string());
        return Err(format!("its `format` is {found}, and this version reads {}", T::FORMAT));
    }
    serde_json::from_slice(bytes).map_err(|error| error.to_string())
}
