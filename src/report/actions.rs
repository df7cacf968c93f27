//! A plan, or what came of it, for people.

use super::entry::BOLD;
use crate::finding::remedy::Verb;
use crate::plan::{Action, Outcome};
use crate::text::{count, printable, some_of};

const MOST_NAMES: usize = 20;

pub fn render(actions: &[Action], wide: bool) -> String {
    let mut text = String::new();
    for job in actions.chunk_by(|a, b| a.job == b.job) {
        text += &format!("{BOLD}{}{BOLD:#}\n", printable(&job[0].job.to_string()));
        // What will be written is always shown in full.
        let alike = |a: &Action, b: &Action| {
            !wide && a.outcome == Outcome::Skipped && (a.outcome, a.verb, &a.reason) == (b.outcome, b.verb, &b.reason)
        };
        for group in job.chunk_by(alike) {
            let Action { outcome, verb, target, rule, reason, evicts, .. } = &group[0];
            let others = if group.len() > 1 { format!(" and {} more", group.len() - 1) } else { String::new() };
            let (kind, name) = (&target.object.kind, &target.object.name);
            let head = format!("{:7} {verb:6} {kind}/{name}{others} [{rule}]", outcome_word(&group[0]));
            text += &if *verb == Verb::Patch {
                line(2, &head) + &line(10, reason)
            } else {
                line(2, &format!("{head}: {reason}"))
            };
            if !evicts.is_empty() && *outcome != Outcome::Skipped {
                let names =
                    some_of(evicts.iter().map(|pod| &pod.object.name), if wide { usize::MAX } else { MOST_NAMES });
                text += &line(10, &format!("the operator deletes: {names}"));
            }
        }
        let made = job.iter().filter(|action| matches!(action.outcome, Outcome::Planned | Outcome::Applied));
        for remainder in made.flat_map(|action| &action.remains) {
            text += &line(2, &format!("remains afterwards: {remainder}"));
        }
    }
    text
}

fn line(indent: usize, text: &str) -> String {
    format!("{:indent$}{}\n", "", printable(text))
}

fn outcome_word(action: &Action) -> String {
    if action.outcome_unknown { "unknown".to_owned() } else { action.outcome.to_string() }
}

/// "3 writes applied, 1 write skipped".
pub fn tally(actions: &[Action]) -> String {
    let mut said = Vec::new();
    for word in ["applied", "planned", "unknown", "failed", "skipped"] {
        match actions.iter().filter(|action| outcome_word(action) == word).count() {
            0 => {}
            number if word == "unknown" => said.push(format!("{} with an unknown outcome", count(number, "write"))),
            number => said.push(format!("{} {word}", count(number, "write"))),
        }
    }
    said.join(", ")
}
