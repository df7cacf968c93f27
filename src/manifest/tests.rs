//! The tree as a whole: against an independent reader and writer, and at its limits.

use proptest::prelude::*;
use serde_json::{Value, json};

use super::{Node, Source, Tree, dump};

/// The folder with upstream's definitions and examples, for the ignored tests that need them.
pub fn upstream() -> std::path::PathBuf {
    let folder = std::path::PathBuf::from(std::env::var_os("JOBDOCTOR_UPSTREAM").expect("JOBDOCTOR_UPSTREAM is set"));
    assert!(folder.is_dir(), "JOBDOCTOR_UPSTREAM names no folder: {}", folder.display());
    folder
}

fn read(text: &str) -> Value {
    let tree = Tree::parse(text);
    assert_eq!(tree.faults, [], "{text}");
    tree.documents().map(|root| serde_json::to_value(root).unwrap()).collect()
}

#[test]
fn merges_and_repeated_keys_resolve_as_in_kubectl() {
    let text = "a: &a {x: 1, z: 1}\nb: &b {x: 2, w: 2}\nc: {z: 0, <<: [*a, *b], w: 3}\nd: 1\nd: 2\non: {'<<': 1}\n";
    let document = &read(text)[0];
    assert_eq!(document["c"], json!({"x": 1, "z": 1, "w": 3}));
    assert_eq!((&document["d"], &document["true"]), (&json!(2), &json!({"<<": 1})));
}

#[test]
fn documents_are_cut_at_separators_only() {
    let text = "%YAML 1.1\n---\na: 1\r\n--- # two\r\n{\"b\": 2}\n---\n# none\n---\nc: |\n  ---\n----: 3\n...\n";
    assert_eq!(read(text), json!([{"a": 1}, {"b": 2}, {"c": "---\n", "----": 3}]));
}

#[test]
fn what_only_kubectl_accepts_keeps_its_value_and_its_place() {
    let text = "a: &a [-, 1:, \"it\\'s \\\\'\", -]# c\nb: \"\\'\"# c\nc: here\n";
    assert_eq!(read(text), json!([{"a": ["-", "1:", "it's \\'", "-"], "b": "'", "c": "here"}]));
    let tree = Tree::parse(text);
    let root = tree.documents().next().unwrap();
    assert_eq!([root.get("b"), root.get("c")].map(|node| &text[node.span()]), ["\"\\'\"", "here"]);
    let broken = format!("{text}d: @\n");
    assert_eq!(Tree::parse(&broken).faults[0].at, broken.find('@').unwrap());
}

#[test]
fn input_past_a_limit_is_refused() {
    let bomb: String = (1..40).map(|n| format!("a{n}: &a{n} [*a{0}, *a{0}]\n", n - 1)).collect();
    let chain: String = (1..200).map(|n| format!("a{n}: &a{n} [*a{}]\n", n - 1)).collect();
    let cases = [
        (format!("a0: &a0 x\n{bomb}"), "aliases expand"),
        (format!("a0: &a0 x\n{chain}"), "nested"),
        ("[".repeat(100_000), "nested"),
        ("---\na: 1\n".repeat(100_001), "documents"),
        (format!("{{\"a\": [{}1]}}", "1,".repeat(4_000_000)), "keys and values"),
        ("- ".repeat(100_000), "nested"),
        (format!("# {}\na: &a [{}]", "x".repeat(4 << 20), "-,".repeat(100)), "spellings"),
        (format!("{}1{}", "{\"a\":".repeat(100_000), "}".repeat(100_000)), "nested"),
    ];
    for (text, cause) in cases {
        let faults = Tree::parse(&text).faults;
        assert!(faults[0].is_limit && faults[0].cause.contains(cause), "{faults:?}");
    }
}

#[test]
fn utf_16_and_marks_are_decoded_and_kept() {
    let units = || "\u{feff}é: 𝄞\n".encode_utf16();
    let encoded: [Vec<u8>; 3] = [
        "\u{feff}é: 𝄞\n".into(),
        units().flat_map(u16::to_le_bytes).collect(),
        units().flat_map(u16::to_be_bytes).collect(),
    ];
    for bytes in encoded {
        let source = Source::decode("a".to_owned(), None, bytes.clone()).unwrap();
        assert_eq!((source.text.as_str(), source.encode()), ("é: 𝄞\n", bytes));
    }
    let latin = Source::decode("a".to_owned(), None, b"a: 1\nb: caf\xe9\n".to_vec()).err().unwrap();
    assert_eq!(latin.to_string(), "a:2:7: the text is not valid UTF-8");
}

#[test]
fn a_part_of_a_scalar_is_found_in_every_style() {
    let scalars = [
        "one\n  two HERE x",
        "'it''s\n  HERE'",
        "\"\\t\\\"\\u00e9\\x20\\\n  \\ HERE\"",
        "|\r\n  é\r\n\r\n    HERE\r\n",
        ">- # HERE?\n  a\n  b HERE\n",
    ];
    for scalar in scalars {
        let text = format!("key: {scalar}");
        let tree = Tree::parse(&text);
        let node = tree.documents().next().unwrap().get("key");
        let (within, expected) = (node.str().unwrap().find("HERE").unwrap(), text.rfind("HERE").unwrap());
        assert_eq!(node.part(within..within + 4), expected..expected + 4, "{scalar}");
    }
}

fn values() -> impl Strategy<Value = Value> {
    let text = "[a-c#:'\"\\\\ \n\t{é𝄞-]{0,8}";
    let leaf = prop_oneof![
        any::<bool>().prop_map(Value::from),
        any::<i32>().prop_map(Value::from),
        text.prop_map(Value::from)
    ];
    leaf.prop_recursive(4, 40, 5, |inner| {
        prop_oneof![
            prop::collection::vec(inner.clone(), 0..5).prop_map(Value::from),
            prop::collection::vec(("k[a-c é:]{0,3}", inner), 0..5).prop_map(Value::from_iter),
        ]
    })
}

/// Every plain letter of every string must lead back to that letter in the file.
fn assert_positions(node: Node, text: &str) {
    for (at, letter) in node.str().unwrap_or_default().match_indices(['a', 'b', 'c']) {
        assert_eq!(&text[node.part(at..at + 1)], letter, "{text}");
    }
    node.items().chain(node.entries().map(|(_, value)| value)).for_each(|child| assert_positions(child, text));
}

proptest! {
    #![proptest_config(crate::testing::seeded(256))]

    #[test]
    fn every_spelling_of_a_value_reads_back(value in values()) {
        let object = json!({"kind": "A", "value": value});
        let yaml = serde_saphyr::to_string(&object).unwrap();
        for text in [object.to_string(), format!("{object:#}"), format!("# flow\n{object}"), yaml.replace('\n', "\r\n"), yaml] {
            prop_assert_eq!(&read(&text)[0], &object);
            assert_positions(Tree::parse(&text).documents().next().unwrap(), &text);
        }
    }

    #[test]
    fn a_streamed_list_gives_its_items(values in prop::collection::vec(values(), 0..5)) {
        let items: Vec<Value> = values.into_iter().map(|value| json!({"kind": "A", "items": {"value": value}})).collect();
        let list = json!({"items": items, "kind": "List"});
        for text in [list.to_string(), serde_saphyr::to_string(&list).unwrap()] {
            let mut found = Vec::<Value>::new();
            let mut keep = |object: dump::Object| found.push(serde_json::from_str(object.json).unwrap());
            dump::for_each_object(&Source::new("a", text), &mut keep).unwrap();
            prop_assert_eq!(&found, &items);
        }
    }
}
