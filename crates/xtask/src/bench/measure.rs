//! Times the two sides of a case as whole processes, in turn.

use std::{
    collections::BTreeSet,
    fs::{self, File},
    io::BufReader,
    path::Path,
    process::Command,
    time::Instant,
};

use anyhow::{Context, Result, bail};
use wait4::Wait4;

use super::{
    anvil::Anvil,
    catalog::{Comparison, Interface, Side},
    plan::Case,
    results::{self, Results, Verdict},
    tool::{Executables, Project},
    work,
};

/// What a run would leave in the project, or replay the next time. Each run gets fresh ones.
const SCRATCH_SETTINGS: [&str; 4] = [
    "FOUNDRY_FUZZ_FAILURE_PERSIST_DIR",
    "FOUNDRY_INVARIANT_FAILURE_PERSIST_DIR",
    "FOUNDRY_TEST_FAILURES_FILE",
    "FOUNDRY_SNAPSHOTS",
];

/// One run, or the summary of several.
#[derive(Default)]
pub(super) struct Sample {
    pub seconds: f64,
    pub peak_mebibytes: f64,
    pub results: Results,
}

impl Sample {
    /// The median figures and the last results.
    fn summary(mut samples: Vec<Self>) -> Self {
        Self {
            seconds: median(samples.iter().map(|sample| sample.seconds).collect()),
            peak_mebibytes: median(samples.iter().map(|sample| sample.peak_mebibytes).collect()),
            results: samples.pop().unwrap_or_default().results,
        }
    }
}

pub(super) struct Measurement {
    pub sides: [Sample; 2],
    /// How the sides' work differed, in any round.
    pub differences: BTreeSet<String>,
}

pub(super) struct Stopwatch<'a> {
    pub executables: &'a Executables,
    pub project: &'a Project,
    pub case: &'a Case<'a>,
    pub anvil: Option<Anvil>,
}

impl Stopwatch<'_> {
    pub(super) fn measure(&self, rounds: u16) -> Result<Measurement> {
        let compare = self.case.scenario.compare;
        let run = |side: Side| self.run(&side).context(side.label);
        let round = || {
            let [first, second] = compare.sides();
            anyhow::Ok([run(first)?, run(second)?])
        };
        if self.anvil.is_some() {
            // Fills each tool's cache of the node's state.
            round()?;
        }
        let (mut firsts, mut seconds, mut differences) = (Vec::new(), Vec::new(), BTreeSet::new());
        for _ in 0..rounds {
            let [first, second] = round()?;
            differences
                .extend(work::differences([&first.results, &second.results], compare != Comparison::Runs));
            firsts.push(first);
            seconds.push(second);
        }
        Ok(Measurement { sides: [firsts, seconds].map(Sample::summary), differences })
    }

    fn run(&self, side: &Side) -> Result<Sample> {
        let scratch = tempfile::tempdir()?;
        let [stdout, stderr] = ["stdout", "stderr"].map(|name| scratch.path().join(name));
        let mut command = self.command(side, scratch.path());
        command.stdout(File::create(&stdout)?).stderr(File::create(&stderr)?);

        let start = Instant::now();
        let exit = command.spawn()?.wait4()?;
        let seconds = start.elapsed().as_secs_f64();

        let output = BufReader::new(File::open(stdout)?);
        let results = match self.case.scenario.interface {
            Interface::Json => results::from_json(output),
            _ => results::from_text(output),
        };
        let tests_failed = results.iter().flatten().any(|(_, test)| test.verdict == Verdict::Failure);
        if !(exit.status.success() || tests_failed && exit.status.code() == Some(1)) {
            bail!("{}: {}", exit.status, fs::read_to_string(stderr)?.trim());
        }
        Ok(Sample {
            seconds,
            peak_mebibytes: exit.rusage.maxrss as f64 / f64::from(1 << 20),
            results: results?,
        })
    }

    fn command(&self, side: &Side, scratch: &Path) -> Command {
        let Case { scenario, tuning, threads, .. } = self.case;
        let mut command = self.executables.command(side.tool, self.project);
        match scenario.interface {
            Interface::Text | Interface::Fork => command.arg("test"),
            Interface::Json => command.args(["test", "--json"]),
            Interface::Snapshot => command.args(["snapshot", "--snap"]).arg(scratch.join("gas-snapshot")),
        };
        command
            .args(["--fuzz-seed", "1"])
            .args(threads.map(|count| format!("--threads={count}")))
            .args(self.anvil.iter().flat_map(Anvil::fork_flags))
            .args(side.flags)
            .args(&scenario.flags)
            .args(&tuning.flags)
            .envs(&tuning.env)
            .envs(SCRATCH_SETTINGS.map(|name| (name, scratch.join(name))));
        command
    }
}

fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[(values.len() - 1) / 2].midpoint(values[values.len() / 2])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_median_of_an_even_count_lies_between_the_middle_two() {
        assert_eq!(median(vec![9.0, 1.0, 2.0]), 2.0);
        assert_eq!(median(vec![9.0, 1.0, 2.0, 3.0]), 2.5);
    }
}
