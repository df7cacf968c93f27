//! A file's decoded text, and positions in it.

use std::path::PathBuf;
use std::sync::OnceLock;

use encoding_rs::{Encoding, UTF_8, UTF_16BE};

use super::{Fault, Span};
use crate::finding::{Excerpt, Location};

pub struct Source {
    /// As the user named it.
    pub name: String,
    /// None for standard input and for what came from a cluster.
    pub path: Option<PathBuf>,
    pub text: String,
    /// What the file's byte order mark said, if it had one.
    marked_as: Option<&'static Encoding>,
    line_starts: OnceLock<Vec<u32>>,
    /// How many characters precede each block, so that a column in a very long line need not be counted from its start.
    characters_before: OnceLock<Vec<usize>>,
}

/// Why a source, or part of it, could not be read.
#[derive(Debug, thiserror::Error)]
#[error("{file}{}: {cause}", .location.as_ref().map(|at| format!(":{}:{}", at.line, at.column)).unwrap_or_default())]
pub struct Error {
    pub file: String,
    pub cause: String,
    /// Where the content is at fault, as opposed to our access to it.
    pub location: Option<Box<Location>>,
}

/// Bytes of context on each side of an excerpt's mark.
const CONTEXT: usize = 80;
const BLOCK: usize = 1024;

impl Source {
    pub fn new(name: impl Into<String>, text: impl Into<String>) -> Self {
        let (line_starts, characters_before) = Default::default();
        Self { name: name.into(), path: None, text: text.into(), marked_as: None, line_starts, characters_before }
    }

    pub fn decode(name: String, path: Option<PathBuf>, bytes: Vec<u8>) -> Result<Self, Error> {
        let marked_as = Encoding::for_bom(&bytes).map(|(encoding, _)| encoding);
        let (text, encoding, malformed) = UTF_8.decode(&bytes);
        let text = match text {
            std::borrow::Cow::Borrowed(_) if marked_as.is_none() => String::from_utf8(bytes).unwrap_or_default(),
            text => text.into_owned(),
        };
        let source = Self { path, marked_as, ..Self::new(name, text) };
        match source.text.find(char::REPLACEMENT_CHARACTER).filter(|_| malformed) {
            Some(at) => Err(source.error(&Fault::syntax(at, format!("the text is not valid {}", encoding.name())))),
            None => Ok(source),
        }
    }

    /// The text in the encoding that the file had.
    pub fn encode(&self) -> Vec<u8> {
        let text = self.text.as_str();
        let units = "\u{feff}".encode_utf16().chain(text.encode_utf16());
        match self.marked_as {
            None => text.into(),
            Some(encoding) if encoding == UTF_8 => format!("\u{feff}{text}").into(),
            Some(encoding) if encoding == UTF_16BE => units.flat_map(u16::to_be_bytes).collect(),
            Some(_) => units.flat_map(u16::to_le_bytes).collect(),
        }
    }

    /// The same file with other text.
    pub fn with_text(&self, text: String) -> Self {
        Self { path: self.path.clone(), marked_as: self.marked_as, ..Self::new(self.name.clone(), text) }
    }

    pub fn error(&self, fault: &Fault) -> Error {
        let location = Some(Box::new(self.locate(fault.at..fault.at)));
        Error { file: self.name.clone(), cause: fault.cause.clone(), location }
    }

    /// The line, from 1, that a byte is on.
    pub fn line_of(&self, at: usize) -> usize {
        self.line_starts().partition_point(|&start| start as usize <= at)
    }

    fn line_starts(&self) -> &[u32] {
        self.line_starts.get_or_init(|| {
            let bytes = self.text.as_bytes();
            let breaks = memchr::memchr2_iter(b'\n', b'\r', bytes).filter(|&at| !bytes[at..].starts_with(b"\r\n"));
            std::iter::once(0).chain(breaks.map(|at| at as u32 + 1)).collect()
        })
    }

    fn characters_in(&self, span: Span) -> usize {
        let count = |bytes: &[u8]| bytes.iter().filter(|byte| !matches!(byte, 0x80..0xc0)).count();
        let bytes = self.text.as_bytes();
        if span.len() < BLOCK {
            return count(&bytes[span]);
        }
        let totals = self.characters_before.get_or_init(|| {
            let mut totals = vec![0];
            bytes.chunks(BLOCK).for_each(|block| totals.push(totals[totals.len() - 1] + count(block)));
            totals
        });
        let before = |at: usize| totals[at / BLOCK] + count(&bytes[at - at % BLOCK..at]);
        before(span.end) - before(span.start)
    }

    /// Standard input, a pipe or a program's output: nothing that a person can open.
    pub fn is_stream(&self) -> bool {
        self.path.as_ref().is_none_or(|path| ["/dev/fd", "/dev/stdin", "/proc"].iter().any(|it| path.starts_with(it)))
    }

    pub fn locate(&self, span: Span) -> Location {
        let text = &self.text;
        let start = text.floor_char_boundary(span.start.min(text.trim_end_matches(['\r', '\n']).len()));
        let line = self.line_of(start);
        let line_start = self.line_starts()[line - 1] as usize;
        let from = text.ceil_char_boundary(start.saturating_sub(CONTEXT).max(line_start));
        let rest = &text[start..text.floor_char_boundary(start + 2 * CONTEXT)];
        let rest = rest.split(['\r', '\n']).next().unwrap_or_default();
        let marked = start - from..start - from + rest.floor_char_boundary(span.end.saturating_sub(start));
        let excerpt = Some(Excerpt { text: text[from..start + rest.len()].to_owned(), marked });
        let (file, column) = (self.name.clone(), self.characters_in(line_start..start) + 1);
        Location { file, line, column, excerpt, source: None, is_in_stream: self.is_stream(), is_among_others: false }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::testing::seeded(32))]

        #[test]
        fn a_column_counts_characters_in_a_line_of_any_length(above in "[aé𝄞]{0,900}", before in "[aé𝄞]{0,2000}") {
            let source = Source::new("a", format!("{above}\n{before}x"));
            let at = source.locate(source.text.len() - 1..source.text.len());
            prop_assert_eq!((at.line, at.column), (2, before.chars().count() + 1));
        }
    }
}
