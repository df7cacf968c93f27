//! Finds why a workflow cannot end, for the rules whose findings only follow from that.

use super::*;
use crate::kinds::argo::Workflow;
use crate::rules::inspect::pod;
use crate::rules::inspect::prelude::*;

/// The rules whose findings keep a workflow from ending, the more specific first.
const BLOCKING: &[Rule] = &[
    superseded_attempt::RULE,
    pod_missing::RULE,
    container_unfinished::RULE,
    resubmit_stuck::RULE,
    task_result_incomplete::RULE,
    pod_finished::RULE,
    unresolved_reference::RULE,
    daemon_deadlock::RULE,
    parent_unfinished::RULE,
    lock_stale::RULE,
    lock_deadlock::RULE,
    never_started::RULE,
    pod_terminating::RULE,
    pod::image_pull::RULE,
    pod::config_missing::RULE,
];

pub struct RootCause {
    pub rule: &'static str,
    pub severity: Severity,
    pub diagnosis: Diagnosis,
}

pub fn of(context: &Context, workflow: &Workflow) -> Option<RootCause> {
    BLOCKING.iter().find_map(|rule| by_rule(context, workflow, rule))
}

pub fn by_rule(context: &Context, workflow: &Workflow, rule: &Rule) -> Option<RootCause> {
    if workflow.meta.ignores(rule.id) {
        return None;
    }
    let diagnosis = rule.check.job?(context, workflow)?;
    Some(RootCause { rule: rule.id, severity: diagnosis.severity.unwrap_or(rule.severity), diagnosis })
}

impl RootCause {
    /// Makes a finding point to its cause, and share its next step.
    pub fn explains(self, consequence: Diagnosis, workflow: &Workflow) -> Diagnosis {
        let Diagnosis { advice, command, .. } = self.diagnosis;
        Diagnosis { severity: Some(self.severity), advice, command, ..consequence.caused_by(self.rule, &workflow.meta) }
    }
}
