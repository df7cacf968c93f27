use jiff::Timestamp;

use crate::model::job::Fate;
use crate::model::key_path::KeyPath;
use crate::model::ownership::Tie;
use crate::model::remedy::{Edit, Sequel, Target, Write, path};
use crate::model::replica_job::ReplicaJob;
use crate::rules::inspect::pod::{kept, leaked};
use crate::rules::inspect::prelude::*;

pub const RULE: Rule = Rule {
    id: "mpi-evicted-unfinished",
    severity: Severity::Error,
    summary: "An MPIJob failed by eviction, but never got the completionTime that starts its clean-up",
    doc: "
When a worker is evicted, mpi-operator marks the job Failed with reason `MPIJobEvicted`, but sets no `completionTime`.
`cleanPodPolicy` is never applied, the other workers keep their GPUs, and any that you delete is re-created
(mpi-operator#647; every release from v0.3.0 to v0.8.2).

It does not apply to `kubeflow.org/v1`. With every worker back, or with the job suspended, it is a warning.

`repair` sets `completionTime` through the status subresource, and the operator then applies the policy. `reap` does
the same, and then deletes those pods itself. A launcher that still runs usually hangs, but the job may be elastic
and carry on; then nothing is planned unless you name the job and pass `--even-if-running`.",
    check: Check::ReplicaJob(check),
};

fn check(context: &Context, job: &ReplicaJob) -> Option<Diagnosis> {
    let meta = &job.meta;
    let failed = job.unfinished_eviction()?;
    let since = failed.since().or(job.status.start_time).filter(|since| context.lasted(Some(*since)))?;
    let pods = context.ownership.pods_of(meta);
    let workers: Vec<&Pod> = pods.iter().copied().filter(|pod| job.is_worker(pod)).collect();
    let saw_pods = context.snapshot.has_pods_of(meta);

    // The status and the pods can each be behind the other, so either may show that the job lives.
    let live_workers = job.active("Worker").max(workers.iter().filter(|pod| pod.is_live()).count() as u32);
    let recovered = live_workers >= job.worker_count().max(1) && !workers.iter().any(|pod| pod.is_evicted());
    let runs_again = job.status.conditions.first_true(&["Running"]).is_some();
    let launcher_runs =
        runs_again || job.active("Launcher") > 0 || pods.iter().any(|pod| !job.is_worker(pod) && pod.is_running());
    let suspended = job.spec.run_policy.suspend;
    let doubt = match () {
        () if recovered => Some("every worker is running again, or starting, so the job may well carry on"),
        () if launcher_runs && job.derived.elastic => {
            Some("its launcher is still running and is elastic, so it may carry on")
        }
        () if launcher_runs => Some("its launcher is still running: usually it hangs, but an elastic job may carry on"),
        () => None,
    };

    let headline = format!("{} failed {} ago and was never cleaned up", subject(meta), context.age(Some(since)));
    let evicted = match workers.iter().filter(|pod| pod.is_evicted()).count() {
        0 => "a worker was evicted".to_owned(),
        1 => format!("1 of {} workers was evicted", job.worker_count()),
        several => format!("{several} of {} workers were evicted", job.worker_count()),
    };
    let mut diagnosis = Diagnosis::new(headline, Some(since))
        .severity_if(recovered || suspended, Severity::Warning)
        .evidence(format!("{evicted}; the operator set no completionTime, so cleanPodPolicy never ran"))
        .evidence_if(saw_pods, format!("that leaves {}", held_by(workers.iter().copied(), "worker")))
        .evidence_if(doubt.is_some(), doubt.unwrap_or_default())
        .at(KeyPath::of(&["status", "conditions"]));
    if saw_pods {
        let launchers_with_gpus = pods.iter().copied().filter(|pod| !job.is_worker(pod) && pod.gpus_held() > 0);
        diagnosis = diagnosis.holding(workers.iter().copied().chain(launchers_with_gpus));
    }

    let unconfirmed = doubt.filter(|_| !context.terms.consent.even_if_running);
    let hold_back = |write: Write| {
        let why = format!(
            "{}; --even-if-running, with the job's name, finishes it all the same",
            unconfirmed.unwrap_or_default()
        );
        write
            .withheld_if(suspended, "the job is suspended, and will run again when it is resumed")
            .withheld_if(unconfirmed.is_some(), why)
    };
    let diagnosis = diagnosis.remedy(remedy(context, job, &pods, since).into_iter().map(hold_back));
    let (advice, subcommand, mut flags) = match job.clean_pod_policy() {
        _ if suspended => {
            return Some(diagnosis.advice("resume the job or delete it; while it is suspended it holds nothing"));
        }
        Some("Running" | "All") => ("finish it, and the operator deletes the workers", "repair", Vec::new()),
        Some(_) => ("finish it; its cleanPodPolicy still keeps the workers", "repair", Vec::new()),
        None => (
            "finish it, and delete the workers that its unset cleanPodPolicy would keep",
            "reap",
            vec!["--include-kept"],
        ),
    };
    flags.extend(doubt.map(|_| "--even-if-running"));
    let advice = if doubt.is_some() {
        format!("if the launcher's log shows that it hangs, {advice}")
    } else {
        advice.to_owned()
    };
    Some(diagnosis.run(advice, context.command(subcommand, meta, &flags)))
}

/// The patch, and then the deletes that `reap` makes without waiting for the operator.
fn remedy(context: &Context, job: &ReplicaJob, pods: &[&Pod], failed_at: Timestamp) -> Vec<Write> {
    let meta = &job.meta;
    let with_fate = |wanted: fn(Fate) -> bool| -> Vec<&Pod> {
        pods.iter().copied().filter(|pod| wanted(job.fate_at_cleanup(pod))).collect()
    };
    let doomed = with_fate(|fate| matches!(fate, Fate::Leaked { .. }));
    let cleans = matches!(job.clean_pod_policy(), Some("Running" | "All"));
    let sequel = match (cleans, context.snapshot.has_pods_of(meta)) {
        (true, true) if doomed.is_empty() => "no worker is left for the operator to delete".to_owned(),
        (true, true) => format!("the operator will then delete {}", count(doomed.len(), "worker")),
        (true, false) => "the operator will then delete the workers".to_owned(),
        (false, _) => "the operator will stop re-creating workers, but its policy deletes none".to_owned(),
    };
    let protected = doomed.iter().find(|pod| pod.meta.ignores(leaked::RULE.id) || pod.meta.ignores(RULE.id));
    let spared = meta.ignores(leaked::RULE.id) || context.terms.filter.ignore.contains(&leaked::RULE.id);
    let completion = Edit::Stamp { path: path(&["status", "completionTime"]), time: failed_at };
    let mut patch = Write::patch(meta, format!("sets status.completionTime; {sequel}"))
        .part(vec![completion], Vec::new())
        .expecting(Sequel::PodsGo)
        .withheld_if(
            context.snapshot.coverage.failed(Kind::Pod, &meta.namespace),
            "its pods could not be read, so its launcher may be running",
        )
        .withheld_if(
            cleans && spared,
            "pod-leaked is ignored for this job, and the patch would make the operator delete its workers",
        )
        .withheld_if(
            protected.is_some(),
            format!(
                "the patch would make the operator delete pod {}, whose annotation protects it",
                protected.map_or("", |pod| &pod.meta.name)
            ),
        );
    patch.evicts = doomed.iter().map(|pod| Target::of(&pod.meta)).collect();
    patch.remains = remains(context, job, pods);

    let owned = |pod: &&Pod| context.ownership.tie(meta, pod) == Tie::Owned;
    let deletes =
        doomed.into_iter().filter(owned).map(|pod| Write { rule: Some(leaked::RULE.id), ..leaked::delete(job, pod) });
    let unasked = with_fate(|fate| fate == Fate::Kept { explicitly: false }).into_iter().filter(owned);
    let is_silenced = |pod: &Pod| [meta, &pod.meta].iter().any(|meta| kept::is_spared(meta) || meta.ignores(RULE.id));
    let unasked = unasked.filter(|pod| !is_silenced(pod) && !context.terms.filter.ignore.contains(&kept::RULE.id));
    let unasked = unasked.map(|pod| Write { rule: Some(kept::RULE.id), ..kept::delete(context, pod) });
    [patch].into_iter().chain(deletes).chain(unasked).collect()
}

fn remains(context: &Context, job: &ReplicaJob, pods: &[&Pod]) -> Vec<String> {
    let (meta, suggest) = (&job.meta, &context.terms.suggest);
    let evicted =
        pods.iter().filter(|pod| pod.is_evicted() && job.is_worker(pod) && job.fate_at_cleanup(pod) == Fate::Stays);
    let evicted: Vec<&str> = evicted.map(|pod| pod.meta.name.as_str()).collect();
    let launcher = job.launcher_name();
    let launcher_is_gone = context.snapshot.coverage.basis(Kind::Job, &meta.namespace, &meta.name).is_some()
        && context.snapshot.batch_of(meta, Kind::Job, &launcher).is_none();

    let mut remains = Vec::new();
    if !evicted.is_empty() {
        let typed: Vec<String> = evicted.iter().map(|name| format!("pod/{name}")).collect();
        let words: Vec<&str> = ["delete"].into_iter().chain(typed.iter().map(String::as_str)).collect();
        remains.push(format!("the evicted pod, for its logs: {}", suggest.kubectl(&words, &meta.namespace)));
    }
    if !launcher_is_gone {
        remains.push(format!(
            "the launcher Job: {}",
            suggest.kubectl(&["delete", &format!("job/{launcher}")], &meta.namespace)
        ));
    }
    remains.push(format!("the MPIJob, which ttlSecondsAfterFinished never removes: {}", suggest.on("delete", meta)));
    remains
}
