//! Reads journals back.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};

use super::{EXTENSION, Ending, Header, Intent, Record, VERSION};

#[derive(Serialize)]
pub struct Run {
    #[serde(flatten)]
    pub header: Header,
    pub writes: Vec<Entry>,
}

#[derive(Serialize)]
pub struct Entry {
    #[serde(flatten)]
    pub intent: Intent,
    pub outcome: Ending,
    pub reason: String,
}

impl Entry {
    pub fn may_be_applied(&self) -> bool {
        matches!(self.outcome, Ending::Applied | Ending::Unknown)
    }
}

type Unreadable = Vec<(PathBuf, anyhow::Error)>;

/// The runs in the folder, the oldest first, and the files that cannot be read.
pub fn runs(folder: &Path) -> Result<(Vec<Run>, Unreadable)> {
    let (mut runs, mut unreadable) = (Vec::new(), Vec::new());
    let files = match std::fs::read_dir(folder) {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok((runs, unreadable)),
        files => files.with_context(|| format!("cannot read the journal in {}", folder.display()))?,
    };
    for file in files {
        let path = file?.path();
        if path.extension().is_some_and(|extension| extension == EXTENSION) {
            match std::fs::read(&path).map_err(Into::into).and_then(|bytes| parse(&bytes)) {
                Ok(run) => runs.extend(run),
                Err(error) => unreadable.push((path.clone(), error.context(format!("cannot read {}", path.display())))),
            }
        }
    }
    runs.sort_by_key(|run| run.header.started);
    Ok((runs, unreadable))
}

/// `None` for a run that was killed before its first intent was whole.
fn parse(bytes: &[u8]) -> Result<Option<Run>> {
    #[derive(Deserialize)]
    struct Versioned {
        version: u32,
    }
    let mut lines = bytes.split_inclusive(|byte| *byte == b'\n').filter(|line| line.ends_with(b"\n"));
    let Some(first) = lines.next() else { return Ok(None) };
    let Versioned { version } = serde_json::from_slice(first).context("it is not a journal")?;
    ensure!(version <= VERSION, "its format is version {version}, and this release reads up to {VERSION}");
    let mut run = Run { header: serde_json::from_slice(first).context("line 1 is damaged")?, writes: Vec::new() };
    for (line, number) in lines.zip(2..) {
        match serde_json::from_slice(line).with_context(|| format!("line {number} is damaged"))? {
            Record::Intent { intent, .. } => {
                run.writes.push(Entry { intent: *intent, outcome: Ending::Unknown, reason: String::new() })
            }
            Record::Outcome { write, outcome, reason } => {
                let entry = run
                    .writes
                    .get_mut(write.wrapping_sub(1))
                    .with_context(|| format!("line {number} ends no known write"))?;
                (entry.outcome, entry.reason) = (outcome, reason);
            }
        }
    }
    Ok(Some(run).filter(|run| !run.writes.is_empty()))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// As the first release wrote it. It must open in every later one.
    const VERSION_1: &[u8] = include_bytes!("../../tests/formats/journal-v1.jsonl");

    #[test]
    fn a_version_1_journal_opens_whole() {
        let run = parse(VERSION_1).unwrap().unwrap();
        assert_eq!((run.header.command.as_str(), run.header.identity.user.as_str()), ("reap", "on-call"));
        assert_eq!(
            run.writes.iter().map(|entry| entry.outcome).collect::<Vec<_>>(),
            [Ending::Applied, Ending::Applied, Ending::Unknown]
        );
        let change = &run.writes[0].intent.changes[0];
        assert_eq!((change.path.join("."), &change.old), ("status.completionTime".to_owned(), &None));
    }

    #[test]
    fn a_journal_cut_at_any_byte_opens_with_every_whole_intent() {
        for end in 0..=VERSION_1.len() {
            let cut = &VERSION_1[..end];
            let whole = String::from_utf8_lossy(cut)
                .split_inclusive('\n')
                .filter(|line| line.contains("\"intent\"") && line.ends_with('\n'))
                .count();
            assert_eq!(parse(cut).unwrap().map_or(0, |run| run.writes.len()), whole, "cut at {end}");
        }
    }

    #[test]
    fn a_later_format_is_refused_by_its_version() {
        assert!(parse(b"{\"version\": 2}\n").err().unwrap().to_string().contains("version 2"));
    }
}
