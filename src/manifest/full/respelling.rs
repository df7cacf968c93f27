//! Rewrites what kubectl accepts and YAML 1.2 does not, so that the parser reads it as kubectl does.

use std::borrow::Cow;

use granit_parser::{ErrorKind, Event as Yaml, ScanError, StructureStyle};

use super::{has_old_line_breaks, parse, position, with_line_feeds};
use crate::manifest::events::Event;
use crate::manifest::limits;
use crate::manifest::tree::{Fault, Style, Type};

pub struct Respelt {
    pub text: String,
    /// Where a byte was taken out of `text`, in order. All other changes keep the length.
    removals: Vec<usize>,
}

enum Quirk {
    /// The `-` of `[apply, -f, -]` and the `:` of `[echo, done:, x]` are ordinary characters.
    Indicator,
    /// `"a"# comment`.
    Comment,
    /// The string that starts here has `\'`.
    Apostrophe,
    /// Tabs indent the line that starts here, within brackets.
    Tabs,
    /// The text makes sense only if U+0085, U+2028 and U+2029 end lines.
    OldLineBreaks,
}

impl Respelt {
    /// `None` where the text needs no change.
    pub fn of(text: &str, base: usize) -> Result<Option<Self>, Fault> {
        if !may_have_quirk(text.as_bytes()) && !has_old_line_breaks(text) {
            return Ok(None);
        }
        let Some(mut next) = first_quirk(text) else { return Ok(None) };
        let mut respelt = Self { text: text.to_owned(), removals: Vec::new() };
        let mut read_again = 0;
        loop {
            respelt.mend(&next);
            let Some(later) = first_quirk(&respelt.text) else { return Ok(Some(respelt)) };
            read_again += later.0 as u64;
            if read_again > limits::REREAD_BYTES {
                let cause = "too many spellings that YAML 1.2 does not allow, such as this one".to_owned();
                return Err(Fault::limit(base + respelt.in_original(later.0), cause));
            }
            next = later;
        }
    }

    pub fn in_original(&self, at: usize) -> usize {
        at + self.removals.partition_point(|&removal| removal < at)
    }

    fn mend(&mut self, &(at, ref quirk): &(usize, Quirk)) {
        match quirk {
            Quirk::Indicator => self.text.replace_range(at..=at, "_"),
            Quirk::Comment => {
                let length = self.text[at..].find(['\n', '\r']).unwrap_or(self.text.len() - at);
                self.text.replace_range(at..at + length, &" ".repeat(length));
            }
            Quirk::Tabs => {
                let length = indentation(&self.text[at..]).len();
                self.text.replace_range(at..at + length, &" ".repeat(length));
            }
            Quirk::OldLineBreaks => self.text = with_line_feeds(&self.text),
            Quirk::Apostrophe => {
                let mut mended = String::with_capacity(self.text.len());
                let mut kept_from = 0;
                for backslash in escaped_apostrophes(&self.text, at) {
                    mended.push_str(&self.text[kept_from..backslash]);
                    self.removals.push(mended.len());
                    kept_from = backslash + 1;
                }
                self.text = mended + &self.text[kept_from..];
            }
        }
    }
}

/// Spares most texts a second reading.
fn may_have_quirk(text: &[u8]) -> bool {
    let follows = |at: usize, before: &[u8]| at > 0 && before.contains(&text[at - 1]);
    memchr::memchr3_iter(b',', b']', b'}', text).any(|at| follows(at, b"-:"))
        || memchr::memchr_iter(b'\'', text).any(|at| follows(at, b"\\"))
        || memchr::memchr_iter(b'\t', text).any(|at| follows(at, b" \n"))
        || memchr::memchr_iter(b'#', text).any(|at| follows(at, b"\"'[]{},:|>+-123456789"))
}

fn first_quirk(text: &str) -> Option<(usize, Quirk)> {
    let mut in_brackets = Vec::new();
    for next in parse(text) {
        match next {
            Ok((Yaml::MappingStart { style, .. } | Yaml::SequenceStart { style, .. }, _)) => {
                in_brackets.push(style != StructureStyle::Block);
            }
            Ok((Yaml::MappingEnd { .. } | Yaml::SequenceEnd { .. }, _)) => drop(in_brackets.pop()),
            Ok((Yaml::Scalar { style, .. }, span)) if style.is_plain() && in_brackets.last() == Some(&true) => {
                if !style.is_omitted() && matches!(text.as_bytes()[span.end..], [b':', b',' | b']' | b'}', ..]) {
                    return Some((span.end, Quirk::Indicator));
                }
            }
            Ok(_) => {}
            Err(error) => return quirk_behind(&error, text),
        }
    }
    None
}

fn quirk_behind(error: &ScanError, text: &str) -> Option<(usize, Quirk)> {
    let at = position(error, text);
    let line = text[..at].rfind('\n').map_or(0, |end| end + 1);
    match (error.kind(), text.as_bytes().get(at)) {
        (ErrorKind::PlainScalarStartsWithDashFlowIndicator, Some(b'-')) => Some((at, Quirk::Indicator)),
        (ErrorKind::CommentNotSeparated, Some(b'#')) => Some((at, Quirk::Comment)),
        (ErrorKind::UnknownQuotedScalarEscape, Some(b'"')) if !escaped_apostrophes(text, at).is_empty() => {
            Some((at, Quirk::Apostrophe))
        }
        (ErrorKind::TabInBlockIndentation, _)
            if indentation(&text[line..]).contains('\t') && ends_in_brackets(&text[..line]) =>
        {
            Some((line, Quirk::Tabs))
        }
        _ if has_old_line_breaks(text) && parse(&with_line_feeds(text)).all(|next| next.is_ok()) => {
            Some((at, Quirk::OldLineBreaks))
        }
        _ => None,
    }
}

fn indentation(line: &str) -> &str {
    &line[..line.len() - line.trim_start_matches([' ', '\t']).len()]
}

fn ends_in_brackets(text: &str) -> bool {
    parse(text).find_map(Result::err).is_some_and(|error| {
        matches!(
            error.kind(),
            ErrorKind::UnclosedFlowCollection { .. }
                | ErrorKind::UnexpectedEofFlowSequence
                | ErrorKind::UnexpectedEofFlowMapping
        )
    })
}

/// The backslash of each `\'` in the string whose opening quote is at `quote`.
fn escaped_apostrophes(text: &str, quote: usize) -> Vec<usize> {
    let mut found = Vec::new();
    let mut bytes = text.bytes().enumerate().skip(quote + 1);
    while let Some((at, byte)) = bytes.next()
        && byte != b'"'
    {
        if byte == b'\\' && bytes.next().is_some_and(|(_, escaped)| escaped == b'\'') {
            found.push(at);
        }
    }
    found
}

/// An event of the respelt text as the original has it, where it is `written`.
pub fn restore<'s>(event: Event<'_>, written: &str) -> Event<'s> {
    match event {
        Event::Scalar { text, of, style, anchor } => {
            let mut text = text.into_owned();
            // An indicator is always a scalar's last character.
            if style == Style::Plain && text.ends_with('_') && written.ends_with(['-', ':']) {
                text.replace_range(text.len() - 1.., &written[written.len() - 1..]);
                return Event::Scalar { text: Cow::Owned(text), of: Type::String, style, anchor };
            }
            Event::Scalar { text: Cow::Owned(text), of, style, anchor }
        }
        Event::Open { of, style, anchor } => Event::Open { of, style, anchor },
        Event::Close => Event::Close,
        Event::Alias { anchor } => Event::Alias { anchor },
    }
}
