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

impl Source {
    pub fn new(name: impl Into<String>, text: impl Into<String>) -> Self {
        Self { name: name.into(), path: None, text: text.into(), marked_as: None, line_starts: OnceLock::new() }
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
        Location { file: self.name.clone(), line, column: text[line_start..start].chars().count() + 1, excerpt }
    }
}
