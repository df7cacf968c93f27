//! One write of a plan, as `-o json` shows it and `--plan` reads it back.

use std::collections::HashMap;

use serde::{Deserialize, Serialize};

use crate::finding::remedy::{Edit, Expected, Part, Target, Verb, Write};
use crate::k8s::meta::JobId;
use crate::rules::inspect::Verdict;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Outcome {
    Planned,
    Applied,
    Skipped,
    Failed,
}

impl std::fmt::Display for Outcome {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.pad(&format!("{self:?}").to_lowercase())
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Action {
    pub verb: Verb,
    #[serde(flatten)]
    pub target: Target,
    pub rule: String,
    pub outcome: Outcome,
    /// It counts as failed, but may have been made.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub outcome_unknown: bool,
    pub reason: String,
    pub job: JobId,
    /// Absent where the job is gone.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub job_uid: Option<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub parts: Vec<Part>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub evicts: Vec<Target>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub remains: Vec<String>,
    #[serde(skip)]
    pub expected: Expected,
    /// It rests on an absence that may be seconds old.
    #[serde(skip)]
    pub undated: bool,
    /// A patch must be made first.
    #[serde(skip)]
    pub after_patch: bool,
    /// It was skipped, and that leaves nothing undone that was asked for.
    #[serde(skip)]
    pub excused: bool,
    /// How far the job had come once this patch was made.
    #[serde(skip)]
    pub progress_after: Option<String>,
    /// What became of a request for this write that has no conclusive answer.
    #[serde(skip)]
    pub unanswered: Option<String>,
}

impl Action {
    pub fn new(verb: Verb, target: Target, rule: String, job: JobId, reason: String) -> Self {
        Self {
            verb,
            target,
            rule,
            outcome: Outcome::Planned,
            outcome_unknown: false,
            reason,
            job,
            job_uid: None,
            parts: Vec::new(),
            evicts: Vec::new(),
            remains: Vec::new(),
            expected: Expected::Nothing,
            undated: false,
            after_patch: false,
            excused: false,
            progress_after: None,
            unanswered: None,
        }
    }

    pub(super) fn of(verdict: &Verdict, write: &Write, withheld: Option<&str>, after_patch: bool) -> Option<Self> {
        let Write { verb, target, rule, reason, parts, evicts, expected, remains, undated, .. } = write.clone();
        let rule = rule.unwrap_or(verdict.finding.rule).to_owned();
        let job_uid = verdict.judged.as_ref().map(|job| job.uid.clone());
        let mut action =
            Self { job_uid, after_patch, ..Self::new(verb, target, rule, verdict.finding.job.clone()?, reason) };
        match withheld {
            Some(why) => action.excuse(why),
            None => action = Self { parts, evicts, expected, remains, undated, ..action },
        }
        Some(action)
    }

    pub fn is_planned(&self) -> bool {
        self.outcome == Outcome::Planned
    }

    /// Once a request has gone unanswered, only seeing the write made settles it as anything but unknown.
    pub fn settle(&mut self, outcome: Outcome, reason: impl Into<String>) {
        (self.outcome, self.reason) = (outcome, reason.into());
        if outcome != Outcome::Applied
            && let Some(cause) = &self.unanswered
        {
            let expected = if *cause == self.reason { String::new() } else { format!("; then {}", self.reason) };
            (self.outcome, self.outcome_unknown) = (Outcome::Failed, true);
            self.reason = format!(
                "it is unknown whether the {} of {} was made ({cause}{expected}); \
                 look at the object, or run this command again, which repeats no write",
                self.verb, self.target.object
            );
        }
    }

    pub fn excuse(&mut self, reason: impl Into<String>) {
        self.settle(Outcome::Skipped, reason);
        self.excused = true;
    }

    /// Whether `other` is the same write to the same object, for the same job and reason.
    pub fn matches(&self, other: &Self) -> bool {
        (self.verb, &self.target.uid, &self.rule, &self.job_uid)
            == (other.verb, &other.target.uid, &other.rule, &other.job_uid)
    }

    /// The parts of `fresh` whose every edit was confirmed along with this action.
    pub fn confirmed_of<'a>(&self, fresh: &'a Self) -> Vec<&'a Part> {
        let mut confirmed: HashMap<&[String], Vec<&Edit>> = HashMap::new();
        for edit in self.parts.iter().flat_map(|part| &part.edits) {
            confirmed.entry(edit.path()).or_default().push(edit);
        }
        let is_confirmed =
            |edit: &Edit| confirmed.get(edit.path()).is_some_and(|own| own.iter().any(|own| own.has_same_effect(edit)));
        fresh.parts.iter().filter(|part| part.edits.iter().all(is_confirmed)).collect()
    }
}
