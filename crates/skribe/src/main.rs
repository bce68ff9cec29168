//! The `skribe` command: flags and wiring.

mod commands;
mod console;
mod error;
mod flags;
mod watch;

use std::{env, process::ExitCode};

use clap::Parser;

use crate::{
    console::Console,
    error::Error,
    flags::{Cli, Command},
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
    let mut cli = Cli::parse();
    let console = Console::new(&cli.global);
    let watches = cli.command.project().watching.watch.is_some() && !cli.global.watched;
    let launch = watches.then(watch::Launch::capture).transpose().map_err(Error::Rerun)?;
    if let Some(path) = cli.directory {
        env::set_current_dir(&path).map_err(|cause| Error::Path { path, cause })?;
    }
    skribe_config::load_dotenv().iter().for_each(|warning| console.warn(warning));
    // Some flags have a variable, which `.env` may just have set.
    cli = Cli::parse();
    if let Some(launch) = launch {
        let Err(error) = watch::watch(&launch, cli.command.project(), &cli.global, &console);
        return Err(error);
    }

    let code = match &cli.command {
        Command::Test(command) => command.run(&cli.global, &console),
        Command::Snapshot(command) => command.run(&cli.global, &console),
        Command::Fuzz(command) => command.run(&cli.global, &console),
        Command::Coverage(command) => command.run(&cli.global, &console),
        Command::Mutate(command) => command.run(&cli.global, &console),
        Command::Build(command) => command.run(&cli.global, &console),
        Command::Run(command) => command.run(&cli.global, &console),
    }?;
    console.finish()?;
    Ok(code)
}
