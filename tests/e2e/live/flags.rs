//! kubectl's global flags.

use serde_json::json;

use super::kubeconfig::{edited, server_of};
use super::stage::args;
use crate::support::{Cluster, Proxy, Reply, Run, asset, run};

#[test]
#[cfg_attr(not(feature = "control-plane"), ignore)]
fn every_option_of_kubectl_is_taken_but_those_for_its_own_profile_and_version() {
    let home = crate::support::scratch_dir();
    let listed =
        Run::of(std::process::Command::new(asset("kubectl")).env_clear().env("HOME", home.path()).arg("options"));
    let options =
        listed.stdout.lines().filter_map(|line| line.strip_prefix("    ")?.split('=').next()?.rsplit(' ').next());
    let refused: Vec<&str> = options.filter(|option| run(&["explain", &format!("{option}=1")]).code != 0).collect();
    assert_eq!(refused, ["--match-server-version", "--profile", "--profile-output"]);
}

#[test]
#[cfg_attr(not(feature = "control-plane"), ignore)]
fn flags_alone_reach_a_cluster_for_a_run_a_suggestion_and_tab_completion() {
    let cluster = Cluster::with_a_stuck_job();
    let (url, token, authority) = (cluster.url(), cluster.token(), cluster.serving_certificate().display().to_string());
    for trust in [format!("--certificate-authority={authority}"), "--insecure-skip-tls-verify".to_owned()] {
        let flags = ["-s", &url, "--token", &token, "-n", &cluster.namespace, &trust];
        let found = cluster.both_connect("/dev/null".as_ref(), &flags, &[]);
        let carried = format!("--server {url} {}", trust.replace('=', " "));
        assert!(found.stdout.contains(&carried) && !found.stdout.contains(&token), "{found}");
        let line = [&["__complete", "inspect"], &flags[..], &["mpijob/"]].concat();
        assert_eq!(run(&line).stdout, "mpijob/bert\n:4\n");
        Run::of(cluster.command().env_remove("KUBECONFIG").args(args(&["inspect"])).args(flags)).exits(1);
    }
}

#[test]
#[cfg_attr(not(feature = "control-plane"), ignore)]
fn flags_override_the_context_as_in_kubectl() {
    let cluster = Cluster::with_a_stuck_job();
    let path = edited(&cluster, "two", |config| {
        let mut wrong = config["clusters"][0].clone();
        (wrong["name"], wrong["cluster"]["tls-server-name"]) = ("wrong".into(), "other".into());
        config["clusters"].as_array_mut().unwrap().push(wrong);
        config["users"].as_array_mut().unwrap().push(json!({"name": "wrong", "user": {"token": "stale"}}));
        config["contexts"][0]["context"] = json!({"cluster": "wrong", "user": "wrong", "namespace": cluster.namespace});
    });
    let named = cluster.both_connect(&path, &["--cluster", "test", "--user", "test"], &[]);
    assert!(named.stdout.contains("--cluster test --user test"), "{named}");
    for flag in
        [&format!("--server={}", cluster.url()), "--tls-server-name=kubernetes", "--insecure-skip-tls-verify=true"]
    {
        cluster.both_connect(
            &path,
            &[flag, "--token", &cluster.token(), "--cache-dir", &cluster.dir().to_string_lossy()],
            &[],
        );
    }
    cluster.run_with(&path, &["inspect", "--user=test", "--insecure-skip-tls-verify=false"]).exits(2);
}

#[test]
#[cfg_attr(not(feature = "control-plane"), ignore)]
fn flags_set_the_headers_that_kubectl_sets() {
    let cluster = Cluster::with_a_stuck_job();
    let proxy = Proxy::secure(&cluster, |request| {
        let mut request = request.clone();
        request.headers.retain(|(name, _)| name != "authorization");
        Reply::Answer(request.forward())
    });
    let nobody = super::kubeconfig::with_user(&cluster, "nobody", json!({}));
    let server = server_of(&proxy.kubeconfig);
    let flags = ["-s", &server, "--username=me", "--password=hunter2", "--disable-compression"];
    let flags = [&flags[..], &["--as=you", "--as-uid=7", "--as-group=system:masters"]].concat();
    assert!(!cluster.both_connect(&nobody, &flags, &[]).stdout.contains("hunter2"));
    for request in proxy.requests() {
        let seen = ["authorization", "impersonate-user", "impersonate-uid"].map(|name| request.header(name));
        assert_eq!(seen, [Some("Basic bWU6aHVudGVyMg=="), Some("you"), Some("7")]);
        assert_ne!(request.header("accept-encoding"), Some("gzip"));
    }
    cluster.connects(&proxy.kubeconfig, &[], &[]);
    assert_eq!(proxy.requests().last().unwrap().header("accept-encoding"), Some("gzip"));
}

#[test]
#[cfg_attr(not(feature = "control-plane"), ignore)]
fn requests_are_shown_from_level_6() {
    let cluster = Cluster::with_a_stuck_job();
    assert_eq!(cluster.connects(&cluster.kubeconfig, &["-v", "5"], &[]).stderr, "");
    let request = format!("GET {}/apis/kubeflow.org/v2beta1 200 OK in ", cluster.url());
    for flag in ["-v6", "-v=6", "--v=99"] {
        let run = cluster.connects(&cluster.kubeconfig, &[flag], &[]);
        assert!(run.stderr.contains(&request) && !run.stderr.contains(&cluster.token()), "{run}");
    }
}
