//! The requests that change a cluster. Only `apply` calls them.

use http::Method;
use serde_json::{Value, json};

use super::Cluster;
use super::error::{Cause, Error};
use super::transport::{Address, JSON, Request};
use crate::model::document::PatchBody;
use crate::model::kind::Kind;
use crate::model::remedy::Target;

const FIELD_MANAGER: &str = "kubectl-jobdoctor";

fn write_request(method: Method, verb: &str, target: &Target, status: bool, dry_run: bool) -> Result<Request, Error> {
    let object = &target.object;
    let known = target.kind().and_then(|kind| Some((kind, kind.known_version(&object.api_version)?)));
    let unknown = || Error {
        attempted: format!("{verb} {object}"),
        cause: Cause::Garbled("its kind is not one of ours".to_owned()),
    };
    let (kind, version) = known.ok_or_else(unknown)?;
    let address = Address { kind, version, namespace: Some(&object.namespace), name: Some(&object.name), status };
    let mut request = Request::to(method, verb, address);
    request.query.extend(dry_run.then(|| ("dryRun", "All".to_owned())));
    Ok(request)
}

impl Cluster {
    /// The body carries the preconditions.
    pub async fn patch(&self, target: &Target, body: &PatchBody, dry_run: bool) -> Result<(), Error> {
        let mut request = write_request(Method::PATCH, "patch", target, target.status_is_subresource(), dry_run)?;
        request.query.push(("fieldManager", FIELD_MANAGER.to_owned()));
        request.body = Some(match body {
            PatchBody::Merge(patch) => ("application/merge-patch+json", patch.to_string()),
            PatchBody::Json(patch) => ("application/json-patch+json", patch.to_string()),
        });
        self.send(&request).await.map(drop)
    }

    /// Deletes the object only as it was judged. No grace period is named, so the pod gets its own.
    pub async fn delete(&self, target: &Target, dry_run: bool) -> Result<(), Error> {
        let mut request = write_request(Method::DELETE, "delete", target, false, dry_run)?;
        let preconditions = json!({"uid": target.uid, "resourceVersion": target.resource_version});
        let mut options = json!({"apiVersion": "v1", "kind": "DeleteOptions", "preconditions": preconditions});
        if dry_run {
            // Where there is a body, the server reads no option from the query.
            options["dryRun"] = json!(["All"]);
        }
        request.body = Some((JSON, options.to_string()));
        self.send(&request).await.map(drop)
    }

    pub async fn leave_event(&self, on: &Target, reason: &str, message: &str) -> Result<(), Error> {
        let object = &on.object;
        let event = json!({
            "metadata": {"generateName": "jobdoctor-"},
            "involvedObject": {
                "apiVersion": object.api_version, "kind": object.kind, "namespace": object.namespace, "name": object.name, "uid": on.uid,
            },
            "type": "Normal",
            "reason": reason,
            "message": message,
            "source": {"component": FIELD_MANAGER},
            "reportingComponent": FIELD_MANAGER,
            "firstTimestamp": self.now(),
            "lastTimestamp": self.now(),
            "count": 1,
        });
        let address =
            Address { kind: Kind::Event, version: "v1", namespace: Some(&object.namespace), name: None, status: false };
        let mut request = Request::to(Method::POST, "create", address);
        request.query.push(("fieldManager", FIELD_MANAGER.to_owned()));
        request.body = Some((JSON, event.to_string()));
        self.send(&request).await.map(drop)
    }

    /// Whether the server says that we may not. Where it does not say, the request itself will tell.
    pub async fn forbids(&self, verb: &str, kind: Kind, status: bool, namespace: &str, name: Option<&str>) -> bool {
        let names = kind.names();
        let attributes = json!({
            "verb": verb, "group": names.group, "resource": names.plural,
            "subresource": status.then_some("status"), "namespace": namespace, "name": name,
        });
        let path = "/apis/authorization.k8s.io/v1/selfsubjectaccessreviews".to_owned();
        let body = Some((JSON, json!({"spec": {"resourceAttributes": attributes}}).to_string()));
        let answer = self
            .send(&Request { method: Method::POST, body, ..Request::get(path, "check our rights".to_owned()) })
            .await;
        answer
            .ok()
            .and_then(|body| serde_json::from_str::<Value>(&body).ok())
            .is_some_and(|review| review["status"]["allowed"] == false)
    }
}
