//! One entry for all of a job's pods that wait for a node in the same way.

use jiff::Timestamp;

use crate::kinds::waiting::may_wait;
use crate::rules::inspect::prelude::*;

pub struct Unplaced<'a> {
    /// There is at least one.
    pub pods: Vec<&'a Pod>,
    pub since: Option<Timestamp>,
    /// The pods of a gang that have a node, and can do nothing without the others.
    pub idle: Vec<&'a Pod>,
    is_whole_job: bool,
}

impl<'a> Unplaced<'a> {
    pub fn of(context: &Context<'a>, rule: &str, job: &dyn Job, waits: impl Fn(&Pod) -> bool) -> Option<Self> {
        if !context.queues.has_unplaced_pod || !may_wait(job) {
            return None;
        }
        let all = context.pods_for(rule, job.meta());
        let is_counted = |pod: &&Pod| waits(pod) && context.waited(pod.unplaced_since()) && !job.has_replaced(pod);
        let pods: Vec<&Pod> = all.iter().copied().filter(is_counted).collect();
        let since = pods.iter().map(|pod| pod.unplaced_since()).min()?;
        let is_idle = |pod: &&Pod| job.is_gang() && pod.is_live() && !pod.is_unplaced();
        let idle = all.iter().copied().filter(is_idle).collect();
        Some(Self { is_whole_job: pods.len() > 1 && pods.len() == all.len(), pods, since, idle })
    }

    /// `what` ends the sentence "it has 2 pods …".
    pub fn diagnosis(
        &self,
        context: &Context,
        job: &dyn Job,
        what: &str,
        detail: impl Fn(&Pod) -> String,
    ) -> Diagnosis {
        let (pods, age) = (count(self.pods.len(), "pod"), context.age(self.since));
        let mut diagnosis = Diagnosis::new(format!("{} has {pods} {what}, for {age} now", job.meta()), self.since)
            .items(self.pods.iter().map(|pod| pod_item(pod, detail(pod))));
        if !self.idle.is_empty() {
            let idle = self.idle.iter().copied();
            diagnosis =
                diagnosis.evidence(format!("meanwhile it has {}", held_by(idle.clone(), "other pod"))).holding(idle);
        }
        if self.is_whole_job { diagnosis } else { diagnosis.began_in(self.pods[0]) }
    }
}
