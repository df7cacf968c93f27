//! `--fix` and `--diff`.

use std::collections::HashSet;
use std::io;
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::Input;
use crate::manifest::save;
use crate::report;
use crate::rules::lint::engine::Outcome;
use crate::rules::lint::fix;
use crate::rules::lint::settings::Settings;
use crate::text::{count, printable};

/// Leaves `input` with the text that each file now has on disk.
pub fn save(input: &mut Input, named: &[PathBuf], settings: &Settings, with_unsafe: bool) {
    let named: HashSet<PathBuf> = named.iter().filter_map(|path| path.canonicalize().ok()).collect();
    let originals = fix::run(&mut input.files, settings, with_unsafe);
    for (file, original) in input.files.iter_mut().zip(originals) {
        let (Some(original), Some(path)) = (original, &file.source.path) else { continue };
        match require_within(path, &named).and_then(|()| save::replace(path, &original, &file.source)) {
            Ok(()) => report::tell(&format!("Fixed {}\n", printable(&original.name))),
            Err(error) => {
                input.problems.push(format!("{}: not fixed: {error}", original.name));
                file.source = original;
            }
        }
    }
}

/// A link that was met in a folder must not lead a write out of what the user named.
fn require_within(path: &Path, named: &HashSet<PathBuf>) -> io::Result<()> {
    if path.canonicalize()?.ancestors().any(|place| named.contains(place)) {
        return Ok(());
    }
    Err(io::Error::other("it is a link that leads out of the folder; name the file itself to fix it"))
}

pub fn print_diff(input: &mut Input, settings: &Settings, with_unsafe: bool) -> Result<()> {
    let originals = fix::run(&mut input.files, settings, with_unsafe);
    let changed = originals.iter().flatten().count();
    for (file, original) in input.files.iter_mut().zip(originals) {
        if let Some(original) = original {
            report::emit(&report::diff::render(&original.name, &original.text, &file.source.text))?;
            file.source = original;
        }
    }
    report::tell(&format!("Would fix {}.\n", count(changed, "file")));
    Ok(())
}

/// The line that tells which flags would fix some of the findings.
pub fn hint(input: &Input, outcomes: &[Outcome]) -> Option<String> {
    let fixable =
        input.files.iter().zip(outcomes).filter(|(file, _)| file.source.path.is_some() && !file.is_background);
    let fixes = fixable.flat_map(|(_, outcome)| &outcome.findings).filter_map(|(_, fix)| fix.as_ref());
    let (safe, all) = fixes.fold((0, 0), |(safe, all), fix| (safe + usize::from(fix.is_safe), all + 1));
    match (safe, all - safe) {
        (0, 0) => None,
        (_, 0) => Some(format!("--fix corrects {safe} of them.\n")),
        (0, _) => Some(format!("--fix --unsafe-fixes corrects {all} of them.\n")),
        (_, more) => Some(format!("--fix corrects {safe} of them, and {more} more with --unsafe-fixes.\n")),
    }
}
