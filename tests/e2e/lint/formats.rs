//! What each output format says of a finding.

use serde_json::json;

use super::scratch::{CALLER, Repository, TEMPLATE, TRAIN_JOB};

#[test]
fn braces_in_a_sarif_message_are_no_placeholders() {
    let repository = Repository::with(&[("job.yaml", &TRAIN_JOB.replace("runtimeRef", "'{0}': 1\n  runtimeRef"))]);
    let log = repository.lint(&[".", "-o", "sarif"]).json();
    assert!(log["runs"][0]["results"][0]["message"]["text"].as_str().unwrap().contains("`{{0}}`"), "{log}");
}

#[test]
fn a_table_shows_the_line() {
    let run = Repository::with(&[("job.yaml", &TRAIN_JOB.replace("é𝄞", "no"))]).lint(&["job.yaml"]).exits(1);
    insta::assert_snapshot!(run.stdout, @r"
    error[job-unknown-field]: `value` must be a string, not the boolean no
      --> job.yaml:8:17
      |
    8 |       - {value: no, name: OMPI_MCA_plm_rsh_args}
      |                 ^^
      help: put it in quotes

    error[reserved-env]: OMPI_MCA_plm_rsh_args is set by the MPI runtime
      --> job.yaml:8:27
      |
    8 |       - {value: no, name: OMPI_MCA_plm_rsh_args}
      |                           ^^^^^^^^^^^^^^^^^^^^^
      the launcher would not find its workers
      help: remove it; Trainer 2.3 and later reject such a job

    Checked 1 object in 1 file: 2 errors.
    --fix corrects 1 of them.
    ");
}

#[test]
fn each_format_is_pinned() {
    let repository = Repository::with(&[
        (
            "caller.yaml",
            &CALLER.replace("name: caller", "name: Caller").replace("entrypoint: main", "entrypoint: mian"),
        ),
        ("jinja.yaml", &TEMPLATE.replace("alpine", "{{ image }}")),
        ("library.yaml", &TEMPLATE.replace("image: alpine", "image: alpine\n        args: [8]")),
    ]);
    for format in ["table", "wide", "json", "yaml", "github"] {
        insta::assert_snapshot!(format, repository.lint(&[".", "-o", format]).exits(1).stdout);
    }
    insta::assert_snapshot!("diff", repository.lint(&[".", "--diff"]).exits(1).stdout);

    // The version and the rules' pages change for reasons of their own.
    let mut sarif = repository.lint(&[".", "-o", "sarif"]).exits(1).json();
    let driver = &mut sarif["runs"][0]["tool"]["driver"];
    assert_eq!(std::mem::replace(&mut driver["version"], json!("VERSION")), env!("CARGO_PKG_VERSION"));
    for rule in driver["rules"].as_array_mut().unwrap() {
        rule["help"].as_object_mut().unwrap().values_mut().for_each(|page| *page = json!("PAGE"));
    }
    insta::assert_snapshot!("sarif", format!("{sarif:#}"));
}

#[test]
fn text_from_a_file_makes_no_link_in_sarif() {
    let repository = Repository::with(&[("a.yaml", &CALLER.replace("entrypoint: main", r"entrypoint: '\[a\](b)'"))]);
    let sarif = repository.lint(&["a.yaml", "-o", "sarif"]).exits(1).json();
    let text = sarif["runs"][0]["results"][0]["message"]["text"].as_str().unwrap();
    assert!(text.contains(r"`\\\[a\\\](b)`"), "{text}");
}

#[test]
fn sarif_and_github_name_files_from_the_top_of_the_repository() {
    let repository = Repository::with(&[("my jobs/a,b:50%.yaml", TRAIN_JOB)]);
    let lint = |format| repository.lint_from(&repository.path("my jobs"), &[".", "-o", format]).exits(1);

    let sarif = lint("sarif").json();
    let run = &sarif["runs"][0];
    assert_eq!(
        (&sarif["version"], &run["tool"]["driver"]["rules"][0]["id"]),
        (&json!("2.1.0"), &json!("reserved-env"))
    );
    assert_eq!((&run["results"][0]["ruleId"], &run["results"][0]["level"]), (&json!("reserved-env"), &json!("error")));
    let expected = json!({
        "artifactLocation": {"uri": "my%20jobs/a%2Cb%3A50%25.yaml"},
        "region": {"startLine": 8, "startColumn": 27, "endColumn": 48},
    });
    assert_eq!(run["results"][0]["locations"][0]["physicalLocation"], expected);

    let github = lint("github").stdout;
    let start =
        "::error file=my jobs/a%2Cb%3A50%25.yaml,line=8,col=27,title=reserved-env::OMPI_MCA_plm_rsh_args is set";
    assert!(github.starts_with(start) && github.lines().count() == 1, "{github}");
}

#[test]
fn text_from_a_file_stays_text() {
    let keys = "  \"a\\e[2J\\n::error::x\\u202e\": 1\n  serviceAccountName: 7 # \u{202e}\u{85}\n";
    let repository = Repository::with(&[("a\u{1b}.yaml", &format!("{TEMPLATE}{keys}"))]);
    let formats = ["table", "wide", "json", "yaml", "sarif", "github"].map(|format| vec!["-o", format]);
    for args in formats.into_iter().chain([vec!["--diff"]]) {
        let run = repository.lint(&[&["."], &args[..]].concat()).exits(1);
        assert!(run.stdout.contains("serviceAccountName"), "{run}");
        assert!(
            !run.stdout.contains(['\u{1b}', '\u{202e}', '\u{85}']) && !run.stdout.contains("\n::error::x"),
            "{run}"
        );
    }
}
