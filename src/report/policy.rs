//! The admission policy that `policy` prints.

use serde_json::{Value, json};

use crate::k8s::keys;
use crate::k8s::kind::Kind;
use crate::kinds::reserved::FRAMEWORKS;
use crate::rules::lint::reserved_env::RULE;

const NAME: &str = "jobdoctor-reserved-env";
const API_VERSION: &str = "admissionregistration.k8s.io/v1";

/// The policy and its binding.
pub fn objects(more_variables: &[String], only_warn: bool) -> [Value; 2] {
    let of_frameworks = FRAMEWORKS.iter().flat_map(|framework| framework.variables).copied();
    // A JSON list of strings is a CEL list too.
    let reserved: Value = of_frameworks.chain(more_variables.iter().map(String::as_str)).collect();
    let train_job = Kind::TrainJob.info();
    let is_ignored = format!(
        r"object.metadata.?annotations[?'{}'].orValue('').matches(r'(?i)(^|[,\s])(\*|{})([,\s]|$)')",
        keys::IGNORE,
        RULE.id
    );
    let message = format!(
        "'spec.trainer.env sets ' + variables.reserved.join(', ') + ', which the runtime owns; \
         remove it, or annotate the job with {}: {}'",
        keys::IGNORE,
        RULE.id
    );
    let policy = json!({
        "apiVersion": API_VERSION,
        "kind": "ValidatingAdmissionPolicy",
        "metadata": {"name": NAME},
        "spec": {
            // A fault in this policy must not keep healthy jobs out.
            "failurePolicy": "Ignore",
            // Refusing updates would keep the jobs that exist from being suspended, resumed or finalized.
            "matchConstraints": {"resourceRules": [{
                "apiGroups": [train_job.group],
                "apiVersions": ["*"],
                "operations": ["CREATE"],
                "resources": [train_job.plural],
            }]},
            "matchConditions": [{"name": "not-ignored", "expression": format!("!{is_ignored}")}],
            "variables": [{
                "name": "reserved",
                "expression": format!("object.?spec.?trainer.?env.orValue([]).map(e, e.name).filter(n, n in {reserved})"),
            }],
            "validations": [{"expression": "size(variables.reserved) == 0", "messageExpression": message}],
        },
    });
    let binding = json!({
        "apiVersion": API_VERSION,
        "kind": "ValidatingAdmissionPolicyBinding",
        "metadata": {"name": NAME},
        "spec": {"policyName": NAME, "validationActions": [if only_warn { "Warn" } else { "Deny" }]},
    });
    [policy, binding]
}
