//! `inspect`.

use anyhow::Result;

use super::Exit;
use super::examination::{Examination, examine};
use crate::cli::GlobalArgs;
use crate::cli::jobs::InspectArgs;
use crate::cluster::Depth;
use crate::model::overview::Overview;
use crate::report::Format;
use crate::report::drawing;
use crate::rules::inspect::Consent;

pub async fn run(args: &InspectArgs, global: &GlobalArgs) -> Result<Exit> {
    let examination = examine(&args.jobs, global, Consent::default(), Depth::Explain).await?;
    let Examination { snapshot, selection, terms, .. } = &examination;
    let mut report = examination.report();
    report.overview = Some(Overview::of(snapshot, selection, &report.findings, terms.now));
    report.suggest = terms.suggest.clone();
    if selection.is_by_name() {
        report.drawings =
            drawing::draw(snapshot, selection, &report.findings, terms.now, global.output == Format::Wide);
    }
    report.print(global.output)?;
    Ok(examination.exit().max(Exit::for_findings(&report, args.jobs.rules.fail_on())))
}
