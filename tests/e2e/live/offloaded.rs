//! The Argo Server's traps, which the real one does not spring on demand. `controllers::argo::offloaded` has that one.

use serde_json::{Value, json};

use super::stage::args;
use crate::objects::Json;
use crate::objects::argo::Flow;
use crate::offline::dump::says;
use crate::support::{Cluster, Proxy, Reply, Response, Run, run_with_stdin};

/// A workflow with a superseded attempt in its offloaded nodes, and a server that gives it after this patch.
fn serve(cluster: &Cluster, patch: Value) -> Proxy {
    let (flow, _) = Flow::superseded("big", 1);
    let stored = cluster.create(flow.with(json!({"status": {"nodes": null, "offloadNodeStatusVersion": "fnv:1"}})));
    let served = flow.with(json!({"metadata": stored["metadata"]})).with(patch).to_string();
    Proxy::secure(cluster, move |_| Reply::Answer(Response::new(200, served.clone())))
}

fn run(cluster: &Cluster, server: &Proxy, env: &[(&str, &str)], words: &[&str]) -> Run {
    let mut command = cluster.command();
    command.env("ARGO_SERVER", format!("127.0.0.1:{}", server.port())).env("ARGO_INSECURE_SKIP_VERIFY", "true");
    Run::of(command.envs(env.iter().copied()).args(words))
}

#[test]
fn served_nodes_are_diagnosed_and_never_patched() {
    let cluster = Cluster::shared();
    let server = serve(&cluster, json!({}));
    assert_eq!(cluster.run(&["inspect", "-o", "json", "--rule", "not-checked"]).rules(), ["not-checked"]);

    let env = [("ARGO_TOKEN", "Bearer v2:own"), ("ARGO_BASE_HREF", "/argo/")];
    let found = run(&cluster, &server, &env, &args(&["inspect"])).exits(1);
    assert_eq!(found.rules(), ["argo-superseded-attempt"]);
    says(&found.json()["findings"][0]["help"], &["offloaded"]);
    let [request] = &server.requests()[..] else { panic!("{:?}", server.requests()) };
    assert_eq!(request.path, format!("/argo/api/v1/workflows/{}/big", cluster.namespace));
    assert_eq!(request.header("authorization"), Some("Bearer v2:own"));

    assert!(run(&cluster, &server, &env, &args(&["repair", "--yes"])).exits(0).actions().is_empty());
    assert_eq!(server.requests().len(), 1);
    let snapshot = run(&cluster, &server, &env, &["snapshot"]).exits(0).stdout;
    assert_eq!(run_with_stdin(&args(&["inspect", "-f", "-"]), &snapshot).rules(), ["argo-superseded-attempt"]);
    assert!(run_with_stdin(&args(&["repair", "-f", "-"]), &snapshot).actions().is_empty());
}

#[test]
fn an_archived_namesake_or_another_version_is_not_taken() {
    for metadata in [json!({"uid": "archived"}), json!({"resourceVersion": "1"})] {
        let cluster = Cluster::shared();
        let server = serve(&cluster, json!({"metadata": metadata}));
        let found = run(&cluster, &server, &[], &["inspect", "-o", "json"]).exits(0);
        assert_eq!(found.rules(), ["not-checked"]);
        says(&found.json()["findings"][0]["message"], &["another version"]);
    }
}

#[test]
fn the_clusters_own_token_goes_only_to_a_trusted_server_and_not_past_impersonation() {
    let cluster = Cluster::shared();
    let server = serve(&cluster, json!({}));
    let distrusted = run(&cluster, &server, &[("ARGO_INSECURE_SKIP_VERIFY", "")], &["inspect", "-o", "json"]).exits(0);
    assert!(distrusted.rules() == ["not-checked"] && server.requests().is_empty(), "{distrusted}");
    run(&cluster, &server, &[], &["inspect"]);
    run(&cluster, &server, &[], &["inspect", "--as", "bob", "--as-group", "system:masters"]);
    let sent: Vec<bool> = server.requests().iter().map(|request| request.header("authorization").is_some()).collect();
    assert_eq!(sent, [true, false]);
}
