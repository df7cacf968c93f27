//! What all Kubernetes objects share, the table of kinds, and the two core objects that every job has.

pub mod event;
mod gpus;
pub mod identity;
pub mod key_path;
pub mod keys;
pub mod kind;
pub mod label_selector;
pub mod meta;
pub mod near_miss;
pub mod phrase;
pub mod pod;
pub mod table;
pub mod view;
