//! `why`, on dumps and folders of logs.

mod failed;
mod hung;
mod recordings;
mod report;
mod workflows;

use serde_json::Value;
use tempfile::TempDir;

use super::dump::{Dump, dump, says};
use crate::support::{Run, scratch_dir};

struct Case {
    dump: Dump,
    logs: TempDir,
}

fn case(job: Value, others: impl IntoIterator<Item = Value>) -> Case {
    Case { dump: dump([job].into_iter().chain(others)), logs: scratch_dir() }
}

impl Case {
    fn log(self, pod: &str, text: impl AsRef<[u8]>) -> Self {
        self.file(pod, "main.log", text)
    }

    fn file(self, pod: &str, name: &str, text: impl AsRef<[u8]>) -> Self {
        let folder = self.logs.path().join("ml").join(pod);
        std::fs::create_dir_all(&folder).unwrap();
        std::fs::write(folder.join(name), text).unwrap();
        self
    }

    fn run(&self, words: &[&str]) -> Run {
        self.dump.run(&[&["why", "--logs", self.logs.path().to_str().unwrap()], words].concat())
    }

    /// Asserts these fields of the answer for the job `j`, where null is absent, and returns the answer.
    #[track_caller]
    fn answers(&self, fields: Value) -> Value {
        let answer = self.run(&["j", "-o", "json"]).exits(0).json()["answers"][0].take();
        for (field, value) in fields.as_object().unwrap() {
            assert_eq!(&answer[field], value, "{field} of {answer:#}");
        }
        answer
    }
}

#[track_caller]
fn quotes(answer: &Value, words: &[&str]) {
    says(&format!("{} {}", answer["summary"], answer["evidence"]).into(), words);
}
