//! `--fix` and `--diff`.

use std::fs;
use std::os::unix::fs::{MetadataExt, PermissionsExt, symlink};

use super::scratch::{Repository, TEMPLATE};
use crate::support;

fn with_argument(argument: &str) -> String {
    format!("# Grüße\n{TEMPLATE}        args: [ {argument} ]   # threads\n")
}

#[test]
fn a_fix_keeps_the_encoding_the_mode_and_a_link_and_a_second_run_writes_nothing() {
    let saved = |text: String| -> Vec<u8> {
        format!("\u{feff}{}", text.replace('\n', "\r\n")).encode_utf16().flat_map(u16::to_le_bytes).collect()
    };
    let repository = Repository::with(&[]);
    let (file, link) = (repository.path("real/a.yaml"), repository.path("link.yaml"));
    repository.write("real/a.yaml", saved(with_argument("8")));
    fs::set_permissions(&file, fs::Permissions::from_mode(0o640)).unwrap();
    symlink(&file, &link).unwrap();

    assert!(repository.lint(&["link.yaml"]).exits(1).stdout.contains("--fix corrects 1 of them"));
    assert!(repository.lint(&["link.yaml", "--fix"]).exits(0).stderr.contains("Fixed link.yaml"));
    assert_eq!(fs::read(&file).unwrap(), saved(with_argument("\"8\"")));
    let fixed = fs::metadata(&file).unwrap();
    assert!(link.is_symlink() && fixed.mode() & 0o777 == 0o640);

    assert_eq!(repository.lint(&["link.yaml", "--fix"]).exits(0).stderr, "");
    assert_eq!(fs::metadata(&file).unwrap().ino(), fixed.ino());
    assert_eq!(fs::read_dir(repository.path("real")).unwrap().count(), 1);
}

#[test]
fn a_diff_shows_the_fix_and_changes_nothing() {
    let repository = Repository::with(&[("a.yaml", &with_argument("yes"))]);
    let run = repository.lint(&["a.yaml", "--diff", "--fix"]).exits(1);
    assert!(run.stdout.starts_with("--- a.yaml\n+++ a.yaml\n@@ "), "{run}");
    assert!(
        run.stdout.ends_with("-        args: [ yes ]   # threads\n+        args: [ \"yes\" ]   # threads\n"),
        "{run}"
    );
    assert_eq!(repository.read("a.yaml"), with_argument("yes"));
}

#[test]
fn waking_a_setting_needs_unsafe_fixes() {
    let misspelt = format!("{TEMPLATE}  ttlStrateg: {{secondsAfterCompletion: 1}}\n");
    let repository = Repository::with(&[("a.yaml", &misspelt)]);
    repository.lint(&["a.yaml", "--unsafe-fixes"]).exits(2);
    repository.lint(&["a.yaml", "--fix"]).exits(1);
    assert_eq!(repository.read("a.yaml"), misspelt);
    repository.lint(&["a.yaml", "--fix", "--unsafe-fixes"]).exits(0);
    assert_eq!(repository.read("a.yaml"), misspelt.replace("ttlStrateg", "ttlStrategy"));
}

#[test]
fn what_is_ignored_read_only_or_piped_in_is_not_fixed() {
    let ignored = with_argument("8").replace("threads", "jobdoctor: ignore argo-unknown-field");
    let repository = Repository::with(&[("ignored.yaml", &ignored), ("locked.yaml", &with_argument("8"))]);
    fs::set_permissions(repository.path("locked.yaml"), fs::Permissions::from_mode(0o444)).unwrap();
    let run = repository.lint(&[".", "--fix", "-o", "json"]).exits(2);
    assert!(run.stderr.contains("locked.yaml: not fixed"), "{run}");
    assert_eq!(run.rules(), ["argo-unknown-field"]);
    assert_eq!((repository.read("ignored.yaml"), repository.read("locked.yaml")), (ignored, with_argument("8")));
    support::run_with_stdin(&["lint", "-", "--fix"], with_argument("8")).exits(2);
}

#[test]
fn a_link_in_a_folder_leads_no_fix_out_of_it() {
    let repository = Repository::with(&[("out/a.yaml", &with_argument("8")), ("in/b.txt", &with_argument("8"))]);
    symlink("../out/a.yaml", repository.path("in/a.yaml")).unwrap();
    symlink("b.txt", repository.path("in/b.yaml")).unwrap();
    let run = repository.lint(&["in", "--fix", "-o", "json"]).exits(2);
    assert!(run.stderr.contains("in/a.yaml: not fixed: it is a link that leads out"), "{run}");
    assert_eq!(run.rules(), ["argo-unknown-field"]);
    assert_eq!(repository.read("out/a.yaml"), with_argument("8"));
    assert_eq!(repository.read("in/b.txt"), with_argument("\"8\""));

    repository.lint(&["in", "out", "--fix"]).exits(0);
    assert_eq!(repository.read("out/a.yaml"), with_argument("\"8\""));
}

#[test]
fn a_file_with_hard_links_is_not_fixed() {
    let repository = Repository::with(&[("a.yaml", &with_argument("8"))]);
    fs::hard_link(repository.path("a.yaml"), repository.path("b.yaml")).unwrap();
    let run = repository.lint(&["a.yaml", "--fix"]).exits(2);
    assert!(run.stderr.contains("a.yaml: not fixed: it has other hard links"), "{run}");
    assert_eq!(repository.read("a.yaml"), with_argument("8"));
}

#[test]
fn a_near_miss_in_the_type_is_an_unsafe_fix() {
    let slips = [("argoproj.io", "argoproj.oi"), ("WorkflowTemplate", "WorkflwTemplates"), ("kind", "Kind")];
    for (right, wrong) in slips {
        let repository = Repository::with(&[("a.yaml", &TEMPLATE.replace(right, wrong))]);
        assert!(repository.lint(&["a.yaml", "--fix"]).exits(1).stdout.contains("did you mean"));
        repository.lint(&["a.yaml", "--fix", "--unsafe-fixes"]).exits(0);
        assert_eq!(repository.read("a.yaml"), TEMPLATE);
    }
}
