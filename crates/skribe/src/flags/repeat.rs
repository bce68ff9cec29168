//! The command line once more, for running a failing test again.

use std::env;

use clap::{Arg, ArgMatches, Args, Command, CommandFactory, parser::ValueSource};
use skribe_report::shell_word;

use super::{Cli, EvmFlags, ForkFlags, ProjectFlags, inert::InertFlags, watch::WatchFlags};

/// Flags of `test` itself that can decide whether a test fails.
const OWN: [&str; 3] = ["fuzz_runs", "fuzz_timeout", "gas_report"];
/// Flags of `fuzz` that say what is fuzzed, and by which rules.
const OF_FUZZ: [&str; 5] = ["path", "contract", "test_mode", "config", "seq_len"];

/// Shell text that starts `skribe test`, or `skribe fuzz` if that is running, with this run's profile and the flags that bear on results.
pub(crate) fn repeated_command() -> String {
    let cli = Cli::command();
    let given = cli.clone().get_matches();
    let profile =
        env::var("FOUNDRY_PROFILE").ok().map(|name| format!("FOUNDRY_PROFILE={}", shell_word(&name)));
    let mut words: Vec<_> = profile.into_iter().chain(["skribe".to_owned()]).collect();
    words.extend(
        cli.get_arguments().filter(|flag| flag.get_id() == "directory").flat_map(|flag| repeat(flag, &given)),
    );
    let is_fuzz = given.subcommand_name() == Some("fuzz");
    words.push(if is_fuzz { "fuzz" } else { "test" }.to_owned());

    let shared =
        ProjectFlags::augment_args(ForkFlags::augment_args(EvmFlags::augment_args(Command::default())));
    let left_out = InertFlags::augment_args(WatchFlags::augment_args(Command::default()));
    let bears_on_results = |flag: &&Arg| {
        let id = flag.get_id().as_str();
        let is_among = |flags: &Command| flags.get_arguments().any(|it| it.get_id() == id);
        OWN.contains(&id)
            || is_fuzz && OF_FUZZ.contains(&id)
            || is_among(&shared) && id != "force" && !is_among(&left_out)
    };
    if let Some((name, given)) = given.subcommand() {
        let flags = cli.find_subcommand(name).into_iter().flat_map(Command::get_arguments);
        words.extend(flags.filter(bears_on_results).flat_map(|flag| repeat(flag, given)));
    }
    words.join(" ")
}

/// The words that give `flag` again, if the command line has it. A node's URL is a secret.
fn repeat(flag: &Arg, given: &ArgMatches) -> Vec<String> {
    let id = flag.get_id().as_str();
    if given.value_source(id) != Some(ValueSource::CommandLine) {
        return Vec::new();
    }
    let values: Vec<_> =
        given.get_raw(id).into_iter().flatten().map(|value| value.to_string_lossy()).collect();
    let Some(name) = flag.get_long() else {
        return values.iter().map(|value| shell_word(value).into_owned()).collect();
    };
    if values.is_empty() || !flag.get_action().takes_values() {
        return vec![format!("--{name}")];
    }
    let words = values.iter().map(|value| match id == "fork_url" && value.contains([':', '/']) {
        true => format!("--{name}=\"$ETH_RPC_URL\""),
        false => format!("--{name}={}", shell_word(value)),
    });
    words.collect()
}
