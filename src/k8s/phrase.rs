//! The phrases that rules look for in free-text messages.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Phrase {
    Quota,
    Backoff,
    LockWait,
    /// A message that Argo copies from a pod, so a pod has existed.
    FromPod,
    NotFound,
    /// The scheduler stopped at a pod's PersistentVolumeClaim, before it looked at any node.
    Claim,
    /// Coscheduling lacks pods of a group.
    TooFewSiblings,
    /// The scheduler allocates devices through DRA, so a Node does not list them.
    DeviceClaim,
    /// The scheduler found some node too full or too small.
    NoRoom,
}

const PHRASES: &[(&str, Phrase)] = &[
    ("exceeded quota", Phrase::Quota),
    ("failed quota", Phrase::Quota),
    ("Backoff for", Phrase::Backoff),
    ("Retrying in", Phrase::Backoff),
    ("Waiting for", Phrase::LockWait),
    ("ContainerCreating", Phrase::FromPod),
    ("PodInitializing", Phrase::FromPod),
    ("unbound immediate PersistentVolumeClaims", Phrase::Claim),
    ("persistentvolumeclaim \"", Phrase::Claim),
    ("waiting for ephemeral volume controller", Phrase::Claim),
    ("not found", Phrase::NotFound),
    ("references non-existent", Phrase::NotFound),
    ("cannot find enough sibling pods", Phrase::TooFewSiblings),
    ("cannot allocate all claims", Phrase::DeviceClaim),
    ("Insufficient ", Phrase::NoRoom),
    ("Too many pods", Phrase::NoRoom),
    ("resource gap", Phrase::NoRoom),
    ("resource fit failed", Phrase::NoRoom),
];

fn find(message: &str) -> Option<&'static (&'static str, Phrase)> {
    // An automatic restart quotes the old pod's reason, and is healthy whatever that was.
    if message.starts_with("Pod auto-restarting") {
        return None;
    }
    PHRASES.iter().find(|(phrase, _)| message.contains(phrase))
}

impl Phrase {
    pub fn is_in(self, message: &str) -> bool {
        find(message).is_some_and(|(_, found)| *found == self)
    }
}

/// The least of a message that rules judge as they would the whole.
pub fn known_phrase(message: &str) -> &'static str {
    find(message).map_or("", |(phrase, _)| phrase)
}
