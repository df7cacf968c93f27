//! Takes users' data out of the text that a snapshot keeps: node names, messages and the like.

use std::collections::HashMap;

use serde_json::Value;

use crate::credentials;
use crate::k8s::keys;
use crate::k8s::meta::annotation_ignores;
use crate::k8s::phrase::known_phrase;
use crate::logs::known::{fragment_of_line, fragment_of_status};

/// Replaces the loop item in `task(3:customer-17)` with a stand-in. The index keeps names apart.
///
/// An item can hold any character, so its end cannot be found in one name alone. But each name is another node's
/// name plus one segment, and an item runs to the end of its segment.
pub fn node_names(nodes: &mut Value) {
    let Some(nodes) = nodes.as_object_mut() else { return };
    let text = |node: &Value, field: &str| node[field].as_str().unwrap_or_default().to_owned();
    let mut nodes: Vec<&mut Value> = nodes.values_mut().collect();
    nodes.sort_by_cached_key(|node| text(node, "name").len());
    let mut masked: HashMap<String, String> = HashMap::new();
    for node in nodes {
        let name = text(node, "name");
        let before_display = mask_name(name.strip_suffix(&text(node, "displayName")).unwrap_or_default(), &masked);
        let stand_in = mask_name(&name, &masked);
        node["displayName"] = stand_in.strip_prefix(&before_display).unwrap_or(&stand_in).into();
        node["name"] = stand_in.as_str().into();
        masked.insert(name, stand_in);
    }
}

fn mask_name(name: &str, masked: &HashMap<String, String>) -> String {
    let mut segment_starts = name.rmatch_indices(['(', '.', '[']).map(|(at, _)| name.split_at(at));
    let known = segment_starts.find_map(|(parent, segment)| Some((masked.get(parent)?.as_str(), segment)));
    let (parent, segment) = known.unwrap_or(("", name));
    match item_start(segment) {
        Some(start) => format!("{parent}{}item)", &segment[..start]),
        None => format!("{parent}{segment}"),
    }
}

/// Where the text after the first `(<digits>:` starts.
fn item_start(text: &str) -> Option<usize> {
    text.match_indices('(').find_map(|(at, _)| {
        let rest = &text[at + 1..];
        let after_digits = rest.trim_start_matches(|c: char| c.is_ascii_digit());
        (after_digits.len() < rest.len() && after_digits.starts_with(':')).then(|| text.len() - after_digits.len() + 1)
    })
}

/// Stands for the key of a message that is a container's own output.
const OUTPUT: &str = "(output)";

pub struct Redaction {
    /// Leaves of free text only what a rule looks for.
    pub drop_messages: bool,
    /// Keeps the output that a status quotes, which is otherwise cut down to the fragments that name a known cause.
    pub keep_output: bool,
    pub rule_ids: Vec<&'static str>,
}

impl Redaction {
    pub(super) fn free_text(&self, value: &mut Value) {
        self.field("", value);
    }

    fn field(&self, key: &str, value: &mut Value) {
        match value {
            Value::Array(items) => items.iter_mut().for_each(|item| self.field(key, item)),
            Value::Object(fields) => {
                let quotes_output = key == "terminated" || fields.contains_key("jobDeploymentStatus");
                for (key, field) in fields {
                    self.field(if quotes_output && key == "message" { OUTPUT } else { key }, field);
                }
            }
            Value::String(text) => match key {
                OUTPUT if self.keep_output => *text = credentials::masked(text),
                OUTPUT => *text = known_fragments(text),
                "message" if self.drop_messages && known_phrase(text).is_empty() => *text = known_fragments(text),
                "message" if self.drop_messages => *text = known_phrase(text).to_owned(),
                "message" => *text = masked_message(text),
                "holder" | "holders" => *text = without_item(text),
                keys::IGNORE if self.drop_messages => *text = self.ignored_rules(text),
                _ => {}
            },
            _ => {}
        }
    }

    /// People write their reasons beside the ids.
    fn ignored_rules(&self, annotation: &str) -> String {
        if annotation_ignores(annotation, "*") {
            return "*".to_owned();
        }
        self.rule_ids.iter().copied().filter(|id| annotation_ignores(annotation, id)).collect::<Vec<_>>().join(",")
    }
}

/// Why an object is unreadable, without the key of the label or annotation at fault.
pub fn cause(cause: &str) -> String {
    let map_end = |map: &str| cause.find(&format!("{map}.")).map(|start| start + map.len());
    match ["labels", "annotations"].into_iter().filter_map(map_end).min() {
        Some(end) => format!("{} has a value of the wrong type or form", &cause[..end]),
        None => cause.to_owned(),
    }
}

/// The first line stays the first, since a controller's own words come before the output that it quotes.
fn known_fragments(text: &str) -> String {
    let of_lines = text.lines().filter_map(fragment_of_line);
    let mut fragments: Vec<&str> = [fragment_of_status(text).unwrap_or_default()].into_iter().chain(of_lines).collect();
    fragments.dedup();
    fragments.join("\n").trim_end().to_owned()
}

fn without_item(text: &str) -> String {
    item_start(text).map_or(text.to_owned(), |start| {
        let (head, rest) = text.split_at(start);
        format!("{head}item){}", rest.rsplit_once(')').map_or("", |(_, tail)| tail))
    })
}

fn masked_message(message: &str) -> String {
    if message.is_empty() {
        return String::new();
    }
    let masked = credentials::masked(&without_item(message));
    // Argo quotes a `when` with the parameters' values already put in.
    let quotes_values = message.contains("when '") || message.contains("'when'");
    if quotes_values || known_phrase(&masked) != known_phrase(message) {
        known_phrase(message).to_owned()
    } else {
        masked
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use serde_json::json;

    use super::*;
    use crate::testing::seeded;

    proptest! {
        #![proptest_config(seeded(200))]

        #[test]
        fn no_item_survives_and_attempts_keep_their_names(item in "[().\\[\\]:0-9é ]{0,6}SECRET[().\\[\\]:0-9é ]{0,6}SECRET[().0-9]{0,3}") {
            let member = format!("wf.map(3:{item})");
            let mut nodes = json!({
                "a": {"name": "wf.map", "displayName": "map"},
                "b": {"name": member, "displayName": format!("map(3:{item})")},
                "c": {"name": format!("{member}(1)"), "displayName": format!("map(3:{item})(1)")},
                "d": {"name": format!("{member}(1).inner(0:{item})"), "displayName": format!("inner(0:{item})")},
            });
            node_names(&mut nodes);
            prop_assert_eq!(&nodes["c"], &json!({"name": "wf.map(3:item)(1)", "displayName": "map(3:item)(1)"}));
            prop_assert_eq!(&nodes["d"], &json!({"name": "wf.map(3:item)(1).inner(0:item)", "displayName": "inner(0:item)"}));
            let message = masked_message(&format!("child {member} failed"));
            prop_assert_eq!(message, "child wf.map(3:item) failed");
        }
    }
}
