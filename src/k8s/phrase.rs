//! The phrases that rules look for in free-text messages.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Phrase {
    Quota,
    Backoff,
    LockWait,
    /// A message that Argo copies from a pod, so a pod has existed.
    FromPod,
    NotFound,
}

const PHRASES: &[(&str, Phrase)] = &[
    ("exceeded quota", Phrase::Quota),
    ("failed quota", Phrase::Quota),
    ("Backoff for", Phrase::Backoff),
    ("Retrying in", Phrase::Backoff),
    ("Waiting for", Phrase::LockWait),
    ("ContainerCreating", Phrase::FromPod),
    ("PodInitializing", Phrase::FromPod),
    ("not found", Phrase::NotFound),
    ("references non-existent", Phrase::NotFound),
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
