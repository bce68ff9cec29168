//! `cargo xtask bench`: installs what the chosen scenarios need, warms the builds, measures and reports.

mod anvil;
mod catalog;
mod install;
mod measure;
mod plan;
mod report;
mod results;
mod tool;
mod work;

use std::{
    collections::{BTreeMap, BTreeSet},
    path::{self, Path, PathBuf},
    process::Command,
};

use anyhow::{Context, Result, ensure};

use self::{
    anvil::Anvil,
    catalog::{Catalog, Interface},
    install::Store,
    measure::Stopwatch,
    plan::Case,
    report::Row,
    tool::{Executables, Project, Tool},
};
use crate::process::output_of;

const WORKSPACE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../..");

#[derive(clap::Args)]
pub(crate) struct Options {
    /// The scenarios to run, as --list names them [default: all]
    #[arg(value_name = "SCENARIO")]
    scenarios: Vec<String>,
    /// Name the scenarios instead of running them
    #[arg(long)]
    list: bool,
    /// Install and build, but measure nothing
    #[arg(long)]
    prepare: bool,
    /// How many times each side runs
    #[arg(long, default_value_t = 3, value_parser = clap::value_parser!(u16).range(1..))]
    rounds: u16,
    /// Only this project: a name from --list, or the path of a Foundry project whose solc is installed
    #[arg(long, value_name = "NAME|PATH")]
    project: Option<String>,
    /// The skribe to measure [default: a release build of this workspace]
    #[arg(long, value_name = "PATH")]
    skribe: Option<PathBuf>,
    /// Where tools, projects and their builds are kept [default: target/bench]
    #[arg(long, value_name = "PATH", env = "SKRIBE_BENCH_DIR")]
    dir: Option<PathBuf>,
    /// Further flags for every run of either tool
    #[arg(last = true)]
    flags: Vec<String>,
}

pub(crate) fn run(options: &Options) -> Result<()> {
    let catalog = Catalog::load()?;
    let cases = plan::cases(&catalog, options)?;
    if options.list {
        cases.iter().for_each(|case| println!("{:18} {:10} {case}", case.scenario.name, case.project));
        return Ok(());
    }

    let workspace = Path::new(WORKSPACE);
    let store = Store::open(options.dir.as_ref().unwrap_or(&workspace.join("target/bench")))?;
    let skribe = match &options.skribe {
        Some(path) => path::absolute(path)?,
        None => tool::build_skribe(workspace)?,
    };
    let skribe_version = output_of(Command::new(&skribe).arg("--version"))?;
    let executables = Executables { forge: store.foundry_tool("forge")?, skribe };
    let anvil = store.foundry_tool("anvil")?;
    let projects = prepare(&cases, &catalog, &store, &executables)?;
    if options.prepare {
        return Ok(());
    }

    let mut rows = Vec::new();
    for (index, case) in cases.iter().enumerate() {
        let project = &projects[case.project];
        eprintln!("[{}/{}] {case}, on {}", index + 1, cases.len(), project.name);
        let anvil = (case.scenario.interface == Interface::Fork).then(|| Anvil::start(&anvil)).transpose();
        let outcome = anvil.and_then(|anvil| {
            Stopwatch { executables: &executables, project, case, anvil }.measure(options.rounds)
        });
        let row = Row { case, project: &project.name, outcome };
        eprintln!("  {}", row.progress());
        rows.push(row);
    }
    println!("{}", report::markdown(&rows, &skribe_version, options.rounds));
    ensure!(rows.iter().all(|row| row.problems().is_empty()), "some scenarios failed or did unequal work");
    Ok(())
}

/// Installs the projects of `cases`, and gives each tool a warm build of them.
fn prepare<'a>(
    cases: &[Case<'a>],
    catalog: &Catalog,
    store: &Store,
    executables: &Executables,
) -> Result<BTreeMap<&'a str, Project>> {
    let mut projects = BTreeMap::new();
    for name in cases.iter().map(|case| case.project).collect::<BTreeSet<_>>() {
        let project = match catalog.projects.get(name) {
            Some(source) => store.npm_project(name, source)?,
            None => store.local_project(Path::new(name))?,
        };
        for tool in [Tool::Forge, Tool::Skribe] {
            eprintln!("Building {} with {}", project.name, tool.name());
            output_of(executables.command(tool, &project).arg("build"))
                .with_context(|| format!("cannot build {name}"))?;
        }
        projects.insert(name, project);
    }
    Ok(projects)
}
