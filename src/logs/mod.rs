//! Pods' logs, each reduced to a few facts as it streams in. Only `why` reads them, and no write rests on one.

pub mod deaths;
pub mod digest;
mod exceptions;
pub mod known;
pub mod lines;
pub mod rhythm;
pub mod tail;

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use jiff::Timestamp;

use crate::credentials::masked;
use crate::text::clipped;
pub use digest::Digest;

/// The log of one run of one container.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct LogId {
    pub namespace: String,
    pub pod: String,
    pub container: String,
    pub previous: bool,
}

impl fmt::Display for LogId {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}log of {}/{}", if self.previous { "previous " } else { "" }, self.pod, self.container)
    }
}

/// How far back a log is read.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Reach {
    Tail,
    Far,
}

impl Reach {
    pub fn lines(self) -> usize {
        match self {
            Self::Tail => 300,
            Self::Far => 10_000,
        }
    }
}

/// A line that is safe to show: short, and with its credentials masked.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Quote {
    pub time: Option<Timestamp>,
    pub text: String,
}

impl Quote {
    pub fn new(time: Option<Timestamp>, text: &str) -> Self {
        let text = masked(text.trim());
        // An error may be glued to the end of a long line.
        let fragment = known::fragment_of_line(&text).and_then(|fragment| fragment.split('…').next());
        let text = match fragment.and_then(|fragment| text.find(fragment)) {
            Some(at @ 200..) => format!("…{}", clipped(&text[text.floor_char_boundary(at - 60)..])),
            _ => clipped(&text).into_owned(),
        };
        Self { time, text }
    }
}

/// The logs that were read. Asking for another is recorded, so that the caller can fetch it and ask again.
#[derive(Default)]
pub struct Logs {
    /// The error says why one could not be read.
    read: BTreeMap<LogId, Result<Digest, String>>,
    /// Those that have earlier lines than were read.
    cut: BTreeSet<LogId>,
    wanted: RefCell<BTreeSet<LogId>>,
    wanted_further: RefCell<BTreeSet<LogId>>,
}

impl Logs {
    pub fn get(&self, id: &LogId) -> Result<&Digest, &str> {
        match self.read.get(id) {
            Some(outcome) => outcome.as_ref().map_err(String::as_str),
            None => {
                self.wanted.borrow_mut().insert(id.clone());
                Err("it was not read")
            }
        }
    }

    pub fn is_pending(&self, id: &LogId) -> bool {
        !self.read.contains_key(id)
    }

    pub fn look_further_back(&self, id: &LogId) {
        if self.cut.contains(id) {
            self.wanted_further.borrow_mut().insert(id.clone());
        }
    }

    /// What was asked for since the last call. Tails come first, since they may make the rest needless.
    pub fn take_wanted(&mut self) -> (BTreeSet<LogId>, Reach) {
        let (tails, further) = (self.wanted.take(), self.wanted_further.take());
        if tails.is_empty() { (further, Reach::Far) } else { (tails, Reach::Tail) }
    }

    pub fn put(&mut self, id: LogId, outcome: Result<Digest, String>, is_cut: bool) {
        let had_tail = self.cut.remove(&id);
        if is_cut {
            self.cut.insert(id.clone());
        }
        if outcome.is_ok() || !had_tail {
            self.read.insert(id, outcome);
        }
    }
}
