//! The few facts that rules need of a node's template. The templates themselves are not kept.

use std::collections::HashMap;

use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use serde_json::value::RawValue;

use super::node::Phase;
use super::wire::WireNode;

#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct TemplateFacts {
    retry_policy: Option<RetryPolicy>,
    retry_limit: Option<u16>,
    /// An expression, a deadline or a variable has a say in whether it is retried.
    retry_conditional: bool,
    pub resubmit_pending_pods: bool,
    pub declares_outputs: bool,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
enum RetryPolicy {
    Always,
    OnFailure,
    OnError,
    OnTransientError,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rerun {
    Yes,
    /// On this condition.
    Maybe(&'static str),
    /// For this reason.
    No(&'static str),
}

impl TemplateFacts {
    pub(super) fn rerun_after(self, phase: Phase, attempts: usize) -> Rerun {
        if self.retry_limit.is_some_and(|limit| attempts > limit.into()) {
            return Rerun::No("it has no retries left");
        }
        match (self.retry_policy, phase) {
            (None, _) => Rerun::Maybe("its retryStrategy, which was not seen, retries errors"),
            (Some(RetryPolicy::OnFailure), Phase::Error) => {
                Rerun::No("retryPolicy OnFailure does not retry a lost pod")
            }
            (Some(RetryPolicy::OnError), Phase::Failed) => Rerun::No("retryPolicy OnError does not retry a failure"),
            (Some(RetryPolicy::OnTransientError), _) => {
                Rerun::Maybe("the controller's TRANSIENT_ERROR_PATTERN matches")
            }
            _ if self.retry_conditional => Rerun::Maybe("its retryStrategy's expression, limit and maxDuration allow"),
            _ => Rerun::Yes,
        }
    }
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase", default)]
struct Spec<'a> {
    #[serde(borrow)]
    templates: Option<Vec<Template<'a>>>,
    template_defaults: Option<Template<'a>>,
    retry_strategy: Option<Value>,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub(super) struct Template<'a> {
    name: String,
    retry_strategy: Option<Value>,
    resubmit_pending_pods: Option<bool>,
    pub outputs: Option<Outputs>,
    #[serde(borrow)]
    pub dag: Option<&'a RawValue>,
    pub steps: Option<&'a RawValue>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Outputs {
    pub parameters: Vec<Value>,
    artifacts: Vec<IgnoredAny>,
}

/// The templates that a workflow runs with. Ones that cannot be read are unknown, which is no fault in a status.
pub(super) struct Templates<'a> {
    own: HashMap<String, Template<'a>>,
    stored: HashMap<String, Template<'a>>,
    default_retry: Option<Value>,
    /// An inline template has no name to be found by, so any output in the spec may be its.
    inline_may_have_outputs: bool,
}

impl<'a> Templates<'a> {
    pub fn read(spec: Option<&'a RawValue>, stored: Option<&'a RawValue>) -> Self {
        let mentions = |key: &str| [spec, stored].into_iter().flatten().any(|json| json.get().contains(key));
        let inline_may_have_outputs = mentions("\"inline\"") && mentions("\"outputs\"");
        let spec: Spec = spec.and_then(|spec| serde_json::from_str(spec.get()).ok()).unwrap_or_default();
        Self {
            inline_may_have_outputs,
            own: spec.templates.into_iter().flatten().map(|template| (template.name.clone(), template)).collect(),
            stored: stored.and_then(|stored| serde_json::from_str(stored.get()).ok()).unwrap_or_default(),
            default_retry: spec.template_defaults.and_then(|defaults| defaults.retry_strategy).or(spec.retry_strategy),
        }
    }

    pub fn of(&self, node: &WireNode) -> Option<&Template<'a>> {
        if let Some(reference) = &node.template_ref {
            let scope = if reference.cluster_scope { "cluster" } else { "namespaced" };
            let key = format!("{}/{}", reference.name, reference.template);
            return self.stored.get(&format!("{scope}/{key}")).or(self.stored.get(&key));
        }
        let stored = self.stored.get(&format!("{}/{}", node.template_scope, node.template_name));
        stored.or(self.own.get(node.template_name.as_str()))
    }

    pub fn facts(&self, node: &WireNode) -> TemplateFacts {
        let Some(template) = self.of(node) else {
            return TemplateFacts { declares_outputs: self.inline_may_have_outputs, ..TemplateFacts::default() };
        };
        let outputs = template.outputs.as_ref();
        let mut facts = TemplateFacts {
            resubmit_pending_pods: template.resubmit_pending_pods == Some(true),
            declares_outputs: outputs.is_some_and(|outputs| outputs.parameters.len() + outputs.artifacts.len() > 0),
            ..TemplateFacts::default()
        };
        if let Some(retry) = template.retry_strategy.as_ref().or(self.default_retry.as_ref()) {
            let has_expression = retry["expression"].as_str().is_some_and(|expression| !expression.is_empty());
            let limit = &retry["limit"];
            facts.retry_limit = limit.as_str().map_or_else(|| limit.to_string(), str::to_owned).parse().ok();
            facts.retry_policy = match &retry["retryPolicy"] {
                Value::Null if has_expression => Some(RetryPolicy::Always),
                Value::Null => Some(RetryPolicy::OnFailure),
                policy => RetryPolicy::deserialize(policy).ok(),
            };
            let limit_is_variable = !limit.is_null() && facts.retry_limit.is_none();
            facts.retry_conditional = has_expression || limit_is_variable || !retry["backoff"]["maxDuration"].is_null();
        }
        facts
    }
}
