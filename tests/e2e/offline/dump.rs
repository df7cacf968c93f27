//! Runs the binary on objects, as a dump on standard input.

use serde_json::{Value, json};

use crate::objects::{NOW, bystander, dumped};
use crate::support::{Run, run_with_stdin};

const GENERAL: &[&str] = &["job-failed", "job-suspended", "job-stalled", "job-pods-missing", "argo-lock-wait"];

pub struct Dump(pub String);

/// With the pods known to be complete.
pub fn dump(objects: impl IntoIterator<Item = Value>) -> Dump {
    exactly(objects.into_iter().chain([bystander()]))
}

pub fn exactly(objects: impl IntoIterator<Item = Value>) -> Dump {
    let items: Vec<Value> = objects.into_iter().map(|object| dumped(&object)).collect();
    Dump(json!({"apiVersion": "v1", "items": items, "kind": "List"}).to_string())
}

impl Dump {
    pub fn run(&self, args: &[&str]) -> Run {
        run_with_stdin(&[args, &["-f", "-", "--now", &NOW.to_string()]].concat(), &self.0)
    }

    fn all_findings(&self) -> Vec<Value> {
        let run = self.run(&["inspect", "-o", "json"]);
        assert!(run.code < 2, "{run}");
        run.json()["findings"].as_array().unwrap().clone()
    }

    /// The findings but `not-checked`. A snapshot of the dump must give the same findings and plans, so every test checks that too.
    #[track_caller]
    pub fn findings(&self) -> Vec<Value> {
        let findings = self.all_findings();
        let gist = |findings: &[Value]| -> Vec<Value> {
            findings
                .iter()
                .map(|f| {
                    json!([f["rule"], f["severity"], f["object"], f["since"], f["pods"], f["gpus"], f["causedBy"]])
                })
                .collect()
        };
        let snapshot = Dump(self.run(&["snapshot", "--drop-messages"]).exits(0).stdout);
        assert_eq!(gist(&snapshot.all_findings()), gist(&findings), "the snapshot differs: {}", snapshot.0);
        if findings.iter().any(|finding| finding["severity"] != "note") {
            for command in ["repair", "reap"] {
                assert_eq!(snapshot.plan(&[command]), self.plan(&[command]), "the snapshot's plan: {}", snapshot.0);
            }
        }
        findings.into_iter().filter(|finding| finding["rule"] != "not-checked").collect()
    }

    /// Asserts these findings, each as "severity rule", and returns the first. The rules that speak of any job which
    /// has failed or stands still count only where they are expected, so a test need not give each job all its pods.
    #[track_caller]
    pub fn gives(&self, expected: &[&str]) -> Value {
        let mut findings = self.findings();
        findings.retain(|finding| {
            let rule = finding["rule"].as_str().unwrap();
            !GENERAL.contains(&rule) || expected.iter().any(|expected| expected.ends_with(rule))
        });
        Self::first_of(findings, expected)
    }

    #[track_caller]
    pub fn gives_only(&self, expected: &[&str]) -> Value {
        Self::first_of(self.findings(), expected)
    }

    #[track_caller]
    fn first_of(findings: Vec<Value>, expected: &[&str]) -> Value {
        let found: Vec<String> = findings
            .iter()
            .map(|f| format!("{} {}", f["severity"].as_str().unwrap(), f["rule"].as_str().unwrap()))
            .collect();
        assert_eq!(found, expected, "{findings:#?}");
        findings.first().cloned().unwrap_or_default()
    }

    #[track_caller]
    pub fn is_quiet(&self) {
        self.gives(&[]);
        self.plans_nothing();
    }

    #[track_caller]
    pub fn plans_nothing(&self) {
        assert_eq!([self.plan(&["repair"]), self.plan(&["reap"])].concat(), [""; 0]);
    }

    pub fn actions(&self, args: &[&str]) -> Vec<Value> {
        self.run(&[args, &["-o", "json"]].concat()).exits(0).json()["actions"].as_array().unwrap().clone()
    }

    /// The planned actions, each as "verb Kind/name".
    pub fn plan(&self, args: &[&str]) -> Vec<String> {
        let actions = self.run(&[args, &["-o", "json"]].concat()).exits(0).actions();
        actions.iter().filter_map(|action| action.strip_prefix("planned ")).map(str::to_owned).collect()
    }

    /// The edits of `repair`'s last action, each as "path=value" or "op path".
    pub fn edits(&self) -> Vec<String> {
        let action = self.actions(&["repair"]).pop().unwrap();
        let edits = action["parts"].as_array().unwrap().iter().flat_map(|part| part["edits"].as_array().unwrap());
        let describe = |edit: &Value| {
            let path =
                edit["path"].as_array().unwrap().iter().map(|key| key.as_str().unwrap()).collect::<Vec<_>>().join(".");
            if edit["op"] == "set" {
                format!("{path}={}", edit["value"])
            } else {
                format!("{} {path}", edit["op"].as_str().unwrap())
            }
        };
        edits.map(describe).collect()
    }
}

#[track_caller]
pub fn says(text: &Value, words: &[&str]) {
    let text = text.as_str().unwrap();
    assert!(words.iter().all(|word| text.contains(word)), "not all of {words:?} in: {text}");
}
