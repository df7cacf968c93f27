//! `lint` beside the real `argo lint --offline`, on valid workflows with one planted mistake each.
//! docs/argo-lint.md says how to run it.

mod mistakes;
mod seed;

use std::collections::BTreeMap;
use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;

use rayon::prelude::*;
use serde_json::Value;

use mistakes::{CHECKED_BY_ARGO, FAILING_LATER, Mistake};

const KINDS: [&str; 4] = ["Workflow", "WorkflowTemplate", "ClusterWorkflowTemplate", "CronWorkflow"];

struct Example {
    file: PathBuf,
    object: Value,
}

/// What the two linters say of one input.
struct Verdict {
    /// The reason, if `argo lint` rejects it.
    argo: Option<String>,
    errors: Vec<Value>,
}

struct Bench {
    argo: PathBuf,
    /// The examples' WorkflowTemplates and ClusterWorkflowTemplates, by name.
    library: BTreeMap<String, Value>,
}

impl Bench {
    /// The object, and every template that it refers to.
    fn input(&self, object: &Value) -> String {
        let mut names = vec![&object["metadata"]["name"]];
        let mut text = format!("{object:#}\n");
        let is_referred_to = |text: &str, name: &Value| text.contains("emplateRef") && text.contains(&name.to_string());
        while let Some(other) = self.library.values().find(|other| {
            !names.contains(&&other["metadata"]["name"]) && is_referred_to(&text, &other["metadata"]["name"])
        }) {
            names.push(&other["metadata"]["name"]);
            text += &format!("---\n{other:#}\n");
        }
        text
    }

    fn judge(&self, object: &Value) -> Verdict {
        let folder = tempfile::tempdir().unwrap();
        // The comment keeps `argo` from taking several documents for one of JSON.
        std::fs::write(folder.path().join("input.yaml"), format!("# input\n{}", self.input(object))).unwrap();
        let run = |program: &Path, arguments: &[&str]| {
            let mut command = Command::new(program);
            command.env_clear().env("KUBECONFIG", "/dev/null").env("HOME", folder.path()).current_dir(folder.path());
            command.args(arguments).arg("input.yaml").output().unwrap()
        };
        let argo = run(&self.argo, &["lint", "--offline", "--no-color", "-o", "simple"]);
        let ours = run(Path::new(env!("CARGO_BIN_EXE_kubectl-jobdoctor")), &["lint", "-o", "json"]);
        let report: Value = serde_json::from_slice(&ours.stdout).unwrap_or_else(|_| panic!("no report: {ours:?}"));
        Verdict {
            argo: (!argo.status.success())
                .then(|| String::from_utf8_lossy(&[argo.stdout, argo.stderr].concat()).into()),
            errors: report["findings"]
                .as_array()
                .unwrap()
                .iter()
                .filter(|it| it["severity"] == "error")
                .cloned()
                .collect(),
        }
    }
}

fn read_examples(folder: &Path) -> Vec<Example> {
    let files = ignore::WalkBuilder::new(folder).standard_filters(false).sort_by_file_path(Path::cmp).build();
    let files =
        files.map(|entry| entry.unwrap().into_path()).filter(|file| file.extension().is_some_and(|it| it == "yaml"));
    let examples = files.flat_map(|file| {
        let objects: Vec<Value> =
            serde_saphyr::from_multiple(&std::fs::read_to_string(&file).unwrap()).unwrap_or_default();
        objects.into_iter().map(move |object| Example { file: file.clone(), object })
    });
    examples.filter(|example| KINDS.iter().any(|kind| example.object["kind"] == *kind)).collect()
}

#[derive(Default, Debug)]
struct Tally {
    planted: usize,
    rejected_by_argo: usize,
    rejected_by_both: usize,
    rejected_only_by_us: usize,
}

/// Plants one kind of mistake in up to `limit` examples, and prints each disagreement.
fn try_mistake(bench: &Bench, examples: &[Example], (name, path, edit): Mistake, limit: usize, tally: &mut Tally) {
    let mut random = fastrand::Rng::with_seed(name.bytes().map(u64::from).sum());
    let mut order: Vec<_> = examples.iter().collect();
    random.shuffle(&mut order);
    let planted = order.iter().filter_map(|it| Some((&it.file, seed::plant(&it.object, path, edit, &mut random)?)));
    let planted: Vec<_> = planted.take(limit).collect();
    assert!(!planted.is_empty(), "no example has a place for: {name}");
    let verdicts: Vec<_> = planted.par_iter().map(|(file, object)| (file.display(), bench.judge(object))).collect();
    for (file, Verdict { argo, errors }) in &verdicts {
        let ours = errors.iter().map(|error| format!("{} {}", error["rule"], error["message"])).collect::<Vec<_>>();
        match (argo, ours.len()) {
            (Some(reason), 0) => println!("only argo: {name}: {file}: {}", reason.trim().replace('\n', " ")),
            (None, 1..) => println!("only we: {name}: {file}: {}", ours.join(", ")),
            (Some(_), 2..) => println!("several errors: {name}: {file}: {}", ours.join(", ")),
            _ => {}
        }
        tally.planted += 1;
        tally.rejected_by_argo += usize::from(argo.is_some());
        tally.rejected_by_both += usize::from(argo.is_some() && !errors.is_empty());
        tally.rejected_only_by_us += usize::from(argo.is_none() && !errors.is_empty());
    }
}

#[test]
#[ignore = "needs `argo`; see docs/argo-lint.md"]
fn we_reject_what_argo_lint_rejects_in_our_workflows() {
    let examples = read_examples(&Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/e2e/lint/differential/workflows"));
    compare(examples.len(), examples);
}

#[test]
#[ignore = "needs `argo` and upstream's examples; see docs/argo-lint.md"]
fn we_reject_what_argo_lint_rejects_in_upstreams_examples() {
    compare(100, read_examples(&path_from("JOBDOCTOR_ARGO_EXAMPLES")));
}

fn path_from(variable: &str) -> PathBuf {
    let path = env::var_os(variable).unwrap_or_else(|| panic!("{variable} is not set; see docs/argo-lint.md"));
    Path::new(&path).canonicalize().unwrap_or_else(|error| panic!("{variable} is {path:?}: {error}"))
}

/// `argo lint` must accept at least `least_valid` of the examples as they are.
fn compare(least_valid: usize, examples: Vec<Example>) {
    let limit = env::var("JOBDOCTOR_ARGO_PER_KIND").map_or(2, |limit| limit.parse().unwrap());
    let templates =
        examples.iter().map(|it| &it.object).filter(|it| it["kind"].as_str().unwrap().ends_with("Template"));
    let library = templates.map(|object| (object["metadata"]["name"].to_string(), object.clone())).collect();
    let bench = Bench { argo: path_from("JOBDOCTOR_ARGO"), library };

    let found = examples.len();
    let is_accepted = |example: &Example| {
        let verdict = bench.judge(&example.object);
        assert!(verdict.argo.is_some() || verdict.errors.is_empty(), "{:?}: {:?}", example.file, verdict.errors);
        if let Some(reason) = &verdict.argo {
            println!("argo rejects {}: {}", example.file.display(), reason.trim());
        }
        verdict.argo.is_none()
    };
    let examples: Vec<_> = examples.into_par_iter().filter(is_accepted).collect();
    println!("argo accepts {} of {found} examples unchanged", examples.len());
    assert!(examples.len() >= least_valid);

    let [checked, later] = [CHECKED_BY_ARGO, FAILING_LATER].map(|mistakes| {
        let mut tally = Tally::default();
        mistakes.iter().for_each(|&mistake| try_mistake(&bench, &examples, mistake, limit, &mut tally));
        println!("{} kinds: {tally:?}", mistakes.len());
        tally
    });
    assert!(checked.rejected_by_argo * 2 > checked.planted, "argo hardly rejected anything");
    assert!(checked.rejected_by_both * 100 >= checked.rejected_by_argo * 99, "{checked:?}");
    assert!(checked.rejected_only_by_us * 50 <= checked.planted, "{checked:?}");
    assert_eq!(later.rejected_by_both + later.rejected_only_by_us, later.planted);
}
