//! Holds the source to the shape that docs/architecture.md describes.

use std::path::{Path, PathBuf};

use regex::Regex;

/// The modules in the first column of that page's table. Each may import only those above it.
fn layers() -> Vec<&'static str> {
    let rows =
        include_str!("../docs/architecture.md").split("## Modules").nth(1).unwrap().split("\n## ").next().unwrap();
    rows.lines().filter_map(|row| row.strip_prefix("| `")?.split('`').next()).collect()
}

/// Each file with its path below `src`.
fn sources() -> Vec<(PathBuf, String)> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let files = ignore::Walk::new(&root).map(|entry| entry.unwrap().into_path());
    let files = files.filter(|path| path.extension().is_some_and(|extension| extension == "rs"));
    files.map(|path| (path.strip_prefix(&root).unwrap().to_owned(), std::fs::read_to_string(path).unwrap())).collect()
}

#[test]
fn each_module_imports_only_those_above_it() {
    let layers = layers();
    let place = |module: &str| layers.iter().position(|layer| *layer == module);
    // A group in braces would hide its modules, so it matches no layer.
    let import = Regex::new(r"crate::(\w+|\{)").unwrap();
    let mut imports = 0;
    for (path, text) in sources() {
        let module = Path::new(path.iter().next().unwrap()).file_stem().unwrap().to_str().unwrap();
        if ["main", "bin", "generated", "layering", "testing"].contains(&module) {
            continue;
        }
        let own = place(module).unwrap_or_else(|| panic!("docs/architecture.md does not list `{module}`"));
        let to_the_root = "super::".repeat(path.iter().count() - usize::from(path.ends_with("mod.rs")));
        assert!(!text.contains(&format!("\nuse {to_the_root}")), "{} climbs to the root", path.display());
        for used in import.captures_iter(&text).map(|found| found[1].to_owned()).filter(|used| used != "testing") {
            assert!(place(&used).is_some_and(|used| used <= own), "{} imports `{used}`", path.display());
            imports += 1;
        }
    }
    assert!(imports > 100, "only {imports} imports were found");
}

/// With one, a new kind would be passed over without a word from the compiler.
#[test]
fn no_match_on_a_kind_has_a_wildcard_arm() {
    let (on_kind, wildcard) = (Regex::new(r"^\(?Kind::\w+.*=>").unwrap(), Regex::new(r"^_ (if .*)?=>").unwrap());
    let mut matches = 0;
    for (path, text) in sources() {
        // The indentation of the arms of the match on a kind that is open.
        let mut open = None;
        for line in text.lines().filter(|line| !line.is_empty()) {
            let (code, indent) = (line.trim_start(), line.len() - line.trim_start().len());
            open.take_if(|arms| indent < *arms);
            if open.is_none() && on_kind.is_match(code) {
                (open, matches) = (Some(indent), matches + 1);
            }
            assert!(open != Some(indent) || !wildcard.is_match(code), "{}: {code}", path.display());
        }
    }
    assert!(matches > 0);
}
