//! Real runs of torchrun and mpirun, in each of which `tests/faults/inject.py` broke a known rank.

use serde_json::Value;

use super::quotes;
use crate::support::run;

#[test]
fn each_recorded_fault_is_put_down_to_the_rank_that_was_broken_or_to_nobody() {
    let sets = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/faults/recorded")).unwrap();
    let folders: Vec<_> = sets.flat_map(|set| std::fs::read_dir(set.unwrap().path()).unwrap()).collect();
    assert_eq!(folders.len(), 48);
    for folder in folders.into_iter().map(|entry| entry.unwrap().path().display().to_string()) {
        let truth: Value = serde_json::from_slice(&std::fs::read(format!("{folder}/truth.json")).unwrap()).unwrap();
        let (input, logs) = (format!("{folder}/input.json"), format!("{folder}/logs"));
        let (job, now) = (truth["job"].as_str().unwrap(), truth["now"].as_str().unwrap());
        let report = run(&["why", job, "-f", &input, "--logs", &logs, "--now", now, "-o", "json"]).exits(0).json();
        let answer = &report["answers"][0];
        let may_name_nobody = truth["provable"] == false && answer["pod"].is_null();
        let has_right_rank = answer["rank"].is_null() || truth["rank"].is_null() || answer["rank"] == truth["rank"];
        let is_right = answer["state"] == truth["state"] && (answer["pod"] == truth["pod"] || may_name_nobody);
        assert!(is_right && has_right_rank, "{folder}\n{truth}\n{answer:#}");
        if let Some(words) = truth["says"].as_str() {
            quotes(answer, &[Value::from(words).to_string().trim_matches('"')]);
        }
        if let Some(cause) = answer["cause"].as_str() {
            run(&["explain", cause]).exits(0);
        }
    }
}
