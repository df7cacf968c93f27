//! Plain data: narrow views of Kubernetes objects, and what rules say about them.

pub mod finding;
pub mod key_path;
pub mod kind;
pub mod reserved;
pub mod text;
