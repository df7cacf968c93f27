//! A file's documents as two flat arrays. Text is borrowed from the source wherever it stands there as it is.

use super::builder::Builder;
use super::{Node, Span, documents, events, limits};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Type {
    /// What a lookup gives for a key that is not there.
    Absent,
    Null,
    Boolean,
    Integer,
    Float,
    String,
    List,
    Map,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Style {
    Plain,
    SingleQuoted,
    DoubleQuoted,
    /// `|`, `>`, or a list or map laid out by indentation.
    Block,
    Flow,
}

/// Why a document could not be read.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fault {
    pub at: usize,
    pub cause: String,
    /// The text may be valid, but is past one of our limits.
    pub is_limit: bool,
}

impl Fault {
    pub fn syntax(at: usize, cause: impl Into<String>) -> Self {
        Self { at, cause: cause.into(), is_limit: false }
    }

    pub fn limit(at: usize, cause: String) -> Self {
        Self { at, cause, is_limit: true }
    }
}

pub(super) type Id = u32;
pub(super) const ABSENT: Id = 0;

#[derive(Clone, Copy)]
pub(super) struct Raw {
    pub of: Type,
    pub style: Style,
    /// The content is in `Tree::decoded`, not in the source.
    pub decoded: bool,
    /// Under an anchor, so that it may stand in several places.
    pub shared: bool,
    pub span: (u32, u32),
    /// A scalar's text, or a collection's part of `Tree::links`.
    pub content: (u32, u32),
}

pub struct Tree<'s> {
    pub(super) text: &'s str,
    pub(super) nodes: Vec<Raw>,
    /// The items of lists, and the keys and values of maps in turn. An alias is one more link to its anchor.
    pub(super) links: Vec<Id>,
    pub(super) decoded: String,
    pub(super) roots: Vec<Id>,
    /// A map, a key of it that an equal and later one replaced, and that one.
    pub(super) replaced_keys: Vec<(Id, Id, Id)>,
    pub(super) bare_tags: Vec<Id>,
    /// The string that this text is the value of.
    pub(super) host: Option<Node<'s>>,
    /// One for each document that could not be read.
    pub faults: Vec<Fault>,
    /// One for each Kubernetes object that is valid YAML, and that kubectl refuses all the same.
    pub refusals: Vec<Fault>,
    /// The `...` lines after which kubectl drops the rest of a manifest, as this tree does.
    pub early_ends: Vec<usize>,
}

impl<'s> Tree<'s> {
    pub fn parse(text: &'s str) -> Self {
        let mut builder = Builder::new(text);
        for (before, mut chunk) in documents::chunks(text).enumerate() {
            if before == limits::DOCUMENTS {
                builder.tree.faults.push(Fault::limit(chunk.start, format!("there are more than {before} documents")));
                break;
            }
            if let Some(end) = documents::early_end(text, &chunk) {
                if text[chunk.clone()].contains("apiVersion") {
                    builder.tree.early_ends.push(end);
                }
                chunk.end = end;
            }
            builder.start_chunk();
            let roots_before = builder.tree.roots.len();
            match events::read(text, chunk.clone(), |event, span| builder.push(event, span).map(drop)) {
                Ok(in_syntax) => {
                    let refusal = documents::refusal(text, &chunk, roots_before == 0).or(in_syntax);
                    if let Some(refusal) = refusal.or(builder.refusal.take())
                        && builder.tree.has_object_from(roots_before)
                    {
                        builder.tree.refusals.push(refusal);
                    }
                }
                Err(fault) => {
                    let give_up = fault.is_limit;
                    builder.tree.faults.push(fault);
                    if give_up {
                        break;
                    }
                }
            }
        }
        builder.tree
    }

    /// Other tools' files never reach kubectl, nor does a template before its tags are filled in.
    fn has_object_from(&self, first_document: usize) -> bool {
        self.roots[first_document..].iter().map(|&id| Node::new(self, id)).any(|root| {
            root.get("apiVersion").exists() && root.get("kind").exists() && root.bare_tags().next().is_none()
        })
    }

    /// Reads `stand_in`, which is `text` with whatever is not YAML masked byte for byte, as if it were `text`.
    pub(super) fn parse_masked(text: &'s str, stand_in: &str) -> Self {
        let Tree { nodes, links, decoded, roots, replaced_keys, bare_tags, faults, refusals, early_ends, .. } =
            Tree::parse(stand_in);
        Self { text, nodes, links, decoded, roots, replaced_keys, bare_tags, host: None, faults, refusals, early_ends }
    }

    /// Reads the YAML inside a string, whose nodes then have their positions in the file around it.
    pub fn parse_within(host: Node<'s>, stand_in: &str) -> Option<Self> {
        let text = host.str().filter(|text| text.len() == stand_in.len())?;
        Some(Self { host: Some(host), ..Self::parse_masked(text, stand_in) })
    }

    /// How much is wrong with the text as YAML. An edit must not add to it.
    pub fn flaws(&self) -> usize {
        self.faults.len() + self.replaced_keys.len()
    }

    pub fn documents(&self) -> impl Iterator<Item = Node<'_>> {
        self.roots.iter().map(|&id| Node::new(self, id))
    }

    pub(super) fn scalar(&self, id: Id) -> &str {
        let raw = &self.nodes[id as usize];
        let store = if raw.decoded { &self.decoded } else { self.text };
        store.get(range(raw.content)).unwrap_or_default()
    }

    /// Lookups spend most of their time here, and most keys differ in length.
    pub(super) fn is_scalar(&self, id: Id, text: &str) -> bool {
        let Raw { content: (start, end), decoded, .. } = self.nodes[id as usize];
        let store = if decoded { &self.decoded } else { self.text };
        (end - start) as usize == text.len() && store.as_bytes().get(range((start, end))) == Some(text.as_bytes())
    }

    pub(super) fn children(&self, id: Id) -> &[Id] {
        &self.links[range(self.nodes[id as usize].content)]
    }
}

pub(super) fn range((start, end): (u32, u32)) -> Span {
    start as usize..end as usize
}

/// Sources are limited to less than 4 GiB.
pub(super) fn narrow(span: Span) -> (u32, u32) {
    (span.start as u32, span.end as u32)
}
