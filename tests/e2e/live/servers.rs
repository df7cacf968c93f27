//! Servers that are no Kubernetes API, and what a real one says besides its answer.

use super::kubeconfig::server_of;
use super::stage::{ALWAYS, args, is_patch};
use crate::support::{Cluster, Proxy, Reply, Request, Response};

fn lists_mpi_jobs(request: &Request) -> bool {
    request.path.contains("/mpijobs?")
}

fn redirect(code: u16, location: &str) -> Reply {
    Reply::Answer(Response::new(code, "").with_header("location", location))
}

#[test]
#[cfg_attr(not(feature = "control-plane"), ignore)]
fn a_server_that_is_no_kubernetes_api_is_never_an_all_clear() {
    let cluster = Cluster::with_a_stuck_job();
    let answers: [fn() -> Response; 4] = [
        || Response::new(404, "404 page not found"),
        || Response::failure(404, "NotFound", "no such cluster"),
        || Response::new(200, "<html>Sign in</html>"),
        || Response::new(200, r#"{"resources": []}"#),
    ];
    let impostors = answers.map(|answer| Proxy::start(&cluster, move |_| Reply::Answer(answer())));
    let urls = impostors.iter().map(|impostor| server_of(&impostor.kubeconfig));
    for url in urls.chain([format!("{}/k8s/clusters/typo", cluster.url())]) {
        cluster.kubectl(&cluster.kubeconfig, &["-s", &url], &[]).exits(1);
        for line in ["inspect -A", "inspect mpijob/bert", "repair --yes", "reap -A --yes", "lint --live -A", "snapshot"]
        {
            let words: Vec<&str> = line.split(' ').chain(["-s", &url]).collect();
            let failed = cluster.run(&words).exits(2);
            assert!(failed.stderr.contains("not a Kubernetes API") && !failed.stderr.contains("CRD"), "{failed}");
        }
        let metrics = cluster.run(&["inspect", "-A", "-o", "prometheus", "-s", &url]).exits(2);
        assert!(metrics.stdout.contains("\njobdoctor_run_complete 0\n"), "{metrics}");
    }
}

#[test]
#[cfg_attr(not(feature = "control-plane"), ignore)]
fn undo_does_not_take_a_gateways_404_for_a_job_that_is_gone() {
    let cluster = Cluster::with_a_stuck_job();
    let gone = cluster.dir().join("gone");
    let is_gone = gone.clone();
    let gateway = Proxy::start(&cluster, move |_| {
        if is_gone.exists() { Reply::Answer(Response::failure(404, "NotFound", "")) } else { Reply::Pass }
    });
    gateway.run(&args(&["repair", "--yes"])).exits(0);
    std::fs::write(gone, "").unwrap();
    assert!(gateway.run(&["undo", "--yes"]).exits(2).to_string().contains("not a Kubernetes API"));
}

#[test]
#[cfg_attr(not(feature = "control-plane"), ignore)]
fn a_server_that_says_when_to_come_back_is_asked_again_ten_times() {
    let cluster = Cluster::with_a_stuck_job();
    let busy =
        |_: &Request| Reply::Answer(Response::failure(429, "TooManyRequests", "").with_header("retry-after", "0"));
    cluster.connects(&cluster.failing(10, lists_mpi_jobs, busy).kubeconfig, &[], &[]);
    let endless = cluster.neighbour().failing(ALWAYS, lists_mpi_jobs, busy);
    assert!(endless.run(&["inspect"]).exits(2).stderr.contains("429") && endless.count(lists_mpi_jobs) == 11);
}

#[test]
#[cfg_attr(not(feature = "control-plane"), ignore)]
fn a_warning_is_shown_once_and_can_be_made_an_error() {
    let cluster = Cluster::with_a_stuck_job();
    let proxy = Proxy::start(&cluster, |request| {
        Reply::Answer(request.forward().with_header("warning", r#"299 - "this \"API\" is old""#))
    });
    let line = "Warning: this \"API\" is old\n";
    assert_eq!(cluster.kubectl(&proxy.kubeconfig, &[], &[]).stderr, line);
    assert_eq!(cluster.connects(&proxy.kubeconfig, &[], &[]).stderr, line);
    proxy.run(&["inspect", "wf", "--warnings-as-errors"]).exits(2);
    cluster.run(&["inspect", "wf", "--warnings-as-errors"]).exits(0);
}

#[test]
#[cfg_attr(not(feature = "control-plane"), ignore)]
fn a_redirect_within_the_server_is_followed_with_its_method_and_body() {
    let cluster = Cluster::with_a_stuck_job();
    let moved = Proxy::secure(&cluster, |request| match request.path.strip_prefix("/old") {
        Some(path) => redirect(307, path),
        None => Reply::Pass,
    });
    let flags = ["-s", &format!("{}/old", server_of(&moved.kubeconfig))];
    cluster.both_connect(&cluster.kubeconfig, &flags, &[]);
    let lossy = cluster.failing(ALWAYS, is_patch, |request| redirect(302, &request.path));
    assert_eq!(lossy.run(&args(&["repair", "--yes"])).exits(2).actions(), ["failed patch MPIJob/bert"]);
    cluster.run(&args(&[&["repair", "--yes"], &flags[..]].concat())).exits(0);
    assert!(cluster.is_completed("bert") && moved.requests().iter().all(|it| it.header("authorization").is_some()));
}

#[test]
#[cfg_attr(not(feature = "control-plane"), ignore)]
fn a_redirect_elsewhere_or_without_end_is_an_error() {
    let cluster = Cluster::shared();
    let other = Proxy::secure(&cluster, |_| Reply::Pass);
    let elsewhere = server_of(&other.kubeconfig);
    let login = format!("{elsewhere}/login?state=hunter2");
    let failed = Proxy::secure(&cluster, move |_| redirect(307, &login)).run(&["inspect"]).exits(2);
    assert!(failed.stderr.contains(&elsewhere) && !failed.stderr.contains("hunter2"), "{failed}");
    assert!(other.requests().is_empty());
    let circle = Proxy::start(&cluster, |request| redirect(308, &request.path));
    assert!(circle.run(&["inspect"]).exits(2).stderr.contains("without end"));
}
