//! YAML and JSON files, folders and positions.

mod builder;
mod documents;
pub mod dump;
pub mod edit;
mod events;
mod full;
pub mod input;
mod json;
pub mod kustomize;
pub mod limits;
mod list;
mod node;
pub mod origin;
mod quick;
pub mod save;
mod scalar;
mod source;
pub mod template;
#[cfg(test)]
mod tests;
mod tree;

pub use input::sources;
pub use list::{Entry, entries};
pub use node::{Node, keys};
pub use source::{Error, Source};
#[cfg(test)]
pub use tests::upstream;
pub use tree::{Fault, Tree, Type};

/// Bytes of a source's text.
pub type Span = std::ops::Range<usize>;
