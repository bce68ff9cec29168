use std::process::ExitCode;

use clap::Args;
use skribe_config::Overrides;

use super::session::{Format, Session};
use crate::{
    console::Console,
    error::Error,
    flags::{GlobalFlags, ProjectFlags},
};

#[derive(Args)]
pub(crate) struct RunCommand {
    /// Run only the tests with exactly this name
    #[arg(long, value_name = "NAME")]
    id: Option<String>,

    /// The number of cases for each fuzz test
    #[arg(long, value_name = "N")]
    max_examples: Option<u32>,

    #[command(flatten)]
    pub(crate) project: ProjectFlags,
}

impl RunCommand {
    pub(crate) fn run(&self, global: &GlobalFlags, console: &Console) -> Result<ExitCode, Error> {
        let mut overrides = Overrides::default();
        overrides
            .set_some("match_test", self.id.as_deref().map(|name| format!(r"^{}\(", regex::escape(name))))
            .set_some("fuzz.runs", self.max_examples);
        let config = self.project.load(global, overrides, console)?;

        let session = Session::new(config, console);
        let started = session.start(if global.json { Format::Json } else { Format::Text })?;
        if let Some(name) = &self.id
            && started.planned.plan.suites.is_empty()
        {
            return Err(Error::NoSuchTest(name.clone()));
        }
        let results = session.run(&started)?;
        Ok(session.verdict(&results, global.json))
    }
}
