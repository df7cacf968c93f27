//! The table of known causes, echoes and harmless lines, which is in `known.toml`.

use std::sync::LazyLock;

use regex::RegexSet;
use serde::{Deserialize, Serialize};

use crate::finding::obstacle::Blame;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Known {
    /// Empty for what is never an answer.
    #[serde(default)]
    pub id: String,
    pub role: Role,
    #[serde(default)]
    pub lines: Vec<String>,
    #[serde(default)]
    pub statuses: Vec<String>,
    #[serde(default)]
    pub what: String,
    #[serde(default)]
    pub blame: Blame,
    #[serde(default)]
    pub retry: Retry,
    #[serde(default)]
    pub advice: String,
}

/// The most telling first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Role {
    Cause,
    Hint,
    Symptom,
    Echo,
    Harmless,
}

/// Whether running the job again, unchanged, would help.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Retry {
    No,
    #[default]
    Once,
    Elsewhere,
    Yes,
}

#[derive(Deserialize)]
struct Table {
    known: Vec<Known>,
}

static TABLE: LazyLock<Table> = LazyLock::new(|| toml::from_str(include_str!("known.toml")).expect("it is tested"));
static LINES: LazyLock<Fragments> = LazyLock::new(|| Fragments::new(|known| &known.lines));
static STATUSES: LazyLock<Fragments> = LazyLock::new(|| Fragments::new(|known| &known.statuses));

struct Fragments {
    patterns: RegexSet,
    entries: Vec<(&'static Known, &'static str)>,
}

impl Fragments {
    fn new(column: fn(&Known) -> &Vec<String>) -> Self {
        let entries: Vec<(&Known, &str)> =
            TABLE.known.iter().flat_map(|known| column(known).iter().map(move |text| (known, text.as_str()))).collect();
        let patterns = entries.iter().map(|(_, fragment)| regex::escape(fragment).replace('…', ".*"));
        Self { patterns: RegexSet::new(patterns).expect("the fragments are escaped"), entries }
    }

    fn find(&self, text: &str) -> Option<(&'static Known, &'static str)> {
        // Nearly every line fits none, and that is quicker to learn than which.
        if !self.patterns.is_match(text) {
            return None;
        }
        self.patterns.matches(text).iter().next().map(|first| self.entries[first])
    }
}

impl Known {
    pub fn in_line(line: &str) -> Option<&'static Self> {
        Some(LINES.find(line)?.0)
    }

    pub fn in_status(status: &str) -> Option<&'static Self> {
        Some(STATUSES.find(status)?.0)
    }

    /// For the ids that code names.
    pub fn get(id: &str) -> &'static Self {
        Self::causes().find(|known| known.id == id).expect("the table has every id that code names")
    }

    /// All that can be an answer.
    pub fn causes() -> impl Iterator<Item = &'static Self> {
        TABLE.known.iter().filter(|known| !known.id.is_empty())
    }
}

/// The least of a line that means what the whole does.
pub fn fragment_of_line(line: &str) -> Option<&'static str> {
    Some(LINES.find(line)?.1)
}

pub fn fragment_of_status(status: &str) -> Option<&'static str> {
    Some(STATUSES.find(status)?.1)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_fragment_is_hidden_by_an_earlier_entry() {
        for fragments in [&*LINES, &*STATUSES] {
            for (known, fragment) in &fragments.entries {
                let (found, _) = fragments.find(fragment).unwrap();
                assert!(std::ptr::eq(found, *known), "`{fragment}` is taken for {:?} {}", found.role, found.id);
            }
        }
    }

    #[test]
    fn whatever_can_be_an_answer_has_an_id_and_advice() {
        for known in &TABLE.known {
            let is_whole = [&known.id, &known.what, &known.advice].iter().all(|text| !text.is_empty());
            assert_eq!(is_whole, known.role < Role::Echo, "{:?}", known.lines);
        }
    }
}
