mod job;
mod runtime;
mod torchtune;

use super::runtime::Runtime;
use crate::finding::Severity;
use crate::k8s::kind::Kind;
use crate::rules::Rule;
use crate::rules::lint::release::Release;
use crate::rules::lint::{Context, Findings, LintRule};

pub const RULE: LintRule = Rule {
    id: "train-invalid-spec",
    severity: Severity::Error,
    summary: "A TrainJob or training runtime breaks a rule of Trainer's CRDs or webhooks",
    doc: r#"
The cluster rejects such an object, or every job that uses such a runtime.

```yaml
kind: TrainJob
spec:
  runtimeRef: {name: torch, kind: Runtime}    # ClusterTrainingRuntime or TrainingRuntime
  initializer:
    model: {storageUri: my-bucket/llama}      # needs a scheme, such as s3://
```

In a TrainJob the rule checks `runtimeRef`, numbers, storage URIs, `managedBy`, patch managers, required and unique
fields, and what torchtune supports. With the runtime in the input, it also checks that the initializers, jobs and
containers that the TrainJob configures are there. A missing `initializer` mount is a warning, since only Trainer 2.3
and later refuse it. What a release refuses is no error where the config names an older one.

In a runtime it checks that there is one framework; that a job with an ancestor label has one replica and the
expected container; and that the jobs and containers named by `envInjection`, `dependsOn` and `successPolicy` exist.

A runtime that is not in the input is unknown, and whatever depends on it stays quiet. If only a runtime of the other
kind has its name, that is a note.
"#,
    check,
};

fn check(context: &Context, findings: &mut Findings) {
    if context.object.kind == Kind::TrainJob {
        job::check(context, findings);
    } else if let Some(runtime) = Runtime::of(context.object) {
        runtime::check(context.object.spec(), runtime, findings);
    }
}

/// Whether the config names a release of Trainer from before this one.
fn runs_older(context: &Context, release: Release) -> bool {
    context.settings.releases.trainer.is_some_and(|in_use| in_use < release)
}
