//! Slips that Go refuses in a regular expression. Rust's own parser refuses other things, such as a lone `{`.

/// What is wrong, as a sentence without its full stop.
pub fn fault(pattern: &str) -> Option<&'static str> {
    if pattern.contains("\\Q") {
        return None;
    }
    let (mut rest, mut open, mut can_repeat) = (pattern, 0usize, false);
    while let Some(first) = rest.chars().next() {
        rest = &rest[first.len_utf8()..];
        match first {
            '\\' if rest.is_empty() => return Some("it ends with a backslash"),
            '\\' => rest = &rest[rest.ceil_char_boundary(1)..],
            '[' => match after_class(rest) {
                Some(after) => rest = after,
                None => return Some("a `[` is never closed"),
            },
            '(' if ["?=", "?!", "?<=", "?<!"].iter().any(|look| rest.starts_with(look)) => {
                return Some("Go has no lookahead or lookbehind");
            }
            '(' => (open, rest) = (open + 1, rest.strip_prefix('?').unwrap_or(rest)),
            ')' if open == 0 => return Some("a `)` closes nothing"),
            ')' => open -= 1,
            '*' | '+' | '?' if !can_repeat => return Some("a `*`, `+` or `?` has nothing to repeat; `.*` is any text"),
            '*' | '+' | '?' => rest = rest.strip_prefix('?').unwrap_or(rest),
            _ => {}
        }
        can_repeat = !matches!(first, '(' | '|' | '*' | '+' | '?');
    }
    (open > 0).then_some("a `(` is never closed")
}

fn after_class(class: &str) -> Option<&str> {
    let mut rest = class.strip_prefix('^').unwrap_or(class);
    rest = rest.strip_prefix(']').unwrap_or(rest);
    loop {
        rest = &rest[rest.find([']', '\\', '['])?..];
        let name_length = rest.strip_prefix("[:").and_then(|name| name.bytes().take(9).position(|byte| byte == b']'));
        rest = match (rest.as_bytes()[0], name_length) {
            (b']', _) => return Some(&rest[1..]),
            (b'\\', _) => &rest[rest.ceil_char_boundary(2)..],
            (_, Some(length)) if rest[2..2 + length].ends_with(':') => &rest[length + 3..],
            _ => &rest[1..],
        };
    }
}

#[cfg(test)]
mod tests {
    use super::fault;

    #[test]
    fn only_what_go_refuses_is_a_fault() {
        for pattern in ["*.txt", "a|+", "a**", "(a", "a)", "[a", "[]", "a\\", "^(?!main)", "[[:alpha:]"] {
            assert!(fault(pattern).is_some(), "{pattern}");
        }
        for pattern in
            ["", "^v.*?$", "(?i)a+", "(?:a|)", "[]()*]", "[[:alpha:](]", "[[a]", "a{", "\\(\\*", "\\Q(", "é?"]
        {
            assert_eq!(fault(pattern), None, "{pattern}");
        }
    }
}
