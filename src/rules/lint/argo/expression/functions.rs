//! What each function takes and gives.
//!
//! In a table, a signature such as `(str,int?,list|map...)str` is followed by the functions that have it. A `?` marks a
//! parameter that may be left out, and `...` one that may also be repeated.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use super::types::Types;

pub type Functions = BTreeMap<&'static str, Signature>;

pub static BUILT_IN: LazyLock<Functions> = LazyLock::new(|| read(include_str!("expr.functions")));
pub static SPRIG: LazyLock<Functions> = LazyLock::new(|| read(include_str!("sprig.functions")));
/// Argo's own, which not every field has.
pub static HELPERS: LazyLock<Functions> =
    LazyLock::new(|| read("(any)int asInt (any)float asFloat (any)str toJson (str,str)any jsonpath"));

#[derive(Clone, Copy)]
pub struct Signature {
    parameters: &'static str,
    result: &'static str,
}

fn read(table: &'static str) -> Functions {
    let (mut functions, mut signature) = (Functions::new(), Signature { parameters: "", result: "" });
    for word in table.lines().filter(|line| !line.starts_with('#')).flat_map(str::split_ascii_whitespace) {
        match word.split_once(')') {
            Some((parameters, result)) => signature = Signature { parameters: &parameters[1..], result },
            None => _ = functions.insert(word, signature),
        }
    }
    functions
}

impl Signature {
    fn parameters(self) -> impl Iterator<Item = &'static str> {
        self.parameters.split_terminator(',')
    }

    pub fn least(self) -> usize {
        self.parameters().filter(|parameter| !parameter.ends_with(['?', '.'])).count()
    }

    /// `None` past the last.
    pub fn parameter(self, place: usize) -> Option<Types> {
        let repeated = self.parameters().last().filter(|last| last.ends_with("..."));
        self.parameters().nth(place).or(repeated).map(|parameter| types(parameter.trim_end_matches(['?', '.'])))
    }

    pub fn result(self) -> Types {
        types(self.result)
    }

    /// As a help text shows it.
    pub fn usage(self, name: &str) -> String {
        format!("{name}({})", self.parameters.replace(',', ", ").replace("str", "string"))
    }
}

fn types(names: &str) -> Types {
    let one = |name| match name {
        "any" => Types::ANY,
        "bool" => Types::BOOLEAN,
        "int" => Types::INTEGER,
        "float" => Types::FLOAT,
        "number" => Types::NUMBER,
        "str" => Types::STRING,
        "list" => Types::LIST,
        "map" => Types::MAP,
        "time" => Types::TIME,
        "duration" => Types::DURATION,
        _ => unreachable!("the function tables define no {name}"),
    };
    names.split('|').map(one).fold(Types::NONE, Types::or)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_signature_can_be_read() {
        for signature in [&BUILT_IN, &SPRIG, &HELPERS].into_iter().flat_map(|table| table.values()) {
            assert_ne!(signature.result(), Types::NONE);
            assert!((0..8).filter_map(|place| signature.parameter(place)).count() >= signature.least());
        }
    }
}
