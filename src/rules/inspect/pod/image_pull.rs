use super::trouble;
use crate::rules::inspect::prelude::*;

pub const RULE: Rule = Rule {
    id: "pod-image-pull",
    severity: Severity::Warning,
    summary: "A job's pods cannot pull their image",
    doc: "
The kubelet retries for ever, and no controller fails the job for it. The pod has its machine by then, so it holds
its GPUs.

It stays quiet while an image is merely being pulled.

Check the image's name and tag, and the pod's `imagePullSecrets`.",
    check: Check::job(check).blocking(Blame::User),
};

pub const REASONS: &[&str] =
    &["ErrImagePull", "ImagePullBackOff", "InvalidImageName", "ErrImageNeverPull", "RegistryUnavailable"];

fn check(context: &Context, job: &dyn Job) -> Option<Diagnosis> {
    let (diagnosis, _) = trouble::fold(context, RULE.id, job, "that cannot pull an image", |pod| {
        Some(trouble::waiting(pod, REASONS)?.1)
    })?;
    Some(diagnosis.advice("check the image's name and tag, and the pod's imagePullSecrets"))
}
