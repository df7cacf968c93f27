//! The parts of `inspect`'s table around its findings: controllers, jobs and GPU totals.

use std::cmp::Reverse;

use super::table::{MOST_FAILURES, columns};
use crate::finding::suggest::Suggest;
use crate::rules::inspect::JOB_FAILED;
use crate::summary::{JobState, Overview};
use crate::text::{count, printable, span};

const MOST_QUIET_ROWS: usize = 10;

pub fn controllers(overview: &Overview) -> Option<String> {
    let lines = overview.controllers.iter().map(|controller| {
        let version = controller.version.as_deref().unwrap_or("(version unknown)");
        let state = if controller.up { "up" } else { "DOWN" };
        format!("{}\n", printable(&format!("{} {version} is {state} ({})", controller.name, controller.object)))
    });
    Some(lines.collect::<String>()).filter(|text| !text.is_empty())
}

pub fn jobs(overview: &Overview, suggest: &Suggest, wide: bool) -> Option<String> {
    let (troubled, quiet): (Vec<&JobState>, Vec<&JobState>) =
        overview.jobs.iter().partition(|job| job.severity.is_some());
    let (mut failed, mut shown): (Vec<_>, Vec<_>) = troubled.into_iter().partition(|job| job.rule == Some(JOB_FAILED));
    failed.sort_by_key(|job| Reverse(job.since));
    let hides_failures = failed.len() > MOST_FAILURES;
    if wide {
        shown.extend(failed.into_iter().chain(quiet));
    } else {
        let at_work = quiet.into_iter().filter(|job| !job.finished || job.pods.is_some_and(|pods| pods > 0));
        shown.extend(failed.into_iter().take(MOST_FAILURES).chain(at_work.take(MOST_QUIET_ROWS)));
    }
    let unknown = || "-".to_owned();
    let rows = shown.iter().map(|job| {
        let next = job.command.clone().or_else(|| job.rule.map(|_| suggest.ours("inspect", &job.id, &[])));
        vec![
            job.id.namespace.clone(),
            format!("{}/{}", job.id.kind.typed(), job.id.name),
            job.state.clone(),
            job.since.map_or_else(unknown, |since| span(since, overview.now)),
            job.pods.map_or_else(unknown, |pods| pods.to_string()),
            job.gpus.map_or_else(unknown, |gpus| gpus.to_string()),
            job.rule.map_or_else(unknown, str::to_owned),
            next.unwrap_or_default(),
        ]
    });
    let table = columns(&["NAMESPACE", "JOB", "STATE", "FOR", "PODS", "GPUS", "FINDING", "NEXT"], rows);
    let folded = match overview.jobs.len() - shown.len() {
        0 => String::new(),
        others if hides_failures => format!("and {} (-o wide lists them)\n", count(others, "more job")),
        others => format!("and {} with no finding (-o wide lists them)\n", count(others, "more job")),
    };
    (!shown.is_empty()).then(|| table + &folded)
}

pub fn gpus(overview: &Overview) -> Option<String> {
    let holding = || overview.namespaces.iter().filter(|total| total.gpus > 0);
    let mut rows: Vec<(&str, u64, u64)> =
        holding().map(|total| (total.namespace.as_str(), total.gpus, total.wasted_gpus)).collect();
    if rows.len() > 1 {
        rows.push(("(total)", rows.iter().map(|row| row.1).sum(), rows.iter().map(|row| row.2).sum()));
    }
    let cells = rows
        .iter()
        .map(|(namespace, held, wasted)| vec![(*namespace).to_owned(), held.to_string(), wasted.to_string()]);
    (!rows.is_empty()).then(|| columns(&["NAMESPACE", "GPUS HELD", "OF THEM WASTED"], cells))
}
