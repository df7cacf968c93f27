//! `lint`.

use anyhow::Result;

use super::Exit;
use crate::cli::GlobalArgs;
use crate::cli::lint::LintArgs;
use crate::manifest;
use crate::model::text::count;
use crate::report::{self, Report};
use crate::rules::lint::engine;
use crate::rules::lint::settings::Settings;

pub fn run(args: &LintArgs, global: &GlobalArgs) -> Result<Exit> {
    let (mut sources, mut complete) = (Vec::new(), true);
    for source in manifest::sources(&args.paths) {
        match source {
            Ok(source) => sources.push(source),
            Err(error) => {
                report::complain(&error.to_string());
                complete = false;
            }
        }
    }
    let files = engine::run(&sources, &Settings { filter: args.rules.filter(), ..Settings::default() });
    let objects = files.iter().map(|file| file.objects).sum();
    let findings = files.into_iter().flat_map(|file| file.findings).map(|(finding, _)| finding).collect();
    let looked_at = format!("{} in {}", count(objects, "object"), count(sources.len(), "file"));
    let report = Report::new(findings, objects, complete, looked_at);
    report.print(global.output)?;
    Ok(if complete { Exit::for_findings(&report, args.rules.fail_on()) } else { Exit::Incomplete })
}
