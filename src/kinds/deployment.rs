//! The controllers' own Deployments.

use serde::{Deserialize, Serialize};

use crate::k8s::kind::Kind;
use crate::k8s::meta::{Conditions, Meta};
use crate::k8s::table::Controller;
use crate::k8s::view::{decode, view};

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Deployment {
    #[serde(rename = "metadata")]
    pub meta: Meta,
    pub spec: Spec,
    pub status: Status,
    pub derived: Derived,
}

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Spec {
    pub replicas: Option<u32>,
    #[serde(skip_serializing)]
    template: Template,
}

#[derive(Clone, Default, Deserialize)]
#[serde(default)]
struct Template {
    spec: PodSpec,
}

#[derive(Clone, Default, Deserialize)]
#[serde(default)]
struct PodSpec {
    containers: Vec<Container>,
}

#[derive(Clone, Default, Deserialize)]
#[serde(default)]
struct Container {
    image: String,
}

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct Status {
    ready_replicas: u32,
    available_replicas: u32,
    pub conditions: Conditions,
}

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Derived {
    controller: Option<String>,
    /// The image's tag.
    pub version: Option<String>,
}

view!(Deployment);

impl Deployment {
    pub fn is_up(&self) -> bool {
        self.status.ready_replicas > 0 || self.status.available_replicas > 0
    }

    pub fn runs(&self, controller: &Controller) -> bool {
        self.derived.controller.as_deref() == Some(controller.id)
    }

    /// `None` for any other Deployment. A controller is known by its image or, failing that, by its usual name.
    pub(super) fn of_a_controller(json: &str) -> Option<Self> {
        let mut deployment: Self = decode(json).ok()?;
        if deployment.derived.controller.is_some() {
            return Some(deployment);
        }
        let containers = std::mem::take(&mut deployment.spec.template.spec.containers);
        let images: Vec<_> = containers.iter().map(|container| name_and_tag(&container.image)).collect();
        let controllers = || Kind::all().flat_map(|kind| kind.info().controllers);
        let by_image = images
            .iter()
            .find_map(|(name, tag)| Some((controllers().find(|known| name.ends_with(known.image))?, *tag)));
        let by_name = controllers().find(|known| known.deployment == deployment.meta.name);
        let (controller, tag) = by_image.or(by_name.map(|known| (known, images.first().and_then(|(_, tag)| *tag))))?;
        deployment.derived = Derived { controller: Some(controller.id.to_owned()), version: tag.map(str::to_owned) };
        Some(deployment)
    }
}

fn name_and_tag(image: &str) -> (&str, Option<&str>) {
    let without_digest = image.split('@').next().unwrap_or(image);
    match without_digest.rsplit_once(':') {
        // Any other colon is before a registry's port.
        Some((name, tag)) if !tag.contains('/') => (name, Some(tag)),
        _ => (without_digest, None),
    }
}
