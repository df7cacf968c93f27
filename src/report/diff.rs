//! `lint --diff`.

use crate::text::{is_unsafe_to_show, printable};

/// A unified diff that `patch -p0` applies.
pub fn render(file: &str, old: &str, new: &str) -> String {
    let file = printable(file);
    let diff = similar::TextDiff::from_lines(old, new).unified_diff().header(&file, &file).to_string();
    let mut shown = String::with_capacity(diff.len());
    for (at, c) in diff.char_indices() {
        let is_layout = c == '\n' || c == '\t' || diff[at..].starts_with("\r\n");
        if is_unsafe_to_show(c) && !is_layout { shown.extend(c.escape_default()) } else { shown.push(c) }
    }
    shown
}
