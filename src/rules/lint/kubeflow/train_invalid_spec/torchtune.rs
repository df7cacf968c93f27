//! What Trainer's webhook asks of a job whose command is `tune run`.

use super::runs_older;
use crate::finding::Severity;
use crate::manifest::Node;
use crate::rules::lint::pod::{quantity, sites};
use crate::rules::lint::release::Release;
use crate::rules::lint::{Context, Findings};

const MODELS: [&str; 4] = ["llama3.2-1b", "llama3.2-3b", "llama3.3-70b", "qwen2.5-1.5b"];
const SET_BY_RUNTIME: [&str; 4] =
    ["output_dir", "tokenizer.path", "tokenizer.merges_file", "checkpointer.checkpoint_dir"];

/// Only a Torch runtime is checked so. Where the runtime is unseen, `tune run` makes that likely but not certain.
pub fn check(context: &Context, runtime_is_seen: bool, findings: &mut Findings) {
    let (spec, is_before_2_3) = (context.object.spec(), runs_older(context, Release(2, 3)));
    let (trainer, runtime) = (spec.get("trainer"), spec.at("runtimeRef.name"));
    if !trainer.get("command").items().map(Node::str).eq([Some("tune"), Some("run")]) {
        return;
    }
    let args = || trainer.get("args").items().filter_map(|arg| Some((arg, arg.str()?)));
    let is_on = |key| {
        args()
            .any(|(_, arg)| arg.split_once('=').is_some_and(|(k, v)| k.contains(key) && v.eq_ignore_ascii_case("true")))
    };
    let is_qlora = is_on("model.quantize_base") && !is_on("model.use_dora");
    let is_lora = is_qlora || args().any(|(_, arg)| arg.contains("model.lora_attn_modules"));
    let model = runtime.literal().map(|name| name.split_once('-').map_or("", |(_, model)| model));
    let (nodes, processes) = (trainer.get("numNodes"), trainer.get("numProcPerNode"));
    let severity = if runtime_is_seen || model.is_some_and(|model| MODELS.contains(&model)) {
        Severity::Error
    } else {
        Severity::Warning
    };
    let mut report = |severity, at: Node, headline: String, help: &str| {
        findings.report(at, headline, help).severity(severity);
    };
    match model {
        Some(model) if !MODELS.contains(&model) => {
            let help = format!("use a runtime named PREFIX-MODEL, where MODEL is one of {}", MODELS.join(", "));
            report(severity, runtime, "torchtune supports no model of this runtime's name".to_owned(), &help);
        }
        Some(model) if nodes.int() > Some(1) && model != "llama3.3-70b" => {
            report(severity, nodes, format!("torchtune trains {model} on one node only"), "set `numNodes` to 1");
        }
        _ if nodes.int() > Some(1) && is_lora && is_before_2_3 => {
            let headline = "on several nodes, Trainer drops the LoRA settings and tunes the whole model";
            report(Severity::Warning, nodes, headline.to_owned(), "set `numNodes` to 1");
        }
        _ if nodes.int() > Some(1) && is_lora => {
            report(severity, nodes, "torchtune runs LoRA on one node only".to_owned(), "set `numNodes` to 1");
        }
        Some("qwen2.5-1.5b") if is_qlora => {
            report(
                severity,
                runtime,
                "torchtune has no QLoRA for this model".to_owned(),
                "remove `model.quantize_base`",
            );
        }
        Some(model @ ("llama3.2-1b" | "llama3.2-3b"))
            if is_qlora && processes.int() != Some(1) && !processes.is_templated() =>
        {
            let own = trainer.get("resourcesPerNode");
            let of_runtime = sites::trainer_of(context).map(|(container, _)| container.get("resources"));
            let resources = if own.exists() { Some(own) } else { of_runtime };
            let at = [processes, own].into_iter().find(|node| node.exists()).unwrap_or(runtime);
            let headline = format!("torchtune runs QLoRA for {model} on one device only");
            let help = "ask for one GPU, or set `numProcPerNode` to 1";
            match resources {
                Some(resources) if gpus(resources).is_some_and(|gpus| gpus != 1) => {
                    report(severity, at, headline, help)
                }
                // The runtime may ask for one GPU.
                None if processes.int() > Some(1) => report(Severity::Warning, at, headline, help),
                _ => {}
            }
        }
        _ => {}
    }
    for (at, arg) in args() {
        if let Some(key) = arg.split('=').next().filter(|key| SET_BY_RUNTIME.contains(key) && !is_before_2_3) {
            report(severity, at, format!("`{key}` is set by the torchtune runtime"), "remove this argument");
        }
    }
}

/// As Trainer counts them. `None` for a placeholder.
fn gpus(resources: Node) -> Option<i128> {
    let count = |list: &str| match resources.get(list).entries().find(|(name, _)| name.to_lowercase().contains("gpu")) {
        Some((_, amount)) => quantity::millis(amount).map(|millis| millis / 1000),
        None => Some(0),
    };
    match count("requests")? {
        0 => count("limits"),
        requested => Some(requested),
    }
}

#[cfg(test)]
mod tests {
    use crate::rules::lint::release::Releases;
    use crate::rules::lint::settings::Settings;
    use crate::rules::lint::testing::{self, train_job};

    fn found(model: &str, trainer: &str) -> Vec<String> {
        let job = train_job(&format!("trainer: {{command: [tune, run], {trainer}}}"));
        testing::found("train-invalid-spec", &job.replace("name: runtime", &format!("name: tune-{model}")))
    }

    #[test]
    fn models_have_their_limits() {
        assert!(found("llama3.3-70b", "numNodes: 2").is_empty());
        assert_eq!(found("llama3.2-1b", "numNodes: 2"), ["error 2"]);
        assert_eq!(found("llama3.3-70b", "numNodes: 2, args: [model.lora_attn_modules=a]"), ["error 2"]);
        assert_eq!(found("qwen2.5-1.5b", "args: [model.quantize_base=True]"), ["error tune-qwen2.5-1.5b"]);
        assert_eq!(found("llama3.2-1b", "args: [output_dir=/a, epochs=1]"), ["error output_dir=/a"]);
        assert_eq!(found("gpt-2", "numNodes: 1"), ["warning tune-gpt-2"]);
    }

    #[test]
    fn qlora_goes_by_the_gpus_as_well_as_the_processes() {
        let with = |more: &str| found("llama3.2-1b", &format!("args: [model.quantize_base=True], {more}"));
        let gpus = |count: u8| format!("resourcesPerNode: {{limits: {{nvidia.com/gpu: {count}}}}}");
        assert_eq!(with(&gpus(2)), ["error resourcesPerNode"]);
        assert_eq!(with("numProcPerNode: 2"), ["warning 2"]);
        assert!(with(&format!("numProcPerNode: 2, {}", gpus(1))).is_empty());
        assert!(with(&format!("numProcPerNode: 1, {}", gpus(2))).is_empty());
    }

    #[test]
    fn an_older_release_refuses_less() {
        let trainer = "trainer: {command: [tune, run], numNodes: 2, args: [output_dir=/a, model.lora_attn_modules=a]}";
        let job = train_job(&format!("{trainer}\n  initializer: {{model: {{storageUri: bucket}}}}"));
        let job = job.replace("name: runtime", "name: tune-llama3.3-70b");
        let found_in = |release: &str| {
            let releases = Releases { trainer: release.parse().ok(), ..Releases::default() };
            let findings = testing::lint_with(&Settings { releases, ..Settings::default() }, &[&job]);
            findings.iter().map(testing::brief).collect::<Vec<_>>()
        };
        assert_eq!(found_in("2.3"), ["error 2", "error output_dir=/a", "error bucket"]);
        assert_eq!(found_in("2.2"), ["warning 2", "warning bucket"]);
    }
}
