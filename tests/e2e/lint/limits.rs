//! Input past the stated limits.

use super::scratch::{Repository, TEMPLATE, TRAIN_JOB, findings};

#[test]
fn a_file_past_a_limit_is_refused_and_the_others_are_checked() {
    let doubling: String = (1..60).map(|n| format!("a{n}: &a{n} {{<<: [*a{0}, *a{0}], b: *a{0}}}\n", n - 1)).collect();
    let refused = [
        (format!("{TEMPLATE}a0: &a0 {{x: 1}}\n{doubling}"), "aliases expand to more than 16 MiB"),
        (format!("{TEMPLATE}a: {}", "[".repeat(1_000_000)), "nested more than 100 deep"),
        ("#".repeat((32 << 20) + 1), "larger than the limit of 32 MiB"),
    ];
    for (text, cause) in refused {
        let run = Repository::with(&[("big.yaml", &text), ("job.yaml", TRAIN_JOB)]).lint(&[".", "-o", "json"]).exits(2);
        assert!(run.stderr.contains("big.yaml") && run.stderr.contains(cause), "{}", run.stderr);
        assert_eq!(findings(&run), ["error reserved-env job.yaml:8:27"]);
    }
}

#[test]
fn endless_input_is_cut_off() {
    let run = Repository::with(&[]).lint(&["/dev/zero"]).exits(2);
    assert!(run.stderr.contains("larger than the limit"), "{run}");
}

#[test]
fn findings_are_capped_and_the_run_says_so() {
    let text = format!("{TEMPLATE}        args:\n{}", "        - 1\n".repeat(10_001));
    let run = Repository::with(&[("a.yaml", &text)]).lint(&["a.yaml", "-o", "json"]).exits(2);
    assert!(run.stderr.contains("more than 10000 findings"), "{}", run.stderr);
    assert_eq!(run.json()["summary"]["errors"], 10_000);
}
