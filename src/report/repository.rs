//! File names as code hosts want them.

use std::path::{MAIN_SEPARATOR, Path};

use super::entry::whereabouts;
use crate::finding::{Finding, Location};

/// From the top of the file's git repository or, outside one, from the current folder; with forward slashes.
fn repository_path(file: &str) -> String {
    let relative = Path::new(file).canonicalize().ok().and_then(|full| {
        let repository = full.ancestors().find(|folder| folder.join(".git").exists()).map(Path::to_owned);
        let top = repository.or_else(|| Path::new(".").canonicalize().ok())?;
        Some(full.strip_prefix(top).ok()?.to_string_lossy().into_owned())
    });
    relative.as_deref().unwrap_or(file).replace(MAIN_SEPARATOR, "/")
}

/// What a code host should mark: a file, and the line and column where they are known.
pub struct Mark {
    pub file: String,
    pub line: Option<usize>,
    pub column: Option<usize>,
}

/// `None` for a stream that does not say where it came from.
pub fn mark(at: &Location) -> Option<Mark> {
    if !at.is_in_stream {
        return Some(Mark { file: repository_path(&at.file), line: Some(at.line), column: Some(at.column) });
    }
    let source = at.source.as_ref().filter(|source| !source.file.contains("://"))?;
    Some(Mark { file: repository_path(&source.file), line: source.line, column: None })
}

/// What a message starts with, so that the object can be told in a list of annotations.
pub fn subject(finding: &Finding) -> String {
    let object = if finding.location.is_none() { Some(finding.object.to_string()) } else { whereabouts(finding) };
    let unmarked = finding
        .location
        .as_ref()
        .filter(|at| at.is_in_stream && mark(at).is_none())
        .map(|at| format!("{}:{}:{}", at.file, at.line, at.column));
    unmarked.into_iter().chain(object).map(|part| format!("{part}: ")).collect()
}
