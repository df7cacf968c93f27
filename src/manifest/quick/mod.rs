//! Reads the YAML that nearly all manifests are written in, several times faster than the full parser.
//!
//! It gives the events that the full parser would, and stops at the first thing that is unusual or wrong: an anchor, a
//! tag, a tab, odd indentation, anything that kubectl refuses. The full parser then takes over from that event, so this
//! reader never judges a text.

mod scalars;
#[cfg(test)]
mod tests;

use super::events::{Event, NO_ANCHOR};
use super::tree::{Fault, Style, Type};
use super::{Span, limits};
use scalars::Scalar;

pub enum Stop {
    Unusual,
    Refused(Fault),
}

type Step<T = ()> = Result<T, Stop>;

fn usual(condition: bool) -> Step {
    if condition { Ok(()) } else { Err(Stop::Unusual) }
}

pub fn read<'s>(text: &'s str, receive: impl FnMut(Event<'s>, Span) -> Result<(), Fault>) -> Step {
    usual(has_only_ordinary_characters(text))?;
    let mut reader = Reader { text, at: 0, line_start: 0, is_looking_ahead: false, receive };
    reader.skip_to_content();
    usual(reader.column() == Some(0))?;
    let key = reader.key()?;
    reader.map(0, key)?;
    usual(reader.column().is_none())
}

fn has_only_ordinary_characters(text: &str) -> bool {
    // Without an early exit, the compiler checks many bytes at a time.
    let has_control =
        text.bytes().fold(false, |found, byte| found | ((byte < b' ') & (byte != b'\n')) | (byte == 0x7f));
    let is_special =
        |c: char| matches!(c, '\u{80}'..='\u{9f}' | '\u{2028}' | '\u{2029}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}');
    !has_control && (text.is_ascii() || !text.contains(is_special))
}

/// Each method that reads a block's value leaves `at` on the first content of a later line.
struct Reader<'s, F> {
    text: &'s str,
    at: usize,
    line_start: usize,
    /// Sends no events.
    is_looking_ahead: bool,
    receive: F,
}

impl<'s, F: FnMut(Event<'s>, Span) -> Result<(), Fault>> Reader<'s, F> {
    /// The text ends as a line does.
    fn byte(&self, at: usize) -> u8 {
        self.text.as_bytes().get(at).copied().unwrap_or(b'\n')
    }

    fn is_blank(&self, at: usize) -> bool {
        matches!(self.byte(at), b' ' | b'\n')
    }

    fn is_at(&self, indicator: u8) -> bool {
        self.byte(self.at) == indicator && self.is_blank(self.at + 1)
    }

    /// `None` at the end of the text.
    fn column(&self) -> Option<usize> {
        (self.at < self.text.len()).then(|| self.at - self.line_start)
    }

    fn after_spaces(&self, mut at: usize) -> usize {
        while self.byte(at) == b' ' {
            at += 1;
        }
        at
    }

    fn end_of_line(&self, at: usize) -> usize {
        memchr::memchr(b'\n', &self.text.as_bytes()[at..]).map_or(self.text.len(), |length| at + length)
    }

    fn skip_to_content(&mut self) {
        while self.at < self.text.len() {
            match self.byte(self.at) {
                b' ' => self.at = self.after_spaces(self.at),
                b'\n' => (self.at, self.line_start) = (self.at + 1, self.at + 1),
                b'#' if self.at == 0 || self.is_blank(self.at - 1) => self.at = self.end_of_line(self.at),
                _ => break,
            }
        }
    }

    /// Skips to the next content, and says whether that is on a later line.
    fn leaves_line(&mut self) -> bool {
        let line = self.line_start;
        self.skip_to_content();
        self.line_start != line || self.column().is_none()
    }

    fn end_line(&mut self) -> Step {
        usual(self.leaves_line())
    }

    fn send(&mut self, event: Event<'s>, span: Span) -> Step {
        if self.is_looking_ahead { Ok(()) } else { (self.receive)(event, span).map_err(Stop::Refused) }
    }

    fn send_scalar(&mut self, Scalar { text, style, span }: Scalar<'s>) -> Step {
        let of = if style == Style::Plain { super::scalar::type_of(&text) } else { Type::String };
        self.send(Event::Scalar { text, of, style, anchor: NO_ANCHOR }, span)
    }

    fn key(&mut self) -> Step<Scalar<'s>> {
        usual(self.column() != Some(0) || !["---", "..."].iter().any(|mark| self.text[self.at..].starts_with(mark)))?;
        let key = self.scalar(usize::MAX, false)?;
        usual(self.follows_key(&key))?;
        Ok(key)
    }

    /// YAML looks only so far for a key's colon.
    fn follows_key(&self, scalar: &Scalar) -> bool {
        self.is_at(b':') && scalar.span.start >= self.line_start && self.at - scalar.span.start < 1000
    }

    fn map(&mut self, column: usize, mut key: Scalar<'s>) -> Step {
        self.send(
            Event::Open { of: Type::Map, style: Style::Block, anchor: NO_ANCHOR },
            key.span.start..key.span.start,
        )?;
        loop {
            self.send_scalar(key)?;
            self.value(column, true)?;
            if self.column() != Some(column) {
                return self.close(column);
            }
            key = self.key()?;
        }
    }

    fn list(&mut self, column: usize) -> Step {
        self.send(Event::Open { of: Type::List, style: Style::Block, anchor: NO_ANCHOR }, self.at..self.at)?;
        while self.column() == Some(column) && self.is_at(b'-') {
            self.value(column, false)?;
        }
        self.close(column)
    }

    fn close(&mut self, column: usize) -> Step {
        usual(self.column() <= Some(column))?;
        self.send(Event::Close, self.at..self.at)
    }

    /// What follows the `:` or `-` at hand, in a block at the column `parent`.
    fn value(&mut self, parent: usize, is_of_key: bool) -> Step {
        self.at += 1;
        let after_indicator = self.at;
        let is_below = self.leaves_line();
        let is_its_list = is_of_key && self.column() == Some(parent) && self.is_at(b'-');
        let Some(column) = self.column().filter(|column| !is_below || *column > parent || is_its_list) else {
            return self.send_scalar(Scalar {
                text: "".into(),
                style: Style::Plain,
                span: after_indicator..after_indicator,
            });
        };
        let may_open_block = is_below || !is_of_key;
        match self.byte(self.at) {
            b'-' if may_open_block && self.is_at(b'-') => self.list(column),
            b'[' | b'{' => self.whole_flow(parent),
            b'|' | b'>' => {
                let scalar = self.block_scalar(parent)?;
                self.skip_to_content();
                self.send_scalar(scalar)
            }
            _ => {
                let scalar = self.scalar(parent, false)?;
                if may_open_block && self.follows_key(&scalar) {
                    return self.map(column, scalar);
                }
                self.end_line()?;
                self.send_scalar(scalar)
            }
        }
    }

    /// Brackets may turn out to be a key, whose map would have had to be opened first. Such are read twice.
    fn whole_flow(&mut self, parent: usize) -> Step {
        let start = (self.at, self.line_start);
        let line = &self.text.as_bytes()[self.at..self.end_of_line(self.at)];
        let is_before_colon = |close: usize| self.byte(self.after_spaces(self.at + close + 1)) == b':';
        let may_be_key =
            !matches!(line.last(), Some(b']' | b'}')) || memchr::memchr2_iter(b']', b'}', line).any(is_before_colon);
        let passes: &[bool] = if may_be_key { &[true, false] } else { &[false] };
        for &is_looking_ahead in passes {
            ((self.at, self.line_start), self.is_looking_ahead) = (start, is_looking_ahead);
            self.flow(parent, 0)?;
            self.end_line()?;
        }
        Ok(())
    }

    fn flow(&mut self, parent: usize, depth: usize) -> Step {
        let (of, closer) = match self.byte(self.at) {
            b'[' => (Type::List, b']'),
            b'{' => (Type::Map, b'}'),
            _ => return self.scalar(usize::MAX, true).and_then(|scalar| self.send_scalar(scalar)),
        };
        usual(depth < limits::DEPTH)?;
        self.send(Event::Open { of, style: Style::Flow, anchor: NO_ANCHOR }, self.at..self.at + 1)?;
        self.at += 1;
        while self.next_in_flow(parent)? != closer {
            if of == Type::Map {
                let key = self.key_in_flow()?;
                self.send_scalar(key)?;
            }
            self.flow(parent, depth + 1)?;
            match self.next_in_flow(parent)? {
                b',' => self.at += 1,
                other => usual(other == closer)?,
            }
        }
        self.at += 1;
        self.send(Event::Close, self.at - 1..self.at)
    }

    fn key_in_flow(&mut self) -> Step<Scalar<'s>> {
        let key = self.scalar(usize::MAX, true)?;
        usual(self.follows_key(&key))?;
        self.at = self.after_spaces(self.at + 1);
        Ok(key)
    }

    fn next_in_flow(&mut self, parent: usize) -> Step<u8> {
        usual(!self.leaves_line() || self.column() > Some(parent))?;
        Ok(self.byte(self.at))
    }
}
