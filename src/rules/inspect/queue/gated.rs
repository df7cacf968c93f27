use super::{MOST_NAMED, Unplaced};
use crate::rules::inspect::prelude::*;

pub const RULE: Rule = Rule {
    id: "pod-gated",
    severity: Severity::Note,
    summary: "A scheduling gate keeps a job's pods from the scheduler",
    doc: "
No scheduler looks at a pod that has `schedulingGates`. The controller that set a gate removes it when it sees fit, so
the finding names the gate and cannot say when. A gate whose controller is gone stays for ever.

It stays quiet for Kueue's admission gate, which the rules about queues explain.

Find the controller that the gate's name points to.",
    check: Check::job(check),
};

fn check(context: &Context, job: &dyn Job) -> Option<Diagnosis> {
    let gated = Unplaced::of(context, RULE.id, job, |pod| pod.is_gated() && !pod.awaits_kueue())?;
    let gates = |pod: &Pod| format!("SchedulingGated {}", some_of(pod.gates(), MOST_NAMED)).trim_end().to_owned();
    let diagnosis =
        gated.diagnosis(context, job, "behind a scheduling gate", gates).holds_up(Outlook::Unknown, Blame::Platform);
    let advice = "the controller that set the gate must remove it; check that it is up";
    Some(diagnosis.run(advice, context.options.suggest.on("describe", &gated.pods[0].meta)))
}
