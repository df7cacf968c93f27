//! Changes to a file's text that leave its comments and layout alone.
//! Each gives `None` where the text is shared through an anchor, or laid out in a way that it cannot keep.

use super::tree::{Style, Type};
use super::{Node, Span, scalar};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Edit {
    pub span: Span,
    pub text: String,
}

/// Makes a string of an unquoted scalar.
pub fn quote(node: Node) -> Option<Vec<Edit>> {
    let text = node.text().filter(|text| node.style() == Style::Plain && !text.contains(['\n', '\r']))?;
    rewrite(node, serde_json::to_string(text).ok()?)
}

/// Gives a key or a string another text, in the quotes that it has.
pub fn replace(node: Node, text: &str) -> Option<Vec<Edit>> {
    let is_word = text.starts_with(char::is_alphanumeric)
        && text.chars().all(|c| c.is_alphanumeric() || "-_./".contains(c))
        && scalar::type_of(text) == Type::String;
    match node.text().map(|_| node.style())? {
        Style::Plain if is_word => rewrite(node, text.to_owned()),
        Style::SingleQuoted if is_word => rewrite(node, format!("'{text}'")),
        Style::Block | Style::Flow => None,
        _ => rewrite(node, serde_json::to_string(text).ok()?),
    }
}

fn rewrite(node: Node, text: String) -> Option<Vec<Edit>> {
    node.is_editable().then(|| vec![Edit { span: node.extent(), text }])
}
