//! Helm charts and kustomizations on disk.

use std::path::{Path, PathBuf};

use crate::manifest::{Tree, input, kustomize, limits};

const CHART: &str = "Chart.yaml";

fn file_names() -> impl Iterator<Item = &'static str> {
    [CHART].into_iter().chain(kustomize::FILE_NAMES)
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Project {
    /// Its `Chart.yaml` or kustomization file.
    pub file: PathBuf,
}

impl Project {
    pub fn in_folder(folder: &Path) -> Option<Self> {
        file_names().map(|name| folder.join(name)).find(|file| file.is_file()).map(|file| Self { file })
    }

    /// Those in a folder and below it, without what git ignores.
    pub fn all_under(folder: &Path) -> Vec<Self> {
        let files = input::find(&[folder.to_owned()]).into_iter().flatten();
        let is_top = |file: &PathBuf| file_names().any(|name| file.ends_with(name));
        files.filter(is_top).map(|file| Self { file }).collect()
    }

    pub fn is_chart(&self) -> bool {
        self.file.ends_with(CHART)
    }

    pub fn folder(&self) -> &Path {
        self.file.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
    }

    /// A value at the top of its file.
    pub fn setting(&self, key: &str) -> Option<String> {
        let source = input::read(&self.file, limits::MANIFEST_BYTES).ok()?;
        Tree::parse(&source.text).documents().next()?.get(key).text().map(str::to_owned)
    }
}
