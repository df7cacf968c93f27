//! `lint` beside the real kubectl, on YAML at the edges of the dialect that it reads.

use std::process::Command;

use super::scratch::{Repository, TEMPLATE};
use crate::support::{self, Cluster, Run};

/// Each takes the place of a container's `image: alpine`, with further lines indented to match.
const CONTAINERS: &[&str] = &[
    "image: a\nargs: [kubectl, apply, -f, -]",
    "image: &image a\nargs: [tar, xf, -, -C, /a, a -, -]",
    "{image: -}",
    "image: a\nargs: [echo, done:, 'x', 1:]",
    "image: a\nargs: [curl, http://h/a?b=c]",
    "image: a\nargs: [curl, 'http://h/a?b=c', http://h:80/a#b]",
    "image: http://h/a?b=c",
    "{image: a ?b}",
    "image: a\nargs: [serve, :8080]",
    "image: :8080",
    "image: a\nargs:\n-\tb",
    "image:\ta\t# c\nargs: [a,\tb]",
    "image: 'a'\n\t\ntty: true",
    "image: a\n \t\ntty: true",
    "image: a\n \t# c\ntty: true",
    "image: 'a'\n \t# c\ntty: true",
    "image: a\nargs: [\n\t'b']",
    "image: a\nenv: [\n\t{\n\t\t'name': 'b'\n\t}\n]",
    "image: a\nargs: [b\n\t]",
    "image: a\n\t\n  b",
    "image: |\n  a\n\t\n  b",
    "image: |\n  a\n  \t\n  b",
    "image: |\n  \t\n  a",
    "image: |\n  \ta",
    "image: |2\n  \ta",
    "image: |\n  a\n  \tb",
    "image: \"a\\/b\"",
    "image: \"a\\\\/b\"",
    "image: 'a\\/b'",
    "image: \"\\ud83d\\ude00\"",
    "image: \"\\U0001F600 \\ud7ff\"",
    "image: \"a\\'b\"",
    "image: \"a\\'b\\q\"",
    "image: \"a\"# c",
    "image: 'a'# c\nargs: [a,# c\n  b]# c",
    "image: |# c\n  a",
    "image: &a.b/c a",
    "image: &a-b_1 a\nworkingDir: *a-b_1",
    "image: ! \"true\"",
    "image: ! true",
    "image: !!binary YWxwaW5l",
    "image: !!binary a",
    "image: a\nports: [{containerPort: !!int a}]",
    "image: a\nports: [{containerPort: !!int '80'}]",
    "image: a\ntty: !!bool 1",
    "image: a\n: b",
    "image: a\n~: b",
    "image: a\n[b]: c",
    "image: a\nresources: {limits: {cpu: .inf}}",
    "image: a\u{85}b",
    "image: \"a\u{2028}b\"",
    "image: a # c\u{2028}b: [",
    "image: a # c\u{2028}",
    "image: 'a'\u{2028}",
    "image: a\u{7f}",
];

/// `@` is a whole object, and `$` one on a single line.
const FILES: &[&str] = &[
    "%YAML 1.1\n---\n@",
    "%YAML 1.2\n---\n@",
    "@%YAML 1.1\n---\n@",
    "--- $\n",
    "@--- $\n",
    "--- !!map\n@",
    "--- # c\n@",
    "---# c\n@",
    "@---# c\n@",
    "@---\t\n@",
    "@---\n\u{feff}@",
    "---\n\u{feff}@",
    "@----: 1\n",
    "@...\n@",
    "@...\n[\n",
    "@...\n---\n@",
    "@\t\n",
    "\t\n@",
    "- $\n",
    "[$]",
    "$\n$\n",
];

fn inputs() -> impl Iterator<Item = String> {
    let on_one_line = serde_saphyr::from_str::<serde_json::Value>(TEMPLATE).unwrap().to_string();
    let containers = CONTAINERS.iter().map(|text| TEMPLATE.replace("image: alpine", &text.replace('\n', "\n        ")));
    containers.chain(FILES.iter().map(move |text| text.replace('@', TEMPLATE).replace('$', &on_one_line)))
}

/// How many objects kubectl reads, or `None` if it refuses the file.
fn by_kubectl(cluster: &Cluster, repository: &Repository) -> Option<usize> {
    let mut kubectl = Command::new(support::asset("kubectl"));
    kubectl.env_clear().env("HOME", cluster.dir()).env("KUBECONFIG", &cluster.kubeconfig);
    let run = Run::of(
        kubectl
            .args(["create", "--dry-run=server", "--validate=false", "-o", "name", "-f"])
            .arg(repository.path("a.yaml")),
    );
    (run.code == 0).then(|| run.stdout.lines().count())
}

/// The same for `lint`. A refusal must be for the syntax, and what is accepted must have no error, but for
/// the odd images, which only a pod would be refused for.
fn by_lint(repository: &Repository) -> Result<Option<usize>, String> {
    let run = repository.lint(&["a.yaml", "-o", "json", "--ignore", "pod-invalid-spec"]);
    match run.code {
        0 => Ok(run.json()["summary"]["objects"].as_u64().map(|objects| objects as usize)),
        1 if run.rules().iter().any(|rule| rule == "yaml-syntax") => Ok(None),
        _ => Err(run.to_string()),
    }
}

#[test]
#[cfg_attr(not(feature = "control-plane"), ignore)]
fn lint_refuses_what_kubectl_refuses_and_reads_as_many_objects() {
    let (cluster, repository) = (Cluster::shared(), Repository::with(&[]));
    let (mut refused, mut accepted, mut disagreements) = (0, 0, Vec::new());
    for input in inputs() {
        repository.write("a.yaml", &input);
        let (theirs, ours) = (by_kubectl(&cluster, &repository), by_lint(&repository));
        if ours != Ok(theirs) {
            disagreements.push(format!("{input:?}\nkubectl: {theirs:?}, lint: {ours:?}"));
        }
        refused += usize::from(theirs.is_none());
        accepted += usize::from(theirs.is_some());
    }
    assert!(disagreements.is_empty(), "{}", disagreements.join("\n\n"));
    assert!(refused >= 25 && accepted >= 25, "kubectl refused {refused} and accepted {accepted}");
}
