//! Rules about specs.

use super::Rule;

pub fn pages() -> impl Iterator<Item = Rule> {
    std::iter::empty()
}
