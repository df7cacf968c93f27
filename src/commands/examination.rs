//! What `inspect`, `repair` and `reap` share around an examination: its options, and the start of its report.

use jiff::Timestamp;

use super::input::Input;
use super::{Exit, live};
use crate::cli::jobs::ClockArgs;
use crate::cli::{GlobalArgs, RuleArgs};
use crate::examine::Examination;
use crate::k8s::kind::Kind;
use crate::report::{self, Report};
use crate::rules::inspect::{Consent, JudgeOptions};
use crate::snapshot::world::World;
use crate::text::count;

pub fn options(
    clock: &ClockArgs,
    rules: &RuleArgs,
    global: &GlobalArgs,
    consent: Consent,
    taken_at: Option<Timestamp>,
) -> JudgeOptions {
    let now = clock.now.or(taken_at).unwrap_or_else(Timestamp::now);
    JudgeOptions {
        now,
        grace: clock.grace,
        filter: rules.filter(),
        consent,
        explains_every_wait: false,
        suggest: live::suggest(&global.cluster),
    }
}

pub fn report(input: &Input, examination: &Examination) -> Report {
    let World { snapshot, selected, .. } = &examination.world;
    let place = match (&input.reading.files, &input.selection.namespace) {
        (Some(files), _) => count(files.count(), "file"),
        (None, Some(namespace)) => format!("namespace {namespace}"),
        (None, None) => "all namespaces".to_owned(),
    };
    let pods = snapshot.pods().count();
    let parts =
        snapshot.objects.iter().filter(|object| object.meta().kind != Kind::Pod && object.meta().holder().is_some());
    let looked_at = format!("{} and {} in {place}", count(selected.len(), "job"), count(pods, "pod"));
    let findings = examination.verdicts.iter().map(|verdict| verdict.finding.clone()).collect();
    Report::new(findings, selected.len() + pods + parts.count(), examination.complete, looked_at)
}

/// Says what could not be read, and gives the least that the run exits with.
pub fn complain_of(failures: &[String]) -> Exit {
    failures.iter().for_each(|failure| report::complain(failure));
    if failures.is_empty() { Exit::Clean } else { Exit::Incomplete }
}
