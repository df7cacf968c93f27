//! Resource quantities in a manifest, such as `500m` and `2Gi`.

use crate::k8s::resources::{self, Amount, ONE};
use crate::manifest::Node;

/// In thousandths, rounded away from zero as the API server does. `None` for a placeholder or a slip.
pub fn millis(node: Node) -> Option<Amount> {
    if let Some(whole) = node.int() {
        return Some(Amount::from(whole) * ONE);
    }
    let text = node.text()?.trim();
    match text.strip_prefix('-') {
        Some(magnitude) => resources::parse(magnitude).map(|amount| -amount),
        None => resources::parse(text),
    }
}

pub fn unit(text: &str) -> &str {
    text.trim_start_matches(|c: char| c.is_ascii_digit() || matches!(c, '.' | '+' | '-'))
}
