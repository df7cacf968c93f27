//! Text as a stream of events, cut into documents as kubectl cuts it.

use std::borrow::Cow;

use granit_parser::{ErrorKind, Parser, ScanError, StructureStyle};

use super::tree::{Fault, Style, Type};
use super::{Span, json, limits, quick, scalar};

#[derive(Debug)]
pub enum Event<'s> {
    Scalar { text: Cow<'s, str>, of: Type, style: Style, anchor: usize },
    Open { of: Type, style: Style, anchor: usize },
    Close,
    Alias { anchor: usize },
}

/// The anchor of a node that has none.
pub const NO_ANCHOR: usize = 0;

/// The stretches between `---` lines. Each is read by itself, so that a fault in one hides no other.
pub fn chunks(text: &str) -> impl Iterator<Item = Span> {
    let separators = memchr::memmem::find_iter(text.as_bytes(), b"\n---").map(|at| at + 1).filter(|&at| {
        let after_directive = text[..at - 1].rsplit('\n').next().is_some_and(|line| line.starts_with('%'));
        text.as_bytes().get(at + 3).is_none_or(u8::is_ascii_whitespace) && !after_directive
    });
    let mut start = 0;
    separators.chain([text.len()]).map(move |end| std::mem::replace(&mut start, end)..end)
}

pub fn read<'s>(
    text: &'s str,
    chunk: Span,
    mut receive: impl FnMut(Event<'s>, Span) -> Result<(), Fault>,
) -> Result<(), Fault> {
    let (base, text) = (chunk.start, &text[chunk]);
    let mut receive = |event, span: Span| receive(event, base + span.start..base + span.end);
    let read_as_yaml = |receive| read_yaml(text, base, receive);
    match json::check(text) {
        Some(Ok(())) => json::read(text, &mut receive),
        // YAML's flow style starts as JSON does. Of two faults, the later is by the parser that understood more.
        Some(Err((at, cause))) => read_as_yaml(&mut receive).map_err(|fault| {
            if fault.is_limit || fault.at > base + at { fault } else { Fault::syntax(base + at, cause) }
        }),
        None => read_as_yaml(&mut receive),
    }
}

fn read_yaml<'s>(
    text: &'s str,
    base: usize,
    receive: &mut impl FnMut(Event<'s>, Span) -> Result<(), Fault>,
) -> Result<(), Fault> {
    let mut sent = 0_usize;
    let read = quick::read(text, |event, span| {
        sent += 1;
        receive(event, span)
    });
    match read {
        Ok(()) => Ok(()),
        Err(quick::Stop::Refused(fault)) => Err(fault),
        Err(quick::Stop::Unusual) => read_in_full(text, base, &mut |event, span| {
            let is_new = sent == 0;
            sent = sent.saturating_sub(1);
            if is_new { receive(event, span) } else { Ok(()) }
        }),
    }
}

pub fn read_in_full<'s>(
    text: &'s str,
    base: usize,
    receive: &mut impl FnMut(Event<'s>, Span) -> Result<(), Fault>,
) -> Result<(), Fault> {
    use granit_parser::Event as Yaml;
    let options = granit_parser::options! {
        emit_comments: false,
        block_scalar_eof_without_line_feed: true,
        block_scalar_indent_at_least_one: true,
    };
    let collection = |of, style, anchor| Event::Open {
        of,
        style: if style == StructureStyle::Block { Style::Block } else { Style::Flow },
        anchor,
    };
    for next in Parser::new_from_str_with_options(text, options) {
        let (event, span) = next.map_err(|error| fault(&error, text, base))?;
        let event = match event {
            Yaml::Scalar { value, style, anchor_id, tag, .. } => {
                let text = if style.is_omitted() { Cow::Borrowed("") } else { value };
                let of = match tag.as_ref().map(|tag| tag.core_suffix()) {
                    None if style.is_plain() => scalar::type_of(&text),
                    Some(Some("int" | "float" | "bool" | "null")) => scalar::type_of(&text),
                    _ => Type::String,
                };
                let style = match style {
                    _ if style.is_plain() => Style::Plain,
                    _ if style.is_single_quoted() => Style::SingleQuoted,
                    _ if style.is_double_quoted() => Style::DoubleQuoted,
                    _ => Style::Block,
                };
                Event::Scalar { text, of, style, anchor: anchor_id }
            }
            Yaml::MappingStart { style, anchor_id, .. } => collection(Type::Map, style, anchor_id),
            Yaml::SequenceStart { style, anchor_id, .. } => collection(Type::List, style, anchor_id),
            Yaml::MappingEnd { .. } | Yaml::SequenceEnd { .. } => Event::Close,
            Yaml::Alias { anchor_id, .. } => Event::Alias { anchor: anchor_id },
            _ => continue,
        };
        let start = text.floor_char_boundary(span.start.byte_offset().unwrap_or(0));
        receive(event, start..text.floor_char_boundary(span.end.byte_offset().unwrap_or(0)).max(start))?;
    }
    Ok(())
}

fn fault(error: &ScanError, text: &str, base: usize) -> Fault {
    let marker = error.marker();
    let by_characters = || text.char_indices().nth(marker.index()).map_or(text.len(), |(at, _)| at);
    let at = base + marker.byte_offset().unwrap_or_else(by_characters);
    match error.kind() {
        ErrorKind::RecursionLimitExceeded => too_deep(at),
        // The parser points at the scalar before the tab.
        ErrorKind::TabInPlainScalar => Fault::syntax(
            at + text.get(at - base..).and_then(|rest| rest.find('\t')).unwrap_or(0),
            "a tab cannot indent",
        ),
        _ => Fault::syntax(at, error.info()),
    }
}

pub fn too_deep(at: usize) -> Fault {
    Fault::limit(at, format!("lists and maps are nested more than {} deep", limits::DEPTH))
}
