//! Holds the quick reader to the full parser.

use proptest::prelude::*;

use super::read;
use crate::manifest::events::Event;
use crate::manifest::tree::Style;
use crate::manifest::{self, Span, documents, full};

/// An event, with as much of its position as the tree uses.
fn describe(event: &Event, span: Span) -> String {
    match event {
        Event::Scalar { style: Style::Block, .. } => format!("{event:?} at {}", span.start),
        Event::Scalar { .. } if span.is_empty() => format!("{event:?}"),
        Event::Scalar { .. } | Event::Open { style: Style::Flow, .. } => format!("{event:?} at {span:?}"),
        _ => format!("{event:?}"),
    }
}

/// Returns whether the quick reader read all of the text.
fn assert_agreement(text: &str) -> bool {
    let (mut quick, mut full) = (Vec::new(), Vec::new());
    let note = |events: &mut Vec<String>, event, span| {
        events.push(describe(&event, span));
        Ok(())
    };
    let is_whole = read(text, |event, span| note(&mut quick, event, span)).is_ok();
    let verdict = full::read(text, 0, &mut |event, span| note(&mut full, event, span));
    if is_whole {
        assert!(verdict == Ok(None) && quick == full, "{text:?}\n{verdict:?}\n{quick:#?}\n{full:#?}");
    } else if verdict.is_ok() {
        assert!(full.starts_with(&quick), "{text:?}\n{quick:#?}\n{full:#?}");
    }
    is_whole
}

const USUAL: &str = r#"# a comment
plain: two words # and a comment
url: http://a/b#c
"quoted key" : 'it''s é'
empty:
folded: one
  two

  three
escapes: "a\tb\n \
  \ c
  d"
list:
- a
-
- - nested: 1
    more: -2
-   [a, "b", {c: d, e: [] },
     f, -]
block:
    literal: |
      one

        two
    stripped: >-
      one
      two
# the end
"#;

#[test]
fn usual_yaml_needs_no_other_parser() {
    assert!(assert_agreement(USUAL));
}

#[test]
fn the_full_parser_goes_on_where_this_one_stops() {
    let text = format!("{USUAL}anchored: &a 1\nalias: *a\n");
    assert!(!assert_agreement(&text));
    let tree = crate::manifest::Tree::parse(&text);
    let root = tree.documents().next().unwrap();
    assert_eq!((root.entries().len(), root.get("alias").int()), (10, Some(1)));
}

#[test]
#[ignore = "needs upstream's examples; see docs/lint.md"]
fn upstreams_examples_are_read_alike() {
    let (mut all, mut read_whole) = (0, 0);
    for source in manifest::sources(&[manifest::upstream().join("examples")]) {
        let text = source.unwrap().text;
        for chunk in documents::chunks(&text).map(|chunk| &text[chunk]) {
            all += 1;
            read_whole += usize::from(assert_agreement(&chunk[documents::separator_length(chunk)..]));
        }
    }
    assert!(all > 200 && read_whole * 4 > all * 3, "the quick reader read {read_whole} of {all} documents");
}

proptest! {
    #![proptest_config(crate::testing::seeded(2000))]

    #[test]
    fn damaged_text_is_read_alike_or_handed_over(
        damage in prop::collection::vec((0..USUAL.len(), 0..3usize, "[-a?/:#'\"\\\\,|>{}\\[\\] \n]{0,2}"), 1..4),
    ) {
        let mut text = USUAL.to_owned();
        for (at, length, new) in damage {
            text.replace_range(text.floor_char_boundary(at)..text.floor_char_boundary(at + length), &new);
        }
        assert_agreement(&text);
    }
}
