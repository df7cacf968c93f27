//! The journal's runs, for people.

use super::table::columns;
use crate::journal::{Ending, Run};
use crate::model::remedy::Verb;

pub fn runs(runs: &[Run]) -> String {
    let rows = runs.iter().map(|Run { header, writes }| {
        let applied =
            |verb| writes.iter().filter(|entry| entry.intent.verb == verb && entry.outcome == Ending::Applied).count();
        let unknown = writes.iter().filter(|entry| entry.outcome == Ending::Unknown).count();
        let jobs: std::collections::BTreeSet<_> = writes.iter().map(|entry| &entry.intent.job).collect();
        vec![
            header.run.clone(),
            header.undoes.as_ref().map_or(header.command.clone(), |run| format!("undo {run}")),
            header.identity.context.clone(),
            header.identity.user.clone(),
            applied(Verb::Patch).to_string(),
            applied(Verb::Delete).to_string(),
            unknown.to_string(),
            crate::model::text::some_of(jobs.iter().map(ToString::to_string), 2),
        ]
    });
    columns(&["RUN", "COMMAND", "CONTEXT", "USER", "PATCHED", "DELETED", "UNKNOWN", "JOBS"], rows)
}

pub fn writes(runs: &[Run]) -> String {
    let rows = runs.iter().flat_map(|run| run.writes.iter().map(move |entry| (run, entry))).map(|(run, entry)| {
        let (intent, outcome) = (&entry.intent, format!("{:?}", entry.outcome).to_lowercase());
        vec![
            run.header.run.clone(),
            outcome,
            intent.verb.to_string(),
            intent.target.object.to_string(),
            intent.rule.clone(),
            entry.reason.clone(),
        ]
    });
    columns(&["RUN", "OUTCOME", "VERB", "OBJECT", "RULE", "REASON"], rows)
}
