//! What Trainer's webhook asks of a job whose command is `tune run`.

use crate::finding::Severity;
use crate::manifest::Node;
use crate::rules::lint::Findings;

const MODELS: [&str; 4] = ["llama3.2-1b", "llama3.2-3b", "llama3.3-70b", "qwen2.5-1.5b"];
const SET_BY_RUNTIME: [&str; 4] =
    ["output_dir", "tokenizer.path", "tokenizer.merges_file", "checkpointer.checkpoint_dir"];

/// Only a Torch runtime is checked so. Where the runtime is unseen, `tune run` makes that likely but not certain.
pub fn check(spec: Node, runtime_is_seen: bool, findings: &mut Findings) {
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
    let mut report = |at: Node, headline: String, help: &str| {
        findings.report(at, headline, help).severity(severity);
    };
    match model {
        Some(model) if !MODELS.contains(&model) => {
            let help = format!("use a runtime named PREFIX-MODEL, where MODEL is one of {}", MODELS.join(", "));
            report(runtime, "torchtune supports no model of this runtime's name".to_owned(), &help);
        }
        Some(model) if nodes.int() > Some(1) && model != "llama3.3-70b" => {
            report(nodes, format!("torchtune trains {model} on one node only"), "set `numNodes` to 1");
        }
        _ if nodes.int() > Some(1) && is_lora => {
            report(nodes, "torchtune runs LoRA on one node only".to_owned(), "set `numNodes` to 1");
        }
        Some("qwen2.5-1.5b") if is_qlora => {
            report(runtime, "torchtune has no QLoRA for this model".to_owned(), "remove `model.quantize_base`");
        }
        Some(model @ ("llama3.2-1b" | "llama3.2-3b")) if is_qlora && processes.int() > Some(1) => {
            report(processes, format!("torchtune runs QLoRA for {model} on one device only"), "set it to 1");
        }
        _ => {}
    }
    for (at, arg) in args() {
        if let Some(key) = arg.split('=').next().filter(|key| SET_BY_RUNTIME.contains(key)) {
            report(at, format!("`{key}` is set by the torchtune runtime"), "remove this argument");
        }
    }
}

#[cfg(test)]
mod tests {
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
}
