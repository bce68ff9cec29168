use std::{
    path::{Path, PathBuf},
    process::ExitCode,
    sync::{
        Mutex, PoisonError,
        atomic::{AtomicBool, Ordering},
    },
};

use clap::{Args, ValueEnum};
use skribe_build::Scope;
use skribe_config::{Config, Overrides};
use skribe_probe::{
    Project,
    mutation::{self, Outcome, Request},
};
use skribe_report::{BuildProgress, MutationProgress, MutationReport};

use super::build::locate;
use crate::{
    console::Console,
    error::Error,
    flags::{GlobalFlags, PatternFlags, ProbedFlags},
};

#[derive(Args)]
#[command(next_help_heading = "Mutation options")]
pub(crate) struct MutateCommand {
    /// The files and folders to mutate; by default the sources
    #[arg(value_name = "PATH", help_heading = None)]
    paths: Vec<PathBuf>,

    /// Also try the milder mutants of a line on which a severe one has survived
    #[arg(long)]
    comprehensive: bool,

    /// Mutate only the lines that have changed since this revision
    #[arg(long, value_name = "GIT_REF")]
    since: Option<String>,

    /// Exit with 1 if a smaller share of the mutants is killed
    #[arg(long, value_name = "PERCENT", value_parser = percent)]
    min_score: Option<f64>,

    /// Also write this report; may be given several times
    #[arg(long, value_name = "KIND")]
    report: Vec<Report>,

    /// Where the one report goes, relative to the root
    #[arg(long, value_name = "PATH", requires = "report")]
    report_file: Option<PathBuf>,

    #[command(flatten)]
    filter: PatternFlags,

    #[command(flatten)]
    pub(crate) probed: ProbedFlags,
}

#[derive(Clone, Copy, ValueEnum)]
enum Report {
    /// mutants.html, a page with the annotated source
    Html,
    /// mutants.json, in Stryker's format
    Json,
    /// mutants.sarif
    Sarif,
}

fn percent(text: &str) -> Result<f64, &'static str> {
    let number = text.trim_end_matches('%').parse().ok();
    number.filter(|number| (0.0..=100.0).contains(number)).ok_or("expected a number from 0 to 100")
}

impl MutateCommand {
    pub(crate) fn run(&self, global: &GlobalFlags, console: &Console) -> Result<ExitCode, Error> {
        if self.report_file.is_some() && self.report.len() > 1 {
            let reason = "one report would overwrite the other";
            return Err(Error::Refused { flag: "--report-file with several reports", reason });
        }
        let mut overrides = Overrides::default();
        self.filter.apply(&mut overrides);
        let (config, seed) = self.probed.load(global, overrides, console)?;
        let mut paths = self.paths.iter().map(|path| locate(&config, path)).collect::<Result<Vec<_>, _>>()?;
        paths.extend(paths.is_empty().then(|| config.paths.src.clone()));
        let request = Request { paths, since: self.since.clone(), comprehensive: self.comprehensive, seed };

        let Outcome { mutants, disturbed } = mutate(&config, &request, console)?;
        skribe_report::disturbed_tests(&disturbed, "They kill no mutant.")
            .inspect(|warning| console.warn(warning));
        let report = MutationReport { mutants: &mutants, seed };
        console.print(if global.json { report.json() } else { report.text(console.tables).to_string() });
        self.report.iter().try_for_each(|kind| self.write(*kind, &report, &config.root, console))?;
        match report.score().percent().zip(self.min_score) {
            Some((score, least)) if score < least => Err(Error::LowScore { score, least }),
            _ => Ok(ExitCode::SUCCESS),
        }
    }

    fn write(
        &self,
        kind: Report,
        report: &MutationReport<'_>,
        root: &Path,
        console: &Console,
    ) -> Result<(), Error> {
        let (default, write): (_, fn(&_, &Path) -> _) = match kind {
            Report::Html => ("mutants.html", MutationReport::write_html),
            Report::Json => ("mutants.json", MutationReport::write_json),
            Report::Sarif => ("mutants.sarif", MutationReport::write_sarif),
        };
        let path = self.report_file.as_deref().unwrap_or(default.as_ref());
        write(report, &root.join(path))?;
        console.note(format_args!("Wrote {}\n", path.display()));
        Ok(())
    }
}

fn mutate(config: &Config, request: &Request, console: &Console) -> Result<Outcome, Error> {
    let (building, has_started) = (BuildProgress::new(console.is_quiet()), AtomicBool::new(false));
    // Later builds are part of what the bar counts.
    let progress = |step| _ = (!has_started.load(Ordering::Relaxed)).then(|| building.observe(step));
    let trying = Mutex::new(MutationProgress::new(console.is_quiet()));
    let project = Project { config, scope: Scope::Tests(&config.filter), progress: &progress };
    let outcome = mutation::run(project, request, &|step| {
        has_started.store(true, Ordering::Relaxed);
        building.pause();
        let mut trying = trying.lock().unwrap_or_else(PoisonError::into_inner);
        trying.observe(step).inspect(|line| trying.suspend(|| console.note(format_args!("{line}\n"))));
    });
    Ok(outcome?)
}
