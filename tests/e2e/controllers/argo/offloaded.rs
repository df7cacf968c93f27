//! Nodes that the real controller offloads to PostgreSQL, read through the real Argo Server.

use std::os::unix::fs::{MetadataExt, chown};
use std::os::unix::process::CommandExt;
use std::process::Command;

use serde_json::json;
use tempfile::TempDir;

use super::{Argo, Work, dag};
use crate::controllers::Controller;
use crate::offline::dump::says;
use crate::support::{Process, Run, eventually, free_port};

const NOBODY: u32 = 65534;

/// A server on loopback that trusts the user `argo`.
fn postgres(port: u16) -> (Process, TempDir) {
    let (programs, data) = (Controller::program("JOBDOCTOR_POSTGRES"), TempDir::new().unwrap());
    let is_root = data.path().metadata().unwrap().uid() == 0;
    let command = |name: &str| {
        let mut command = Command::new(programs.join(name));
        command.env_clear().current_dir(data.path());
        // PostgreSQL refuses to run as root.
        if is_root {
            chown(data.path(), Some(NOBODY), None).unwrap();
            command.uid(NOBODY);
        }
        command
    };
    Run::of(command("initdb").args(["-D", "db", "-U", "argo", "--auth=trust", "--no-sync"])).exits(0);
    let address = ["-h", "127.0.0.1", "-p", &port.to_string()];
    let server =
        Process::start(command("postgres").args(["-D", "db", "-k", ""]).args(address), &data.path().join("log"));
    eventually("PostgreSQL is up", || Run::of(command("pg_isready").args(address).args(["-U", "argo"])).code == 0);
    (server, data)
}

prove!(offloaded_nodes_are_read_through_the_server on v3_5, v3_7, v4_1);
fn offloaded_nodes_are_read_through_the_server(mut argo: Argo) {
    let (database_port, port) = (free_port(), free_port());
    let _database = postgres(database_port);
    argo.cluster.create(json!({"kind": "Secret", "metadata": {"name": "db"}, "stringData": {"user": "argo"}}));
    let user = json!({"name": "db", "key": "user"});
    let database = json!({
        "host": "127.0.0.1", "port": database_port, "database": "postgres", "tableName": "argo_workflows",
        "ssl": true, "sslMode": "disable", "userNameSecret": user, "passwordSecret": user,
    });
    argo.configure(json!({"persistence": {"nodeStatusOffLoad": true, "archive": true, "postgresql": database}}));
    argo.controller.command.env("ALWAYS_OFFLOAD_NODE_STATUS", "true");
    argo.controller.start();
    let task = |work: Work| json!([dag(json!([{"name": "train", "template": "work"}])), work.template("work")]);
    argo.submit("failed", task(Work::Fails));
    argo.submit("lost", task(Work::Held));
    argo.assert_ends("failed", "Failed");
    assert!(argo.cluster.get("Workflow", "failed")["status"]["nodes"].is_null());

    let program = Controller::program(&format!("JOBDOCTOR_ARGO_CLI_{}", argo.version.to_uppercase()));
    let mut server = Controller::new(&program, &argo.cluster);
    server.command.args(["server", "--namespaced", "--auth-mode=client", "--port", &port.to_string()]);
    server.start();
    let run = |token: &str, words: &[&str]| {
        let mut command = argo.cluster.command();
        command.env("ARGO_SERVER", format!("127.0.0.1:{port}")).env("ARGO_INSECURE_SKIP_VERIFY", "true");
        Run::of(command.env("ARGO_TOKEN", token).args(words).args(["--grace", "0s", "-o", "json"])).json()
    };
    let why = |token: &str, workflow: &str| run(token, &["why", workflow, "--no-logs"])["answers"][0].take();
    eventually("the server answers", || why("", "failed")["cause"] == "exit-code");
    says(&why("", "failed")["summary"], &["step train exited with code 3"]);
    // v3.5 answers a token that Kubernetes refuses from its archive.
    let refusal = if argo.version == "v3_5" { "another version" } else { "401" };
    says(&why("Bearer wrong", "failed")["notSeen"][0], &["offloaded", refusal]);
    says(&argo.why("failed")["notSeen"][0], &["ARGO_SERVER"]);

    argo.run_until("the node runs", || why("", "lost")["state"] == "running");
    argo.settle();
    argo.controller.stop();
    argo.cluster.delete_now("Pod", super::name(&argo.pod("lost.train").unwrap()));
    assert_eq!(why("", "lost")["cause"], "argo-pod-missing");
    assert_eq!(run("", &["repair", "wf/lost", "--yes"])["actions"], json!([]));
}
