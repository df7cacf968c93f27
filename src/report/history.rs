//! The journal's runs, for people.

use super::table::columns;
use crate::finding::remedy::Verb;
use crate::journal::{Ending, History, Run};

pub fn runs(history: &History) -> String {
    let rows = history.runs.iter().map(|Run { header, writes, cut_short }| {
        let applied =
            |verb| writes.iter().filter(|entry| entry.intent.verb == verb && entry.outcome == Ending::Applied).count();
        let unknown = writes.iter().filter(|entry| entry.outcome == Ending::Unknown).count();
        let jobs: std::collections::BTreeSet<_> = writes.iter().map(|entry| &entry.intent.job).collect();
        let command = header.undoes.as_ref().map_or(header.command.clone(), |run| format!("undo {run}"));
        vec![
            header.run.clone(),
            if *cut_short { format!("{command} (cut short)") } else { command },
            header.identity.context.clone(),
            header.identity.user.clone(),
            applied(Verb::Patch).to_string(),
            applied(Verb::Delete).to_string(),
            unknown.to_string(),
            crate::text::some_of(jobs.iter().map(ToString::to_string), 2),
        ]
    });
    columns(
        &["RUN", "COMMAND", "CONTEXT", "USER", "PATCHED", "DELETED", "UNKNOWN", "JOBS"],
        with_damaged(rows, history),
    )
}

pub fn writes(history: &History) -> String {
    let entries = history.runs.iter().flat_map(|run| run.writes.iter().map(move |entry| (run, entry)));
    let rows = entries.map(|(run, entry)| {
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
    columns(&["RUN", "OUTCOME", "VERB", "OBJECT", "RULE", "REASON"], with_damaged(rows, history))
}

/// Gives each damaged run a row, in its place by the time in its id.
fn with_damaged(rows: impl Iterator<Item = Vec<String>>, history: &History) -> impl Iterator<Item = Vec<String>> {
    let mut rows: Vec<_> = rows.collect();
    for damaged in &history.damaged {
        let place = rows.iter().position(|row| row[0] > damaged.run).unwrap_or(rows.len());
        rows.insert(place, vec![damaged.run.clone(), "(damaged)".to_owned()]);
    }
    rows.into_iter()
}
