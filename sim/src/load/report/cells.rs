//! The rows and columns of imported tables, as a spreadsheet names them.

use super::origin::Span;
use std::collections::BTreeMap;
use std::fmt;

#[derive(Clone, Copy)]
pub struct Address {
    /// From 1.
    pub row: usize,
    /// From 0.
    pub column: usize,
}

/// The place and the address of each cell that holds something.
#[derive(Clone, Default)]
pub(super) struct Cells(BTreeMap<Span, (Span, Address)>);

impl Cells {
    pub fn add(&mut self, span: Span, address: Address) {
        self.0.insert(start_of(span), (span, address));
    }

    pub fn address(&self, span: Span) -> Option<Address> {
        let (_, (cell, address)) = self.0.range(..=start_of(span)).next_back()?;
        cell.contains(start_of(span)).then_some(*address)
    }
}

fn start_of(span: Span) -> Span {
    span.at(span.range().start..span.range().start)
}

impl fmt::Display for Address {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let places = std::iter::successors(Some(self.column), |rest| (rest / 26).checked_sub(1));
        let letters: Vec<_> = places.map(|rest| char::from(b'A' + (rest % 26) as u8)).collect();
        write!(f, "row {}, column {}", self.row, String::from_iter(letters.iter().rev()))
    }
}
