//! Writes the measurements as Markdown.

use std::{cmp::Reverse, env::consts::ARCH, thread};

use anyhow::Result;
use sysinfo::{CpuRefreshKind, MemoryRefreshKind, RefreshKind, System};

use super::{
    catalog::Comparison,
    install::FOUNDRY_VERSION,
    measure::{Measurement, Sample},
    plan::Case,
    work,
};

/// How many slowest tests, and how many differences, a row lists.
const LISTED: usize = 5;

pub(super) struct Row<'a> {
    pub case: &'a Case<'a>,
    pub project: &'a str,
    pub outcome: Result<Measurement>,
}

impl Row<'_> {
    /// Why the row's figures cannot be trusted, or why it has none.
    pub(super) fn problems(&self) -> Vec<String> {
        match &self.outcome {
            Ok(measurement) => measurement.differences.iter().cloned().collect(),
            Err(error) => vec![format!("{error:#}").replace('\n', " ")],
        }
    }

    /// One line for whoever waits for the tables.
    pub(super) fn progress(&self) -> String {
        match &self.outcome {
            Ok(measurement) => figures(measurement, self.case.scenario.compare).map_or_else(
                || "no tests match".to_owned(),
                |figures| format!("tests: {}", figures.join(" | ")),
            ),
            Err(error) => format!("{error:#}"),
        }
    }

    fn project_and_note(&self) -> String {
        match &self.case.tuning.note {
            Some(note) => format!("{} ({note})", self.project),
            None => self.project.to_owned(),
        }
    }
}

pub(super) fn markdown(rows: &[Row<'_>], skribe_version: &str, rounds: u16) -> String {
    let mut parts = vec![format!(
        "{skribe_version} and Forge {FOUNDRY_VERSION} on {}.\n\
         Whole processes with warm builds; rounds: {rounds}. Times and peak memory are medians.\n\
         Equal work is the same tests, verdicts, runs and calls. Case weight is skribe's over Forge's: the gas of\n\
         a fuzz case, or the invariant calls that did not revert, as a geometric mean over tests.",
        hardware()
    )];
    parts.extend(Comparison::ALL.into_iter().filter_map(|compare| comparison(rows, compare)));
    parts.extend(slowest_tests(rows));
    parts.extend(rows.iter().filter_map(problems));
    parts.join("\n\n")
}

fn hardware() -> String {
    let wanted = RefreshKind::nothing()
        .with_cpu(CpuRefreshKind::nothing())
        .with_memory(MemoryRefreshKind::everything());
    let system = System::new_with_specifics(wanted);
    format!(
        "{} ({ARCH}), {} cores, {} GiB, {}",
        system.cpus().first().map_or("an unknown processor", |cpu| cpu.brand().trim()),
        thread::available_parallelism().map_or(1, usize::from),
        system.total_memory() >> 30,
        System::long_os_version().unwrap_or_default(),
    )
}

fn comparison(rows: &[Row<'_>], compare: Comparison) -> Option<String> {
    let [first, second] = compare.sides().map(|side| side.label);
    let ratio = if compare == Comparison::Runs { "Memory growth" } else { "Speed-up" };
    let memory = |label| format!("Memory, {label}");
    let header =
        ["Scenario", "Project", "Tests", first, second, ratio, &memory(first), &memory(second), "Work"];
    let lines = rows.iter().filter(|row| row.case.scenario.compare == compare).filter_map(|row| {
        let figures = figures(row.outcome.as_ref().ok()?, compare)?;
        Some([row.case.to_string(), row.project_and_note()].into_iter().chain(figures).collect())
    });
    table(&header, lines)
}

/// `None` if there were no tests to run.
fn figures(
    Measurement { sides: [first, second], differences }: &Measurement,
    compare: Comparison,
) -> Option<[String; 7]> {
    let tests = first.results.len().max(second.results.len());
    let ratio = match compare {
        Comparison::Runs => second.peak_mebibytes / first.peak_mebibytes,
        _ => first.seconds / second.seconds,
    };
    let work = match (compare, work::case_weight([&first.results, &second.results])) {
        _ if !differences.is_empty() => "**unequal**".to_owned(),
        (Comparison::Runs, _) => "same verdicts".to_owned(),
        (Comparison::Tools, Some(weight)) => format!("equal, case weight {weight:.2}"),
        _ => "equal".to_owned(),
    };
    let memory = |side: &Sample| format!("{:.0} MiB", side.peak_mebibytes);
    let [first_time, second_time] = [first, second].map(|side| time(side.seconds));
    (tests > 0).then(|| {
        [
            tests.to_string(),
            first_time,
            second_time,
            format!("{ratio:.2}x"),
            memory(first),
            memory(second),
            work,
        ]
    })
}

/// The tests that are slowest in either tool, from the rows whose output has durations.
fn slowest_tests(rows: &[Row<'_>]) -> Option<String> {
    let mut lines = Vec::new();
    for row in rows {
        let Ok(Measurement { sides, .. }) = &row.outcome else { continue };
        for (side, sample) in row.case.scenario.compare.sides().iter().zip(sides) {
            let mut tests: Vec<_> =
                sample.results.iter().filter_map(|(id, test)| Some((Reverse(test.duration?), id))).collect();
            tests.sort();
            for (_, id) in tests.into_iter().take(LISTED) {
                let [first, second] = sides.each_ref().map(|side| {
                    let duration = side.results.get(id).and_then(|test| test.duration);
                    duration.map(|duration| time(duration.as_secs_f64())).unwrap_or_default()
                });
                let name = format!("`{}`", short_name(id));
                lines.push(vec![row.project_and_note(), side.label.to_owned(), name, first, second]);
            }
        }
    }
    table(&["Project", "Slowest in", "Test", "Forge", "skribe"], lines)
}

/// `Contract::test` from `path:Contract::test(parameters)`.
fn short_name(id: &str) -> &str {
    let name = id.split_once(':').map_or(id, |(_, name)| name);
    name.split_once('(').map_or(name, |(name, _)| name)
}

fn problems(row: &Row<'_>) -> Option<String> {
    let problems = row.problems();
    let [first, second] = row.case.scenario.compare.sides().map(|side| side.label);
    let what = match row.outcome {
        Ok(_) => format!("{} of the tests differ, {first} against {second}", problems.len()),
        Err(_) => "not measured".to_owned(),
    };
    let items: String = problems.iter().take(LISTED).map(|problem| format!("\n- {problem}")).collect();
    (!problems.is_empty()).then(|| format!("**{}, on {}: {what}.**\n{items}", row.case, row.project))
}

fn time(seconds: f64) -> String {
    if seconds < 1.0 { format!("{:.0} ms", seconds * 1000.0) } else { format!("{seconds:.2} s") }
}

/// `None` if it would have no rows.
fn table(header: &[&str], rows: impl IntoIterator<Item = Vec<String>>) -> Option<String> {
    let line = |cells: Vec<String>| {
        cells.iter().map(|cell| format!(" {} |", cell.replace('|', r"\|"))).collect::<String>()
    };
    let body: String = rows.into_iter().map(|cells| format!("\n|{}", line(cells))).collect();
    (!body.is_empty()).then(|| format!("| {} |\n|{}{body}", header.join(" | "), "---|".repeat(header.len())))
}

#[cfg(test)]
mod tests {
    use super::{super::results::from_text, *};

    #[test]
    fn a_row_says_when_the_work_was_unequal() {
        let sample = |seconds, peak_mebibytes| Sample {
            seconds,
            peak_mebibytes,
            results: from_text("[PASS] a() (gas: 1)".as_bytes()).unwrap(),
        };
        let mut measurement =
            Measurement { sides: [sample(2.0, 90.0), sample(0.5, 30.0)], differences: [].into() };
        let expected = ["1", "2.00 s", "500 ms", "4.00x", "90 MiB", "30 MiB", "equal"];
        assert_eq!(figures(&measurement, Comparison::Tools).unwrap(), expected);
        measurement.differences.insert("a difference".into());
        assert_eq!(figures(&measurement, Comparison::Tools).unwrap()[6], "**unequal**");
    }

    #[test]
    fn a_bar_in_a_cell_stays_text() {
        assert_eq!(
            table(&["A", "B"], [vec!["x|y".into(), "z".into()]]).unwrap(),
            "| A | B |\n|---|---|\n| x\\|y | z |"
        );
    }
}
