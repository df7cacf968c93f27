//! The files that `lint` was given, and those that the config always loads.

use std::collections::HashSet;
use std::path::PathBuf;

use super::Input;
use crate::config::Config;
use crate::manifest::kustomize::Patches;
use crate::manifest::{Error, input, limits, template};
use crate::rules::lint::engine::{File, map_each};
use crate::rules::lint::settings::Settings;
use crate::rules::lint::yaml_syntax;

pub fn read(paths: &[PathBuf], config: &Config, settings: &Settings) -> Input {
    let mut read = Input::default();
    let mut find = |paths| -> Vec<PathBuf> {
        let found = input::find(paths).into_iter();
        found.filter_map(|path| path.map_err(|error| read.problems.push(error.to_string())).ok()).collect()
    };
    let (named, mut background) = (find(paths), find(&config.always_load));
    if !background.is_empty() {
        let named: HashSet<PathBuf> = named.iter().filter_map(|path| path.canonicalize().ok()).collect();
        background.retain(|path| !path.canonicalize().is_ok_and(|path| named.contains(&path)));
    }
    let patches = Patches::around(named.iter().chain(&background).map(PathBuf::as_path));
    let wanted: Vec<(&PathBuf, bool)> =
        named.iter().map(|path| (path, false)).chain(background.iter().map(|path| (path, true))).collect();
    let load = |&(path, is_background): &(&PathBuf, bool)| -> Result<Option<File>, Error> {
        if config.excludes(path) {
            return Ok(None);
        }
        let source = Some(input::read(path, limits::MANIFEST_BYTES)?).filter(|it| !template::is_in_helm_chart(it));
        Ok(source.map(|source| File { source, is_patch: patches.contains(path), is_background }))
    };
    for (loaded, &(_, is_background)) in map_each(&wanted, load).into_iter().zip(&wanted) {
        match loaded {
            Ok(Some(file)) => read.files.push(file),
            Ok(None) => read.passed_over += usize::from(!is_background),
            Err(error) if error.location.is_none() || is_background => read.problems.push(error.to_string()),
            Err(error) if settings.filter.allows(yaml_syntax::RULE.id) => {
                read.findings.push(yaml_syntax::undecodable(error))
            }
            Err(_) => read.passed_over += 1,
        }
    }
    read
}
