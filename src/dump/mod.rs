//! Jobs and their pods in files: reading any dump for `-f`, and writing a snapshot.

mod cut;
mod header;
mod load;
pub mod logs;
mod redact;
mod save;
mod version_1;

pub use load::{Sources, load};
pub use redact::Redaction;
pub use save::save;
