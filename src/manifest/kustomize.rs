//! Which files a kustomization lists as patches. Those hold only parts of objects.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::{Source, Tree, input, limits};

pub const FILE_NAMES: [&str; 3] = ["kustomization.yaml", "kustomization.yml", "Kustomization"];

pub struct Patches(HashSet<PathBuf>);

impl Patches {
    /// Reads the kustomizations in the folders of `files` and above them, since pre-commit names a patch alone.
    pub fn around<'a>(files: impl Iterator<Item = &'a Path>) -> Self {
        let (mut seen, mut patches) = (HashSet::new(), HashSet::new());
        for file in files.filter_map(|file| std::path::absolute(file).ok()) {
            for folder in file.ancestors().skip(1).take_while(|folder| seen.insert(folder.to_path_buf())) {
                let kustomizations = FILE_NAMES.iter().map(|name| folder.join(name)).filter(|path| path.is_file());
                for source in kustomizations.filter_map(|path| input::read(&path, limits::MANIFEST_BYTES).ok()) {
                    patches.extend(listed(&source).iter().filter_map(|path| folder.join(path).canonicalize().ok()));
                }
            }
        }
        Self(patches)
    }

    pub fn contains(&self, file: &Path) -> bool {
        !self.0.is_empty() && file.canonicalize().is_ok_and(|file| self.0.contains(&file))
    }
}

fn listed(kustomization: &Source) -> Vec<String> {
    let tree = Tree::parse(&kustomization.text);
    let lists = tree.documents().flat_map(|root| ["patches", "patchesStrategicMerge"].map(|key| root.get(key)));
    lists
        .flat_map(|list| list.items())
        .filter_map(|item| item.str().or(item.get("path").str()))
        .map(Into::into)
        .collect()
}
