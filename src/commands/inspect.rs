//! `inspect`.

use anyhow::Result;

use super::{Exit, examination, input};
use crate::cli::GlobalArgs;
use crate::cli::jobs::InspectArgs;
use crate::examine::examine;
use crate::report::{Format, drawing};
use crate::rules::inspect::Consent;
use crate::snapshot::search::Depth;
use crate::summary::Overview;

pub async fn run(InspectArgs { jobs: args }: &InspectArgs, global: &GlobalArgs) -> Result<Exit> {
    let input = input::read(&args.jobs, &args.files, &global.cluster, Depth::Explain).await?;
    let mut options =
        examination::options(&args.clock, &args.rules, global, Consent::default(), input.reading.snapshot.taken_at);
    options.suggest.file_flags = input::file_flags(&args.jobs, &args.files);
    let examined = examine(&input.reading, &input.selection, &options);
    let exit = examination::complain_of(&examined.failures);
    let mut report = examination::report(&input, &examined);
    report.overview = Some(Overview::of(&examined.world, &report.findings, options.now));
    report.suggest = options.suggest;
    if input.selection.is_by_name() {
        report.drawings = drawing::draw(&examined.world, &report.findings, options.now, global.output == Format::Wide);
    }
    report.print(global.output)?;
    Ok(exit.max(Exit::for_findings(&report, args.rules.fail_on())))
}
