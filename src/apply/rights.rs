//! Asks the server what we may do before the first write, so that no job is left half done for want of a right.

use std::collections::{BTreeSet, HashMap};

use crate::cluster::Cluster;
use crate::finding::remedy::Verb;
use crate::k8s::kind::Kind;
use crate::plan::{Action, Outcome, by_job};

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
struct Right {
    verb: String,
    kind: Kind,
    status: bool,
    namespace: String,
}

/// Fails every action of each job that needs a right that we lack.
pub async fn refuse_forbidden(cluster: &Cluster, actions: &mut [Action]) {
    let mut forbidden: HashMap<Right, bool> = HashMap::new();
    for job in by_job(actions) {
        let mut missing = BTreeSet::new();
        for (right, name) in job.iter().filter(|action| action.is_planned()).flat_map(needs) {
            let ask = async |name| cluster.forbids(&right.verb, right.kind, right.status, &right.namespace, name).await;
            if !forbidden.contains_key(&right) {
                forbidden.insert(right.clone(), ask(None).await);
            }
            // A role may grant it by name.
            if forbidden[&right] && !missing.contains(&right) && ask(Some(&name)).await {
                missing.insert(right);
            }
        }
        if let Some(first) = missing.first() {
            let described = missing.iter().map(|right| {
                format!("{} {}{}", right.verb, right.kind.resource(), if right.status { "/status" } else { "" })
            });
            let reason = format!(
                "forbidden: you may not {} in namespace {}",
                described.collect::<Vec<_>>().join(" or "),
                first.namespace
            );
            job.iter_mut()
                .filter(|action| action.is_planned())
                .for_each(|action| action.settle(Outcome::Failed, &reason));
        }
    }
}

/// The write itself, and the direct reads before it.
fn needs(action: &Action) -> Vec<(Right, String)> {
    let right = |verb: &str, kind, status, name: &str| {
        (Right { verb: verb.to_owned(), kind, status, namespace: action.job.namespace.clone() }, name.to_owned())
    };
    let (target, job) = (&action.target, &action.job);
    let mut needs = vec![right("get", job.kind, false, &job.name)];
    if let Some(kind) = target.kind() {
        needs.push(right(&action.verb.to_string(), kind, target.status_is_subresource(), &target.object.name));
        needs.extend((action.verb == Verb::Patch).then(|| right("get", kind, false, &target.object.name)));
    }
    needs.extend(
        action.parts.iter().flat_map(|part| &part.absent).map(|absent| right("get", absent.kind, false, &absent.name)),
    );
    needs
}
