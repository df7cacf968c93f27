//! Where kubectl takes a document to start and end. It cuts a file by lines, before it reads any YAML.

use memchr::memmem;

use super::{Fault, Span};

const MARK: usize = "---".len();

/// The stretches between `---` lines. Each is read by itself, so that a fault in one hides no other.
pub fn chunks(text: &str) -> impl Iterator<Item = Span> {
    let separators = memmem::find_iter(text.as_bytes(), b"\n---").map(|at| at + 1).filter(|&at| is_separator(text, at));
    let mut start = 0;
    let ends = separators.map(|at| before_directives(text, at)).chain([text.len()]);
    ends.map(move |end| std::mem::replace(&mut start, end)..end)
}

/// The chunk with a fault, which may be at its very end.
pub fn chunk_around(text: &str, at: usize) -> &str {
    let before = memmem::rfind_iter(&text.as_bytes()[..at.min(text.len())], b"\n---");
    let start = before.map(|at| at + 1).find(|&at| is_separator(text, at)).unwrap_or(0);
    let rest = &text[start..];
    chunks(rest).find(|chunk| !chunk.is_empty()).map_or(rest, |chunk| &rest[chunk])
}

fn is_separator(text: &str, at: usize) -> bool {
    text.as_bytes().get(at + MARK).is_none_or(|next| next.is_ascii_whitespace() || *next == b'#')
}

/// A directive such as `%YAML 1.2` belongs to the document below it.
fn before_directives(text: &str, mut at: usize) -> usize {
    while at > 0 {
        let line_before = text[..at - 1].rfind('\n').map_or(0, |end| end + 1);
        if !text[line_before..].starts_with('%') {
            break;
        }
        at = line_before;
    }
    at
}

/// The length of a chunk's first line, if that is `---` with at most a comment after it.
pub fn separator_length(chunk: &str) -> usize {
    let Some(rest) = chunk.strip_prefix("---") else { return 0 };
    let line = rest.split_inclusive(['\n', '\r']).next().unwrap_or_default();
    if is_blank_or_comment(line) { MARK + line.len() } else { 0 }
}

fn is_blank_or_comment(line: &str) -> bool {
    matches!(line.trim_start().chars().next(), None | Some('#'))
}

/// Where a `...` line ends the document although more follows in its chunk, which kubectl then drops without a word.
pub fn early_end(text: &str, chunk: &Span) -> Option<usize> {
    let text = &text[chunk.clone()];
    let is_mark = |&at: &usize| text.as_bytes().get(at + MARK).is_none_or(u8::is_ascii_whitespace);
    let end = memmem::find_iter(text.as_bytes(), b"\n...").map(|at| at + 1).find(is_mark)?;
    let has_more = text[end..].lines().any(|line| !is_blank_or_comment(line.strip_prefix("...").unwrap_or(line)));
    has_more.then_some(chunk.start + end)
}

/// Why kubectl would not cut out this chunk as YAML means it.
pub fn refusal(text: &str, chunk: &Span, is_first_document: bool) -> Option<Fault> {
    let own = &text[chunk.clone()];
    if is_first_document && own.starts_with('%') {
        return Some(Fault::syntax(chunk.start, "a directive is taken for a document of its own; remove it"));
    }
    // Only a separator with something above it is cut off. The parser gets to see any other.
    if chunk.start == 0 && own.starts_with("---#") {
        return Some(Fault::syntax(MARK, "a comment on the first line needs a space before it"));
    }
    let body = separator_length(own);
    if chunk.start == 0 && body > 0 && own[body..].starts_with('\u{feff}') {
        return Some(Fault::syntax(body, "this byte order mark becomes part of the first key"));
    }
    let mut lines = std::iter::once(0).chain(memmem::find_iter(own.as_bytes(), b"\n---").map(|at| at + 1));
    let at = lines.find(|&at| own[at..].starts_with("---") && separator_length(&own[at..]) == 0)?;
    Some(Fault::syntax(chunk.start + at, "on a line that starts with `---`, only a comment may follow"))
}
