//! Watches the parser's events for what YAML 1.2 allows and kubectl's scanner does not.

use granit_parser::{Event as Yaml, StructureStyle, Tag};

use super::{OLD_LINE_BREAKS, decode_binary, fault, has_old_line_breaks, is_binary, parse, with_line_feeds};
use crate::manifest::tree::{Fault, Type};
use crate::manifest::{Span, scalar};

const TAB: &str = "a tab cannot indent, not even a blank line or what follows a `-`";

pub struct Watch<'s> {
    text: &'s str,
    has_tabs: bool,
    /// The open lists and maps, outermost first.
    open: Vec<Collection>,
    /// Where the last scalar or bracket ended.
    read_to: usize,
    is_after_plain: bool,
    first: Option<Fault>,
}

#[derive(Clone, Copy)]
enum Collection {
    Block { start: usize },
    Flow,
}

impl<'s> Watch<'s> {
    pub fn new(text: &'s str) -> Self {
        Self { text, has_tabs: text.contains('\t'), open: Vec::new(), read_to: 0, is_after_plain: false, first: None }
    }

    pub fn see(&mut self, event: &Yaml, span: &Span) {
        match event {
            Yaml::MappingStart { style, .. } | Yaml::SequenceStart { style, .. } => {
                if *style == StructureStyle::Block {
                    self.open.push(Collection::Block { start: span.start });
                } else {
                    self.advance(span, false);
                    self.open.push(Collection::Flow);
                }
            }
            Yaml::MappingEnd { .. } | Yaml::SequenceEnd { .. } => {
                if self.is_in_brackets() {
                    self.advance(span, false);
                } else {
                    self.check_tabs_before(span.start);
                }
                self.open.pop();
            }
            Yaml::Scalar { value, style, tag, .. } if !style.is_omitted() => {
                if style.is_plain() {
                    self.check_plain(span);
                } else if style.is_double_quoted() {
                    self.check_escapes(span);
                } else if !style.is_single_quoted() {
                    self.check_block(span);
                }
                if let Some(tag) = tag {
                    self.check_tag(tag, value, span.start);
                }
                self.advance(span, style.is_plain());
            }
            Yaml::Alias { .. } => self.advance(span, false),
            Yaml::Anchor { name, .. } if !name.bytes().all(|c| c.is_ascii_alphanumeric() || b"-_".contains(&c)) => {
                self.refuse(span.start, "an anchor's name can have only letters, digits, `-` and `_`");
            }
            _ => {}
        }
    }

    pub fn finish(mut self) -> Option<Fault> {
        self.check_tabs_before(self.text.len());
        self.check_old_line_breaks();
        self.first
    }

    fn refuse(&mut self, at: usize, cause: impl Into<String>) {
        self.first.get_or_insert_with(|| Fault::syntax(at, cause));
    }

    fn is_in_brackets(&self) -> bool {
        matches!(self.open.last(), Some(Collection::Flow))
    }

    fn advance(&mut self, token: &Span, is_plain: bool) {
        if !token.is_empty() {
            self.check_tabs_before(token.start);
            (self.read_to, self.is_after_plain) = (token.end, is_plain);
        }
    }

    /// Outside brackets, a tab cannot come before a line's first word, even on a line without one. The white space
    /// after an unquoted value is read with that value, which takes tabs once past its own indentation.
    fn check_tabs_before(&mut self, end: usize) {
        let start = self.read_to;
        if !self.has_tabs || end <= start || self.first.is_some() {
            return;
        }
        let between = &self.text[start..end];
        let blanks = if self.is_after_plain { between.len() - between.trim_ascii_start().len() } else { 0 };
        for (offset, _) in between.match_indices('\t') {
            let at = start + offset;
            let Some(column) = self.column_if_indenting(at) else { continue };
            let is_refused = if offset < blanks { column <= self.indentation() } else { !self.is_in_brackets() };
            if is_refused {
                return self.refuse(at, TAB);
            }
        }
        (self.read_to, self.is_after_plain) = (end, false);
    }

    fn column_if_indenting(&self, tab: usize) -> Option<usize> {
        let before = self.text[..tab].trim_end_matches([' ', '-', '?']);
        (before.is_empty() || before.ends_with(['\n', '\r'])).then_some(tab - before.len())
    }

    /// The column of the innermost list or map that is laid out by indentation.
    fn indentation(&self) -> usize {
        for collection in self.open.iter().rev() {
            if let Collection::Block { start } = *collection {
                return self.text[..start].bytes().rev().take_while(|byte| !b"\n\r".contains(byte)).count();
            }
        }
        0
    }

    fn check_plain(&mut self, span: &Span) {
        let written = &self.text[span.clone()];
        if self.has_tabs {
            let mut tabs = written.match_indices('\t').map(|(offset, _)| span.start + offset);
            let is_refused = |at: &usize| self.column_if_indenting(*at).is_some_and(|it| it <= self.indentation());
            if let Some(at) = tabs.find(is_refused) {
                self.refuse(at, TAB);
            }
        }
        if !self.is_in_brackets() {
            return;
        }
        if written.starts_with(':') {
            self.refuse(span.start, "within brackets, a value that starts with `:` needs quotes");
        } else if let Some(offset) = written.find('?') {
            self.refuse(span.start + offset, "within brackets, a value with `?` needs quotes");
        }
    }

    fn check_escapes(&mut self, span: &Span) {
        let mut at = span.start;
        while let Some(offset) = self.text.get(at..span.end).and_then(|rest| rest.find('\\')) {
            at += offset;
            match self.text.as_bytes()[at + 1..] {
                [b'/', ..] => self.refuse(at, "`\\/` is no escape; write `/`"),
                [b'u', b'd' | b'D', b'8' | b'9' | b'a'..=b'f' | b'A'..=b'F', ..] => {
                    self.refuse(at, "a surrogate pair is no escape; write the character, or `\\U` and eight digits");
                }
                _ => {}
            }
            at = self.text.ceil_char_boundary(at + 2);
        }
    }

    /// A block's lines can have tabs only past its indentation, which a digit in its header or its first line sets.
    fn check_block(&mut self, span: &Span) {
        if !self.has_tabs {
            return;
        }
        let written = self.text.get(self.read_to..span.end).unwrap_or_default();
        let Some((_, block)) = written.split_once(['|', '>']) else { return };
        let digit = block.trim_start_matches(['+', '-']).chars().next().and_then(|c| c.to_digit(10));
        let mut indent = digit.map(|digit| self.indentation() + digit as usize);
        for (offset, _) in block.match_indices('\n') {
            let line = &block[offset + 1..];
            let content = line.trim_start_matches(' ');
            let spaces = line.len() - content.len();
            if content.starts_with('\t') && indent.is_none_or(|indent| spaces < indent) {
                return self.refuse(span.end - content.len(), TAB);
            }
            if !content.starts_with(['\n', '\r']) {
                indent.get_or_insert(spaces);
            }
        }
    }

    fn check_tag(&mut self, tag: &Tag, value: &str, at: usize) {
        let is_of = |types: &[Type]| types.contains(&scalar::type_of(value));
        let fits = match tag.core_suffix() {
            Some("int") => is_of(&[Type::Integer]),
            Some("float") => is_of(&[Type::Integer, Type::Float]),
            Some("bool") => is_of(&[Type::Boolean]),
            Some("null") => is_of(&[Type::Null]),
            _ => !is_binary(tag) || decode_binary(value).is_some(),
        };
        if !fits {
            self.refuse(at, format!("this value is no `{}`", tag.original()));
        }
    }

    fn check_old_line_breaks(&mut self) {
        if !has_old_line_breaks(self.text) {
            return;
        }
        let broken = with_line_feeds(self.text);
        if let Some(error) = parse(&broken).find_map(Result::err) {
            let before = &self.text[..self.text.floor_char_boundary(fault(&error, &broken).at)];
            let at = before.rfind(OLD_LINE_BREAKS).or_else(|| self.text.find(OLD_LINE_BREAKS)).unwrap_or(0);
            self.refuse(at, "this invisible character ends the line");
        }
    }
}
