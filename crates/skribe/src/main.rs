//! The `skribe` command: flags and wiring.

mod commands;
mod console;
mod error;
mod flags;
mod watch;

use std::{env, path::PathBuf, process::ExitCode};

use clap::{CommandFactory, Parser};

use crate::{
    console::Console,
    error::Error,
    flags::{Cli, Command, ProjectCommand},
};

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> ExitCode {
    run().unwrap_or_else(|error| {
        console::print_error(&error);
        ExitCode::FAILURE
    })
}

fn run() -> Result<ExitCode, Error> {
    let cli = Cli::parse();
    let console = Console::new(&cli.global);
    let code = match cli.command {
        Command::OnProject(command) => {
            let watches = command.project().watching.watch.is_some() && !cli.global.watched;
            run_on_project(cli.directory, watches, &console)?
        }
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "skribe", &mut script);
            console.print(String::from_utf8_lossy(&script));
            ExitCode::SUCCESS
        }
    };
    console.finish()?;
    Ok(code)
}

fn run_on_project(directory: Option<PathBuf>, watches: bool, console: &Console) -> Result<ExitCode, Error> {
    let launch = watches.then(watch::Launch::capture).transpose().map_err(Error::Rerun)?;
    if let Some(path) = directory {
        env::set_current_dir(&path).map_err(|cause| Error::Path { path, cause })?;
    }
    skribe_config::load_dotenv().iter().for_each(|warning| console.warn(warning));
    // Some flags have a variable, which `.env` may just have set.
    let Cli { command: Command::OnProject(command), global, .. } = &Cli::parse() else {
        unreachable!("no variable chooses the command")
    };
    if let Some(launch) = launch {
        let Err(error) = watch::watch(&launch, command.project(), global, console);
        return Err(error);
    }
    match &**command {
        ProjectCommand::Test(command) => command.run(global, console),
        ProjectCommand::Snapshot(command) => command.run(global, console),
        ProjectCommand::Fuzz(command) => command.run(global, console),
        ProjectCommand::Coverage(command) => command.run(global, console),
        ProjectCommand::Mutate(command) => command.run(global, console),
        ProjectCommand::Build(command) => command.run(global, console),
        ProjectCommand::Run(command) => command.run(global, console),
    }
}
