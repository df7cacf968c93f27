//! Commands for the user to paste.

use crate::k8s::meta::JobId;
use crate::k8s::meta::Meta;
use crate::k8s::pod::Pod;
use crate::text::shell_word;

/// The flags that chose the cluster, which a suggested command must repeat.
#[derive(Clone, Default)]
pub struct Suggest {
    pub cluster_flags: Vec<String>,
    /// The files that were read in place of a cluster, for our own commands that only read.
    pub file_flags: Vec<String>,
}

impl Suggest {
    /// `kubectl WORDS -n NAMESPACE`.
    pub fn kubectl(&self, words: &[&str], namespace: &str) -> String {
        let namespace = if namespace.is_empty() { &[][..] } else { &["-n", namespace] };
        let words = words.iter().chain(namespace).copied().chain(self.cluster_flags.iter().map(String::as_str));
        words.fold("kubectl".to_owned(), |command, word| format!("{command} {}", shell_word(word)))
    }

    /// `kubectl VERB TYPE/NAME`. In that form no name can pass for a flag.
    pub fn on(&self, verb: &str, object: &Meta) -> String {
        self.kubectl(&[verb, &format!("{}/{}", object.kind.typed(), object.name)], &object.namespace)
    }

    pub fn logs(&self, namespace: &str, pod: &str, container: &str, previous: bool) -> String {
        let pod = format!("pod/{pod}");
        let words = ["logs", &pod, "-c", container, "--tail", "200"];
        self.kubectl(&[&words[..], if previous { &["--previous"] } else { &[] }].concat(), namespace)
    }

    pub fn cordon(&self, node: &str) -> String {
        self.kubectl(&["cordon", node.trim_start_matches('-')], "")
    }

    /// The pods are of one namespace.
    pub fn delete_pods(&self, pods: &[&Pod]) -> String {
        let typed: Vec<String> = pods.iter().map(|pod| format!("pod/{}", pod.meta.name)).collect();
        let words: Vec<&str> = ["delete"].into_iter().chain(typed.iter().map(String::as_str)).collect();
        self.kubectl(&words, pods.first().map_or("", |pod| &pod.meta.namespace))
    }

    /// `kubectl jobdoctor SUBCOMMAND TYPE/NAME FLAGS`.
    pub fn ours(&self, subcommand: &str, job: &JobId, flags: &[&str]) -> String {
        let typed = format!("{}/{}", job.kind.typed(), job.name);
        let command = self.kubectl(&["jobdoctor", subcommand, &typed], &job.namespace);
        let only_reads = matches!(subcommand, "inspect" | "why");
        let files = self.file_flags.iter().map(|flag| shell_word(flag)).collect::<Vec<_>>().join(" ");
        let command = if only_reads && !files.is_empty() { format!("{command} {files}") } else { command };
        flags.iter().fold(command, |command, flag| format!("{command} {flag}"))
    }
}
