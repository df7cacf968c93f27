//! File names as code hosts want them.

use std::path::{MAIN_SEPARATOR, Path};

/// From the top of the file's git repository or, outside one, from the current folder; with forward slashes.
pub fn repository_path(file: &str) -> String {
    let relative = Path::new(file).canonicalize().ok().and_then(|full| {
        let repository = full.ancestors().find(|folder| folder.join(".git").exists()).map(Path::to_owned);
        let top = repository.or_else(|| Path::new(".").canonicalize().ok())?;
        Some(full.strip_prefix(top).ok()?.to_string_lossy().into_owned())
    });
    relative.as_deref().unwrap_or(file).replace(MAIN_SEPARATOR, "/")
}
