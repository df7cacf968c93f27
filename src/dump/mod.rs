//! Jobs and their pods in files: reading any dump for `-f`, and writing a snapshot.

mod header;
mod load;
mod redact;
mod save;
mod select;

pub use load::{Sources, load};
pub use save::save;
