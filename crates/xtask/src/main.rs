//! Tasks for working on skribe, run as `cargo xtask <task>`.

mod bench;
mod process;

use std::process::ExitCode;

use clap::Parser;

#[derive(Parser)]
#[command(bin_name = "cargo xtask", about = "Tasks for working on skribe")]
enum Task {
    /// Time skribe against Forge on equal work, and print the results as Markdown
    Bench(bench::Options),
}

fn main() -> ExitCode {
    let Task::Bench(options) = Task::parse();
    match bench::run(&options) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}
