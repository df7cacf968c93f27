//! Keeps `docs/safety.md` true to the tests that it names.

use std::fs;
use std::path::Path;

fn tests_in(source: &str) -> impl Iterator<Item = String> {
    source.split("#[test]").skip(1).filter_map(|rest| Some(rest.split_once("fn ")?.1.split_once('(')?.0.to_owned()))
}

#[test]
fn every_test_that_the_safety_page_names_exists() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let files = ignore::WalkBuilder::new(root.join("src")).add(root.join("tests")).build().map(Result::unwrap);
    let sources = files.filter(|file| file.path().extension().is_some_and(|extension| extension == "rs"));
    let sources: Vec<String> = sources.map(|file| fs::read_to_string(file.path()).unwrap()).collect();
    let tests: Vec<String> = sources.iter().flat_map(|source| tests_in(source)).collect();

    let quoted = include_str!("../../../docs/safety.md").split('`').skip(1).step_by(2);
    let named: Vec<&str> = quoted.filter(|word| word.contains('_')).collect();
    let missing: Vec<_> = named.iter().filter(|name| !tests.iter().any(|test| test == **name)).collect();
    assert!(named.len() > 40 && missing.is_empty(), "there are no such tests: {missing:?}");
}
