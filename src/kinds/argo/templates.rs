//! The few facts that rules need of a node's template. The templates themselves are not kept.

use std::cell::OnceCell;
use std::collections::{HashMap, HashSet};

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
    /// It declares outputs, or its parent reads its `result`.
    pub declares_outputs: bool,
    /// A `script`, `resource` or `data` template, whose lost pod no controller creates again.
    pub gets_one_pod: bool,
    /// Its step or task has a `continueOn` for the way that it failed.
    pub failure_is_allowed: bool,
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
    /// Each field comes from the first of the strategies that sets it.
    fn read_retry(&mut self, strategies: &[&Value]) {
        let field = |path| strategies.iter().filter_map(|strategy| strategy.pointer(path)).find(|set| !set.is_null());
        let has_expression = field("/expression").is_some_and(|expression| expression != "");
        let limit = field("/limit").map(|limit| limit.as_str().map_or_else(|| limit.to_string(), str::to_owned));
        self.retry_limit = limit.as_ref().and_then(|limit| limit.parse().ok());
        self.retry_policy = match field("/retryPolicy") {
            None if has_expression => Some(RetryPolicy::Always),
            None => Some(RetryPolicy::OnFailure),
            Some(policy) => RetryPolicy::deserialize(policy).ok(),
        };
        let limit_is_variable = limit.is_some() && self.retry_limit.is_none();
        self.retry_conditional = has_expression || limit_is_variable || field("/backoff/maxDuration").is_some();
    }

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
    parallelism: Option<Value>,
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
    parallelism: Option<Value>,
    script: Option<IgnoredAny>,
    resource: Option<IgnoredAny>,
    data: Option<IgnoredAny>,
    #[serde(skip)]
    results_read: OnceCell<HashSet<String>>,
    #[serde(skip)]
    continue_on: OnceCell<HashMap<String, ContinueOn>>,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase", default)]
struct Task {
    name: String,
    continue_on: Option<ContinueOn>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct ContinueOn {
    failed: bool,
    error: bool,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Dag {
    tasks: Vec<Task>,
}

impl Template<'_> {
    fn declares_outputs(&self) -> bool {
        self.outputs.as_ref().is_some_and(|outputs| outputs.parameters.len() + outputs.artifacts.len() > 0)
    }

    fn continues_after(&self, task: &str, phase: Phase) -> bool {
        let by_task = self.continue_on.get_or_init(|| {
            let dag: Dag = self.dag.and_then(|dag| serde_json::from_str(dag.get()).ok()).unwrap_or_default();
            let steps: Vec<Vec<Task>> =
                self.steps.and_then(|steps| serde_json::from_str(steps.get()).ok()).unwrap_or_default();
            let tasks = dag.tasks.into_iter().chain(steps.into_iter().flatten());
            tasks.filter_map(|task| Some((task.name, task.continue_on?))).collect()
        });
        by_task.get(task).is_some_and(|on| if phase == Phase::Failed { on.failed } else { on.error })
    }

    /// Nothing declares a `result`. Argo captures it if the text of the parent template refers to it.
    fn reads_result_of(&self, task: &str) -> bool {
        let names = self.results_read.get_or_init(|| {
            let body = self.dag.or(self.steps).map_or("", RawValue::get);
            let outputs = self.outputs.iter().flat_map(|outputs| &outputs.parameters).map(Value::to_string);
            let text = outputs.fold(body.to_owned(), |text, output| text + &output);
            let is_in_name = |c: char| c.is_ascii_alphanumeric() || "-_".contains(c);
            let name_before = |(at, _)| text[..at].rsplit(|c| !is_in_name(c)).find(|word: &&str| !word.is_empty());
            text.match_indices(".outputs.result").filter_map(name_before).map(str::to_owned).collect()
        });
        names.contains(task)
    }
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
    /// Merged into each template, field by field.
    defaults: Template<'a>,
    /// For the templates that have no strategy even then.
    fallback_retry: Option<Value>,
    parallelism: Option<Value>,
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
            defaults: spec.template_defaults.unwrap_or_default(),
            fallback_retry: spec.retry_strategy,
            parallelism: spec.parallelism,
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

    fn parallelisms(&self) -> impl Iterator<Item = &Value> {
        let all = self.own.values().chain(self.stored.values()).chain([&self.defaults]);
        self.parallelism.iter().chain(all.filter_map(|template| template.parallelism.as_ref()))
    }

    pub fn limit_parallelism(&self) -> bool {
        self.parallelisms().next().is_some()
    }

    /// 0 is no limit.
    pub fn least_parallelism(&self) -> Option<u32> {
        self.parallelisms().filter_map(|limit| limit.as_u64()?.try_into().ok()).filter(|limit| *limit > 0).min()
    }

    pub fn facts(&self, node: &WireNode, boundary: Option<&WireNode>) -> TemplateFacts {
        let task = boundary.and_then(|boundary| self.of(boundary).zip(task_name(node, boundary)));
        let result_is_read = task.is_some_and(|(parent, task)| parent.reads_result_of(task));
        let failure_is_allowed =
            node.phase.is_failure() && task.is_some_and(|(parent, task)| parent.continues_after(task, node.phase));
        let Some(template) = self.of(node) else {
            let declares_outputs = result_is_read || self.inline_may_have_outputs;
            return TemplateFacts { declares_outputs, failure_is_allowed, ..TemplateFacts::default() };
        };
        let mut facts = TemplateFacts {
            resubmit_pending_pods: template.resubmit_pending_pods == Some(true),
            declares_outputs: result_is_read || template.declares_outputs() || self.defaults.declares_outputs(),
            gets_one_pod: template.script.or(template.resource).or(template.data).is_some(),
            failure_is_allowed,
            ..TemplateFacts::default()
        };
        let mut strategies: Vec<&Value> = template.retry_strategy.iter().chain(&self.defaults.retry_strategy).collect();
        if strategies.is_empty() {
            strategies.extend(&self.fallback_retry);
        }
        if !strategies.is_empty() {
            facts.read_retry(&strategies);
        }
        facts
    }
}

/// The `a` in `wf.a(0:x)(1)` or `wf[2].a`.
fn task_name<'a>(node: &'a WireNode, boundary: &WireNode) -> Option<&'a str> {
    let (_, task) = node.name.strip_prefix(&*boundary.name)?.split_once('.')?;
    task.split('(').next()
}
