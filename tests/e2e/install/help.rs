//! `--help`.

use crate::support::run;

#[test]
fn every_subcommand_has_examples_with_flags_that_exist() {
    let listed = run(&["__complete", ""]).exits(0).stdout;
    let subcommands: Vec<&str> = listed.lines().filter_map(|line| Some(line.split_once('\t')?.0)).collect();
    assert!(subcommands.contains(&"inspect"), "{listed}");
    for subcommand in subcommands.into_iter().filter(|name| *name != "help") {
        let help = run(&[subcommand, "--help"]).exits(0).stdout;
        let (options, examples) = help.split_once("\nExamples:\n").unwrap_or_else(|| panic!("no examples in\n{help}"));
        let invocation = format!("kubectl jobdoctor {subcommand}");
        assert!(examples.contains(&invocation), "{help}");
        for (_, arguments) in examples.lines().filter_map(|line| line.split_once(&invocation)) {
            let words = arguments.split('|').next().unwrap().split([' ', '=']);
            for flag in words.filter(|word| word.starts_with("--")) {
                assert!(options.contains(flag), "{subcommand} has no {flag}");
            }
        }
    }
}
