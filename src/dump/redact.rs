//! Takes users' data out of the two kinds of text that a snapshot keeps: node names and messages.

use std::collections::HashMap;

use serde_json::Value;

use crate::model::cue::essence;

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

/// Masks node names in every message or, to `drop` them, leaves only the phrase that a rule looks for.
pub fn messages(value: &mut Value, drop: bool) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(|item| messages(item, drop)),
        Value::Object(fields) => {
            for (key, field) in fields {
                match field {
                    Value::String(message) if key == "message" => *message = redacted(message, drop),
                    _ => messages(field, drop),
                }
            }
        }
        _ => {}
    }
}

fn redacted(message: &str, drop: bool) -> String {
    let masked = item_start(message).map_or(message.to_owned(), |start| {
        let (head, rest) = message.split_at(start);
        format!("{head}item){}", rest.rsplit_once(')').map_or("", |(_, tail)| tail))
    });
    // Argo quotes a `when` with the parameters' values already put in.
    let quotes_values = message.contains("when '") || message.contains("'when'");
    if drop || quotes_values || essence(&masked) != essence(message) { essence(message).to_owned() } else { masked }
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
            let message = redacted(&format!("child {member} failed"), false);
            prop_assert_eq!(message, "child wf.map(3:item) failed");
        }
    }
}
