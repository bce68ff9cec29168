//! A campaign under probes, for reports of its coverage.

use skribe_build::Scope;
use skribe_config::HarnessFile;
use skribe_probe::{
    Project,
    coverage::{Coverage, Instrumented, Tested},
};
use skribe_report::BuildProgress;
use skribe_runner::{CampaignEvent, Limits, Options, Plan, SuiteResult};

use super::FuzzCommand;
use crate::{console::Console, error::Error};

impl FuzzCommand {
    pub(super) fn cover(
        &self,
        plan: &Plan,
        options: Options,
        file: &HarnessFile,
        console: &Console,
    ) -> Result<(Vec<SuiteResult>, Coverage), Error> {
        let (config, building) = (plan.config(), BuildProgress::new(console.is_quiet()));
        let files: Vec<_> =
            plan.build().contracts().iter().map(|it| config.root.join(&it.id().source)).collect();
        let project =
            Project { config, scope: Scope::Paths(&files), progress: &|step| building.observe(step) };
        let search = |probed: &Plan| {
            building.pause();
            self.campaign(
                probed,
                Options { traces: Default::default(), ..options },
                &self.limits(file)?,
                console,
            )
        };
        let Tested { coverage, suites, disturbed } = Instrumented::new(project, self.coverage.selection()?)?
            .fuzz(plan, search, |plain| replay(plain, options))?;
        let consequence = "The campaign did not go on with them.";
        skribe_report::disturbed_tests(&disturbed, consequence).inspect(|warning| console.warn(warning));
        Ok((suites, coverage))
    }
}

/// Tries only the saved failures.
fn replay(plan: &Plan, options: Options) -> Result<Vec<SuiteResult>, Error> {
    let (mut suites, limits) = (Vec::new(), Limits { runs: Some(0), ..Limits::default() });
    plan.fuzz(Options { fail_fast: false, ..options }, &limits, |event| {
        if let CampaignEvent::SuiteFinished(suite) = event {
            suites.push(suite);
        }
    })?;
    Ok(suites)
}
