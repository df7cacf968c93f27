//! The rules' pages, as `explain` prints them and `docs/rules` keeps them.

use super::table::columns;
use crate::rules::Rule;

pub fn page(rule: &Rule) -> String {
    format!("# {}\n\n{} ({}).\n\n{}\n", rule.id, rule.summary, rule.severity, rule.doc.trim())
}

pub fn list(rules: &[Rule]) -> String {
    let rows = rules.iter().map(|rule| vec![rule.id.to_owned(), rule.severity.to_string(), rule.summary.to_owned()]);
    columns(&["RULE", "SEVERITY", "FINDS"], rows)
}
