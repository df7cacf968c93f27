//! Tab completion: of `kubectl-jobdoctor` by bash, and of `kubectl jobdoctor` by kubectl.

use std::process::Command;

use serde_json::json;

use super::path_with_binaries;
use crate::objects::argo::Flow;
use crate::objects::kubeflow::mpi_job;
use crate::support::{self, Cluster, Proxy, Reply, Run, asset, free_port};

/// Does what bash does on Tab at the end of `line`.
fn bash_completes(line: &str) -> Vec<String> {
    let script = r#"
        eval "$(kubectl-jobdoctor completions bash)"
        function=$(complete -p kubectl-jobdoctor | sed 's/.*-F \([^ ]*\).*/\1/')
        COMP_WORDS=("$@") COMP_CWORD=$(($# - 1))
        "$function" "$1" "${COMP_WORDS[COMP_CWORD]}" "${COMP_WORDS[COMP_CWORD - 1]}"
        echo "${COMPREPLY[@]}""#;
    let mut bash = Command::new("bash");
    bash.env_clear().env("PATH", path_with_binaries()).args(["-c", script, "bash"]).args(line.split(' '));
    Run::of(&mut bash).exits(0).stdout.split_whitespace().map(str::to_owned).collect()
}

#[test]
fn the_bash_script_completes() {
    assert_eq!(bash_completes("kubectl-jobdoctor re"), ["repair", "reap"]);
    assert_eq!(bash_completes("kubectl-jobdoctor reap --up"), ["--up-to-cap"]);
    assert_eq!(bash_completes("kubectl-jobdoctor inspect -o pro"), ["prometheus"]);
    assert_eq!(bash_completes("kubectl-jobdoctor inspect --rule pod-lea"), ["pod-leaked"]);
    assert_eq!(bash_completes("kubectl-jobdoctor explain pod-lea"), ["pod-leaked"]);
}

#[test]
fn an_unknown_shell_is_a_usage_error() {
    assert!(support::run(&["completions", "csh"]).exits(2).stderr.contains("bash"));
}

/// The candidates for the last word of `line`, without their descriptions, and then the directive.
fn kubectl_completes(cluster: &Cluster, line: &str) -> Vec<String> {
    let mut kubectl = Command::new(asset("kubectl"));
    kubectl.env_clear().env("PATH", path_with_binaries()).env("HOME", cluster.dir());
    kubectl.env("KUBECONFIG", &cluster.kubeconfig).args(["__complete", "jobdoctor"]).args(line.split(' '));
    let run = Run::of(&mut kubectl).exits(0);
    let is_kubectls = |line: &str| line.starts_with("[Debug]") || line.starts_with("Completion ended");
    assert!(run.stderr.lines().all(is_kubectls), "{run}");
    run.stdout.lines().map(|line| line.split('\t').next().unwrap().to_owned()).collect()
}

#[test]
#[cfg_attr(not(feature = "control-plane"), ignore)]
fn kubectl_completes_subcommands_flags_and_values() {
    let cluster = Cluster::shared();
    let cases: [(&str, &[&str]); 14] = [
        ("re", &["repair", "reap", ":4"]),
        ("-n lint ins", &["inspect", ":4"]),
        ("reap --up", &["--up-to-cap", ":4"]),
        ("reap --kubec", &["--kubeconfig", ":4"]),
        ("lint --up", &[":4"]),
        ("inspect -o pro", &["prometheus", ":4"]),
        ("reap --dry-run=s", &["server", ":4"]),
        ("reap --dry-run mp", &["mpijob", ":4"]),
        ("inspect --rule pod-lea", &["pod-leaked", ":4"]),
        ("inspect --ignore reserved-env,pod-lea", &["reserved-env,pod-leaked", ":4"]),
        ("explain pod-lea", &["pod-leaked", ":4"]),
        ("explain pod-leaked ", &[":4"]),
        ("lint a.yaml ", &[":0"]),
        ("inspect -f ", &[":0"]),
    ];
    for (line, expected) in cases {
        assert_eq!(kubectl_completes(&cluster, line), expected, "{line}");
    }
}

#[test]
#[cfg_attr(not(feature = "control-plane"), ignore)]
fn kubectl_completes_the_names_of_live_jobs() {
    let cluster = Cluster::shared();
    let other = cluster.neighbour();
    cluster.create(Flow::new("nightly").json());
    cluster.create(Flow::new("weekly").with(json!({"metadata": {"labels": {"team": "a"}}})));
    cluster.create(mpi_job("bert", 1));
    other.create(Flow::new("elsewhere").json());
    let (namespace, kubeconfig) = (&other.namespace, other.kubeconfig.display());
    let cases: [(String, &[&str]); 11] = [
        ("inspect wf/".into(), &["wf/nightly", "wf/weekly", ":4"]),
        ("repair Workflow/n".into(), &["Workflow/nightly", ":4"]),
        ("reap wf nightly ".into(), &["weekly", ":4"]),
        ("snapshot wf/nightly mpijob/".into(), &["mpijob/bert", ":4"]),
        ("inspect -l team=a wf/".into(), &["wf/weekly", ":4"]),
        (format!("-n {namespace} inspect wf/"), &["wf/elsewhere", ":4"]),
        (format!("repair -yn{namespace} wf/"), &["wf/elsewhere", ":4"]),
        (format!("inspect --kubeconfig={kubeconfig} --context test wf/"), &["wf/elsewhere", ":4"]),
        ("inspect --context absent wf/".into(), &[":4"]),
        ("inspect --as nobody wf/".into(), &[":4"]),
        ("inspect -f dump.json wf/".into(), &[":4"]),
    ];
    for (line, expected) in cases {
        assert_eq!(kubectl_completes(&cluster, &line), expected, "{line}");
    }
}

#[test]
#[cfg_attr(not(feature = "control-plane"), ignore)]
fn a_cluster_that_hangs_or_is_down_gives_no_names_and_no_noise() {
    let cluster = Cluster::shared();
    cluster.create(Flow::new("nightly").json());
    let hanging = Proxy::start(&cluster, |_| Reply::Hang);
    let down = cluster.dir().join("down");
    let mut config = super::cron_job::read_json(&cluster.kubeconfig);
    config["clusters"][0]["cluster"]["server"] = json!(format!("https://127.0.0.1:{}", free_port()));
    std::fs::write(&down, config.to_string()).unwrap();
    for kubeconfig in [&hanging.kubeconfig, &down] {
        assert_eq!(kubectl_completes(&cluster, &format!("inspect --kubeconfig {} wf/", kubeconfig.display())), [":4"]);
    }
    assert!(!hanging.requests().is_empty());
}
