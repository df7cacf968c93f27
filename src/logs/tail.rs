//! The end of a log as text, for `snapshot --logs`.

use std::collections::VecDeque;

use jiff::Timestamp;

use super::lines::Reader;
use crate::credentials::masked;

const MOST_BYTES: usize = 2 << 20;

#[derive(Default)]
pub struct Tail {
    lines: VecDeque<String>,
    bytes: usize,
}

impl Reader for Tail {
    fn read(&mut self, time: Option<Timestamp>, text: &str) {
        let line = time.map_or_else(|| format!("{text}\n"), |time| format!("{time:.9} {text}\n"));
        self.bytes += line.len();
        self.lines.push_back(line);
        while self.bytes > MOST_BYTES {
            self.bytes -= self.lines.pop_front().map_or(0, |oldest| oldest.len());
        }
    }
}

impl Tail {
    /// Masked as a whole, since a private key takes many lines.
    pub fn masked_text(self) -> String {
        masked(&self.lines.into_iter().collect::<String>())
    }
}
