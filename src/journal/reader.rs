//! Reads journals back.

use std::fmt;
use std::io::ErrorKind;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};

use super::{EXTENSION, Ending, Header, Intent, Record, VERSION};

/// All that a journal folder holds, the oldest first.
#[derive(Default)]
pub struct History {
    pub runs: Vec<Run>,
    pub damaged: Vec<Damaged>,
}

/// A run of which only the file's name is known.
#[derive(Serialize)]
pub struct Damaged {
    pub run: String,
    pub file: String,
    pub reason: String,
}

impl fmt::Display for Damaged {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{} cannot be read: {}", self.file, self.reason)
    }
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Run {
    #[serde(flatten)]
    pub header: Header,
    pub writes: Vec<Entry>,
    /// The file ends within a line, so records may be missing.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub cut_short: bool,
}

impl Run {
    pub fn may_have_written(&self) -> bool {
        self.writes.iter().any(Entry::may_be_applied)
    }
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

impl History {
    pub fn read(folder: &Path) -> Result<Self> {
        let mut history = Self::default();
        let files = match std::fs::read_dir(folder) {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(history),
            files => files.with_context(|| format!("cannot read the journal in {}", folder.display()))?,
        };
        for file in files {
            let path = file?.path();
            if path.extension().is_some_and(|extension| extension == EXTENSION) {
                match std::fs::read(&path).map_err(Into::into).and_then(|bytes| parse(&bytes)) {
                    Ok(run) => history.runs.push(run),
                    Err(error) => history.damaged.push(Damaged {
                        run: path.file_stem().unwrap_or_default().to_string_lossy().into_owned(),
                        file: path.display().to_string(),
                        reason: format!("{error:#}"),
                    }),
                }
            }
        }
        history.runs.sort_by_key(|run| run.header.started);
        history.damaged.sort_by(|a, b| a.run.cmp(&b.run));
        Ok(history)
    }
}

/// A file is made with its first intent, so one without any has lost it, and perhaps more.
const NO_WRITE: &str = "it ends before its first write; the disk was full, or the file was cut";

fn parse(bytes: &[u8]) -> Result<Run> {
    #[derive(Deserialize)]
    struct Versioned {
        version: u32,
    }
    let mut lines = bytes.split_inclusive(|byte| *byte == b'\n').filter(|line| line.ends_with(b"\n"));
    let first = lines.next().context(NO_WRITE)?;
    let Versioned { version } = serde_json::from_slice(first).context("it is not a journal")?;
    ensure!(version <= VERSION, "its format is version {version}, and this release reads up to {VERSION}");
    let header = serde_json::from_slice(first).context("line 1 is damaged")?;
    let mut run = Run { header, writes: Vec::new(), cut_short: !bytes.ends_with(b"\n") };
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
    ensure!(!run.writes.is_empty(), NO_WRITE);
    Ok(run)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// As the first release wrote it. It must open in every later one.
    const VERSION_1: &[u8] = include_bytes!("../../tests/formats/journal-v1.jsonl");

    #[test]
    fn a_version_1_journal_opens_whole() {
        let run = parse(VERSION_1).unwrap();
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
            let expected = (whole > 0).then_some((whole, !cut.ends_with(b"\n")));
            assert_eq!(parse(cut).ok().map(|run| (run.writes.len(), run.cut_short)), expected, "cut at {end}");
        }
    }

    #[test]
    fn a_later_format_is_refused_by_its_version() {
        assert!(parse(b"{\"version\": 2}\n").err().unwrap().to_string().contains("version 2"));
    }
}
