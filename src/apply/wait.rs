//! `repair --wait`: watches for what the plan said would follow.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use anyhow::Result;

use super::Writer;
use super::recheck::read_whole;
use crate::cluster::Cluster;
use crate::finding::document::Document;
use crate::finding::remedy::Expected;
use crate::k8s::kind::Kind;
use crate::k8s::meta::JobId;
use crate::kinds::argo::Workflow;
use crate::plan::{Action, Outcome};
use crate::snapshot::selection::Selection;

const POLL: Duration = Duration::from_millis(500);

pub struct Waited {
    pub job: JobId,
    pub moved: bool,
    pub state: String,
}

struct Sighting {
    /// What was promised has come about, so there is no more to wait for.
    arrived: bool,
    moved: bool,
    state: String,
}

pub async fn wait(writer: &Writer<'_>, actions: &[Action], limit: Duration) -> Result<Vec<Waited>> {
    let mut patched: BTreeMap<&JobId, Vec<&Action>> = BTreeMap::new();
    for action in actions.iter().filter(|action| action.outcome == Outcome::Applied) {
        patched.entry(&action.job).or_default().push(action);
    }
    let deadline = Instant::now() + limit;
    let mut waited = Vec::new();
    for (job, patches) in patched {
        let Sighting { moved, state, .. } = loop {
            let sighting = look(writer.cluster, job, &patches).await?;
            if sighting.arrived || Instant::now() >= deadline || writer.reason_to_stop().is_some() {
                break sighting;
            }
            tokio::time::sleep(POLL).await;
        };
        waited.push(Waited { job: job.clone(), moved, state });
    }
    Ok(waited)
}

async fn look(cluster: &Cluster, job: &JobId, patches: &[&Action]) -> Result<Sighting> {
    let arrived = |state: &str| Sighting { arrived: true, moved: true, state: state.to_owned() };
    let expected = patches.iter().map(|patch| patch.expected).max().unwrap_or_default();
    if expected == Expected::Nothing {
        return Ok(arrived("needs nothing more of its controller for now"));
    }
    if expected == Expected::PodsGo {
        return pods_going(cluster, job, patches).await;
    }
    let Some((_, json)) = cluster.get(job.kind, &job.namespace, &job.name).await? else {
        return Ok(arrived("is gone"));
    };
    let workflow = Workflow::decode(&json).map_err(anyhow::Error::msg)?;
    if workflow.is_finished() {
        return Ok(arrived(&format!("is {}", workflow.phase)));
    }
    let last = patches.iter().rfind(|patch| patch.target.kind() == Some(Kind::Workflow));
    let moved = last.and_then(|patch| patch.progress_after.as_ref()) != Some(&Document::parse(&json)?.progress());
    let state = if moved {
        format!("has moved on, and is {}", workflow.phase)
    } else {
        "has not moved; is its controller up?".to_owned()
    };
    Ok(Sighting { arrived: moved && expected == Expected::NodesMove, moved, state })
}

async fn pods_going(cluster: &Cluster, job: &JobId, patches: &[&Action]) -> Result<Sighting> {
    let snapshot = read_whole(cluster, &Selection::only(job)).await?;
    let find = |uid: &str| snapshot.pods().find(|pod| pod.meta.uid == uid);
    let evicted = patches
        .iter()
        .flat_map(|patch| &patch.evicts)
        .filter(|pod| find(&pod.uid).is_some_and(|pod| !pod.meta.is_terminating()));
    let left = evicted.count() + patches.iter().filter(|patch| find(&patch.target.uid).is_some()).count();
    let state = match left {
        0 => "has moved: the pods are gone or terminating".to_owned(),
        left => format!("has not moved: {left} of the pods that were to go remain; is its controller up?"),
    };
    Ok(Sighting { arrived: left == 0, moved: left == 0, state })
}
