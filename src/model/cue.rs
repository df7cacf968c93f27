//! The phrases that rules look for in free-text messages.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cue {
    Quota,
    Backoff,
    LockWait,
    /// A message that Argo copies from a pod, so a pod has existed.
    FromPod,
    NotFound,
}

const PHRASES: &[(&str, Cue)] = &[
    ("exceeded quota", Cue::Quota),
    ("failed quota", Cue::Quota),
    ("Backoff for", Cue::Backoff),
    ("Retrying in", Cue::Backoff),
    ("Waiting for", Cue::LockWait),
    ("ContainerCreating", Cue::FromPod),
    ("PodInitializing", Cue::FromPod),
    ("not found", Cue::NotFound),
    ("references non-existent", Cue::NotFound),
];

fn find(message: &str) -> Option<&'static (&'static str, Cue)> {
    // An automatic restart quotes the old pod's reason, and is healthy whatever that was.
    PHRASES.iter().find(|(phrase, _)| message.contains(phrase)).filter(|_| !message.starts_with("Pod auto-restarting"))
}

impl Cue {
    pub fn is_in(self, message: &str) -> bool {
        find(message).is_some_and(|(_, cue)| *cue == self)
    }
}

/// The least of a message that rules judge as they would the whole.
pub fn essence(message: &str) -> &'static str {
    find(message).map_or("", |(phrase, _)| phrase)
}
