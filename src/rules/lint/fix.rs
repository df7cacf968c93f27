//! Works out what files look like once their fixes are made.

use super::engine::{self, File, Outcome};
use super::settings::Settings;
use crate::manifest::edit::{self, Edit};
use crate::manifest::{Source, template};

/// One fix can make room for the next, as when a corrected key's value needs quotes. Real chains are short.
const MOST_ROUNDS: usize = 50;

/// Fixes `files` in memory until nothing is left to fix. Returns, for each that changed, what it was before.
pub fn run(files: &mut [File], settings: &Settings, with_unsafe: bool) -> Vec<Option<Source>> {
    let mut originals: Vec<Option<Source>> = files.iter().map(|_| None).collect();
    for _ in 0..MOST_ROUNDS {
        let outcomes = engine::run(files, settings);
        let mut changed = false;
        for ((file, outcome), original) in files.iter_mut().zip(&outcomes).zip(&mut originals) {
            if let Some(text) = fixed_text(file, outcome, with_unsafe) {
                let fixed = file.source.with_text(text);
                original.get_or_insert(std::mem::replace(&mut file.source, fixed));
                changed = true;
            }
        }
        if !changed {
            break;
        }
    }
    originals
}

fn fixed_text(file: &File, outcome: &Outcome, with_unsafe: bool) -> Option<String> {
    let fixes = outcome.findings.iter().filter_map(|(_, fix)| fix.as_ref());
    let groups: Vec<&[Edit]> = fixes.filter(|fix| fix.is_safe || with_unsafe).map(|fix| &fix.edits[..]).collect();
    if groups.is_empty() || file.is_background {
        return None;
    }
    let text = &file.source.text;
    let flaws = template::parse(text).flaws();
    // Fixes that are sound alone can clash, as when two keys are corrected to the same one.
    let attempts = std::iter::once(&groups[..]).chain(groups.chunks(1).take(MOST_ROUNDS));
    let mut texts = attempts.map(|groups| edit::apply(text, groups.iter().copied()));
    texts.find(|fixed| fixed != text && template::parse(fixed).flaws() <= flaws)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use crate::rules::lint::testing::{fixed, lint, mpi_job, workflow};

    #[test]
    fn safe_fixes_change_only_quotes() {
        let with = |fields| workflow(&format!("container:\n      image: a\n      {fields}"));
        let broken = with(
            "args: [8, yes, 0644] # keep\n      tty: 'true'\n      workingDir: {{workflow.name}}\n      stdn: true",
        );
        let mended = with(
            "args: [\"8\", \"yes\", \"0644\"] # keep\n      tty: true\n      workingDir: \"{{workflow.name}}\"\n      stdn: true",
        );
        assert_eq!(fixed(&broken, false), mended);
        assert_eq!(fixed(&broken, true), mended.replace("stdn", "stdin"));
    }

    #[test]
    fn a_value_that_an_alias_shares_is_left_alone() {
        let yaml = workflow("container: {image: a, args: [&n 8], ports: [{containerPort: *n}]}");
        assert_eq!(fixed(&yaml, true), yaml);
    }

    #[test]
    fn two_keys_are_never_corrected_to_the_same() {
        let yaml = workflow("container: {imge: a, imag: b}");
        assert_eq!(fixed(&yaml, true), yaml.replace("imge", "image"));
    }

    #[test]
    fn a_misplaced_field_moves_with_its_comments() {
        let broken =
            mpi_job("# a day\n  ttlSecondsAfterFinished: 86400 # enough\n  slotsPerWorker: 1\n  backoffLimit: 2", "");
        let mended = "runPolicy:\n    backoffLimit: 2\n    # a day\n    ttlSecondsAfterFinished: 86400 # enough\n  slotsPerWorker: 1";
        assert_eq!(fixed(&broken, false), broken);
        assert_eq!(fixed(&broken, true), mpi_job(mended, ""));
        assert_eq!(fixed(&broken.replace('\n', "\r\n"), true), mpi_job(mended, "").replace('\n', "\r\n"));
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(256))]

        #[test]
        fn fixing_settles_and_keeps_every_comment(lines in prop::sample::subsequence(vec![
            "cleanPodPolicy: running # 1",
            "# 2\n  backoffLimit: '3'",
            "schedulingPolicy:\n    # 3\n\n    queue: 7",
            "runPolicy: # 4\n      suspend: no",
            "slotPerWorker: \"2\"",
            "sshAuthMountPath: 1.0 # 5",
            "mpiImplementation: intel",
        ], 0..=7).prop_shuffle()) {
            let yaml = mpi_job(&lines.join("\n  "), "");
            let once = fixed(&yaml, true);
            prop_assert_eq!(&fixed(&once, true), &once);
            prop_assert_eq!(once.matches('#').count(), yaml.matches('#').count());
            prop_assert!(lint(&once).iter().all(|finding| finding.rule == "job-no-clean-policy"), "{once}");
        }
    }
}
