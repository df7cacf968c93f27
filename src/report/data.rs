//! JSON and YAML.

use anyhow::Result;
use serde::Serialize;

use crate::model::text::is_unsafe_to_show;

pub fn json(value: &impl Serialize) -> Result<String> {
    Ok(escape_within_strings(serde_json::to_string_pretty(value)?) + "\n")
}

pub fn yaml(value: &impl Serialize) -> Result<String> {
    Ok(escape_within_strings(serde_saphyr::to_string(value)?))
}

/// JSON lets C1 controls and bidi overrides stand raw in a string, and a terminal would obey them.
fn escape_within_strings(text: String) -> String {
    let needs_escape = |c: char| c != '\n' && is_unsafe_to_show(c);
    if !text.contains(needs_escape) {
        return text;
    }
    let mut escaped = String::with_capacity(text.len());
    for c in text.chars() {
        if needs_escape(c) { escaped += &format!("\\u{:04x}", u32::from(c)) } else { escaped.push(c) }
    }
    escaped
}
