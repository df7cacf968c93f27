use std::time::Duration;

use crate::activity::working_pods;
use crate::rules::inspect::prelude::*;

pub const RULE: Rule = Rule {
    id: "job-outlives-work",
    severity: Severity::Warning,
    summary: "A job's workers have succeeded, and its other pods keep it running",
    doc: "
Every pod of the role that does the work succeeded more than an hour ago, while a parameter server, a chief or idle MPI
workers that ran beside it run on. A JobSet and a Volcano Job by default end only when all their pods have, and a TFJob
only when its chief has.

It stays quiet for pods that started after the others ended, such as those of a later stage.

Say which role decides: `successPolicy` in a JobSet or a TFJob, and the policy `TaskCompleted` with the action
`CompleteJob` in a Volcano Job.",
    check: Check::job(check).blocking(Blame::User),
};

/// A chief may still export a model.
const LONGEST_WIND_UP: Duration = Duration::from_hours(1);
const WORKING_ROLES: &[&str] = &["worker", "launcher", "master", "chief", "trainer", "driver", "leader"];

fn check(context: &Context, job: &dyn Job) -> Option<Diagnosis> {
    if !job.is_gang() || !super::is_open(context, job) {
        return None;
    }
    let (meta, working) = (job.meta(), working_pods(job, context.graph));
    let pods = context.graph.pods_of(meta);
    let has_all_succeeded = |role: &str| pods.iter().all(|pod| pod.role() != role || pod.status.phase == "Succeeded");
    let mut done = pods.iter().filter(|pod| pod.status.phase == "Succeeded").map(|pod| pod.role());
    let role = done.find(|role| WORKING_ROLES.iter().any(|known| role.contains(known)) && has_all_succeeded(role))?;
    let since = pods.iter().filter(|pod| pod.role() == role).map(|pod| pod.last_changed()).max()?;
    let ran_beside = !working.is_empty() && working.iter().all(|pod| pod.started_at() < since);
    if !ran_beside || !context.lasted(since) || !context.older_than(since, LONGEST_WIND_UP) {
        return None;
    }
    let left = held_by(working.iter().copied(), "pod");
    let headline = format!("{meta} still has {left}, {} after each {role} succeeded", context.age(since));
    let diagnosis =
        Diagnosis::new(headline, since).items(working.iter().map(|pod| pod_item(pod, pod.role()))).holding(working);
    Some(diagnosis.advice(
        "if the work is done, delete the job; in later ones, let the success policy name the role that decides",
    ))
}
