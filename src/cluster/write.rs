//! The requests that change a cluster. Only `apply` calls them.

use http::HeaderValue;
use http::header::CONTENT_TYPE;
use kube::core::params::{DeleteParams, Patch, PatchParams, PostParams, Preconditions};
use serde_json::{Value, json};

use super::Cluster;
use super::error::{Cause, Error};
use super::request::{Address, Request};
use crate::finding::document::PatchBody;
use crate::finding::remedy::Target;
use crate::k8s::kind::Kind;

const FIELD_MANAGER: &str = "kubectl-jobdoctor";

fn address_of<'a>(verb: &str, target: &'a Target) -> Result<Address<'a>, Error> {
    let object = &target.object;
    match target.kind().and_then(|kind| Some((kind, kind.known_version(&object.api_version)?))) {
        Some((kind, version)) => {
            Ok(Address { kind, version, namespace: Some(&object.namespace), name: Some(&object.name) })
        }
        None => Err(Error {
            attempted: format!("{verb} {object}"),
            cause: Cause::Garbled("its kind is not one of ours".to_owned()),
        }),
    }
}

impl Cluster {
    /// The body carries the preconditions.
    pub async fn patch(&self, target: &Target, body: &PatchBody, dry_run: bool) -> Result<(), Error> {
        let options = PatchParams { dry_run, field_manager: Some(FIELD_MANAGER.to_owned()), ..PatchParams::default() };
        let (PatchBody::Merge(json) | PatchBody::Json(json)) = body;
        let (name, patch) = (&target.object.name, Patch::Merge(json));
        let address = address_of("patch", target)?;
        let mut request = if target.status_is_subresource() {
            Request::to("patch the status of", address, |all| all.patch_subresource("status", name, &options, &patch))?
        } else {
            Request::to("patch", address, |all| all.patch(name, &options, &patch))?
        };
        if matches!(body, PatchBody::Json(_)) {
            request.http.headers_mut().insert(CONTENT_TYPE, HeaderValue::from_static("application/json-patch+json"));
        }
        self.send(&request).await.map(drop)
    }

    /// Deletes the object only as it was judged. No grace period is named, so the pod gets its own.
    pub async fn delete(&self, target: &Target, dry_run: bool) -> Result<(), Error> {
        let judged =
            Preconditions { uid: Some(target.uid.clone()), resource_version: Some(target.resource_version.clone()) };
        let options = DeleteParams { dry_run, preconditions: Some(judged), ..DeleteParams::default() };
        let request =
            Request::to("delete", address_of("delete", target)?, |all| all.delete(&target.object.name, &options))?;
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
        let address = Address { kind: Kind::Event, version: "v1", namespace: Some(&object.namespace), name: None };
        let options = PostParams { dry_run: false, field_manager: Some(FIELD_MANAGER.to_owned()) };
        let request = Request::to("create", address, |all| all.create(&options, event.to_string().into()))?;
        self.send(&request).await.map(drop)
    }

    /// Whether the server says that we may not. Where it does not say, the request itself will tell.
    pub async fn forbids(&self, verb: &str, kind: Kind, status: bool, namespace: &str, name: Option<&str>) -> bool {
        let names = kind.info();
        let attributes = json!({
            "verb": verb, "group": names.group, "resource": names.plural,
            "subresource": status.then_some("status"), "namespace": namespace, "name": name,
        });
        let reviews = kube::core::Request::new("/apis/authorization.k8s.io/v1/selfsubjectaccessreviews");
        let review = json!({"spec": {"resourceAttributes": attributes}}).to_string();
        let built = reviews.create(&PostParams::default(), review.into());
        let Ok(request) = Request::new(built, "check our rights".to_owned()) else { return false };
        let Ok(body) = self.send(&request).await else { return false };
        serde_json::from_str::<Value>(&body).is_ok_and(|review| review["status"]["allowed"] == false)
    }
}
