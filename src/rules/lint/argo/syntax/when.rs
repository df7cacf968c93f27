//! The tokens of govaluate, the language of `when`. Argo fills in tags first, so each is a hole in the text.

use winnow::combinator::{alt, delimited, preceded, repeat};
use winnow::error::EmptyError;
use winnow::token::{any, none_of, one_of, take_till, take_while};
use winnow::{Parser, Result};

use crate::manifest::Span;

/// Stands for each byte of a tag or placeholder.
const HOLE: char = '\0';

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
    /// To govaluate a variable, of which Argo makes a string.
    Word,
    /// A word with a dot, which govaluate takes for a field of a variable.
    Dotted,
    Number,
    Boolean,
    /// With its quotes.
    Text,
    /// A tag outside quotes, with any letters and digits that touch it.
    Hole,
    Open,
    Close,
    /// An operator, a comma, or any other run of symbols.
    Symbol,
    /// A quote or a `[` that is never closed.
    Unclosed,
}

#[derive(Clone, Debug)]
pub struct Token<'a> {
    pub class: Class,
    pub text: &'a str,
    pub span: Span,
    pub has_hole: bool,
}

/// The `{{tags}}`, and the placeholders `${A}`, `$(A)` and `$A` of other tools.
pub fn holes(source: &str) -> Vec<Span> {
    let (mut holes, mut from) = (Vec::new(), 0);
    while let Some(start) = source[from..].find(['{', '$']).map(|at| from + at) {
        let rest = &source[start..];
        let closed_by = |close: &str| rest.find(close).map_or(rest.len(), |at| at + close.len());
        let length = match rest.as_bytes() {
            [b'{', b'{', ..] => {
                let end = closed_by("}}");
                // One tag may build the name of another.
                if rest[2..end].contains("{{") { rest.rfind("}}").map_or(end, |at| at + 2) } else { end }
            }
            [b'$', b'{', ..] => closed_by("}"),
            [b'$', b'(', ..] => closed_by(")"),
            [b'$', b'A'..=b'Z' | b'a'..=b'z', ..] => rest.len() - rest[1..].trim_start_matches(is_in_word).len(),
            _ => 0,
        };
        if length > 0 {
            holes.push(start..start + length);
        }
        from = start + length.max(1);
    }
    holes
}

pub fn tokens(source: &str) -> Vec<Token<'_>> {
    let mut masked = String::with_capacity(source.len());
    for hole in holes(source) {
        masked.push_str(&source[masked.len()..hole.start]);
        masked.extend(std::iter::repeat_n(HOLE, hole.len()));
    }
    masked.push_str(&source[masked.len()..]);
    let (mut rest, mut tokens) = (masked.trim_start(), Vec::new());
    while let Ok((class, taken)) = token.with_taken().parse_next(&mut rest) {
        let span = masked.len() - rest.len() - taken.len()..masked.len() - rest.len();
        tokens.push(Token { class, text: &source[span.clone()], span, has_hole: taken.contains(HOLE) });
        rest = rest.trim_start();
    }
    tokens
}

fn is_in_word(c: char) -> bool {
    c.is_alphanumeric() || matches!(c, '_' | '.' | HOLE)
}

fn token(rest: &mut &str) -> Result<Class, EmptyError> {
    // Either quote ends a string, whichever began it.
    let quote = || one_of(['\'', '"']);
    let escaped = || preceded('\\', any).void();
    let inside = repeat::<_, _, (), _, _>(0.., alt((escaped(), none_of(['\'', '"']).void())));
    let letters = repeat::<_, _, (), _, _>(0.., alt((escaped(), one_of(is_in_word).void())));
    let hex = ("0x", take_while(1.., |c: char| c.is_ascii_hexdigit())).void();
    let ends_symbol = |c: char| c.is_alphanumeric() || c.is_whitespace() || "()[]'\"\0".contains(c);
    alt((
        (take_while(..32, |c: char| c.is_alphanumeric() || c == '.'), HOLE, take_while(0.., is_in_word))
            .value(Class::Hole),
        alt((hex, take_while(1.., ('0'..='9', '.')).void())).value(Class::Number),
        (one_of(char::is_alphabetic), letters).take().map(class_of_word),
        delimited(quote(), inside, quote()).value(Class::Text),
        delimited('[', take_till(0.., ']'), ']').value(Class::Word),
        (one_of(['\'', '"', '[']), winnow::token::rest).value(Class::Unclosed),
        alt(('('.value(Class::Open), ')'.value(Class::Close), ','.value(Class::Symbol))),
        (any, take_till(0.., ends_symbol)).value(Class::Symbol),
    ))
    .parse_next(rest)
}

fn class_of_word(word: &str) -> Class {
    match word {
        "true" | "false" => Class::Boolean,
        "in" | "IN" => Class::Symbol,
        _ if word.contains(HOLE) => Class::Hole,
        _ if word.contains('.') => Class::Dotted,
        _ => Class::Word,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn symbols_run_together_and_tags_join_the_word_that_they_touch() {
        let texts: Vec<_> = tokens(r#"v{{ a == b }}.1==-1&&('it"s [a b]${X}"#).iter().map(|token| token.text).collect();
        assert_eq!(texts, ["v{{ a == b }}.1", "==-", "1", "&&", "(", "'it\"", "s", "[a b]", "${X}"]);
    }
}
