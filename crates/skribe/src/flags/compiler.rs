use clap::Args;
use skribe_config::Overrides;

#[derive(Args)]
#[command(next_help_heading = "Compiler options")]
pub(super) struct CompilerFlags {
    /// Compile everything afresh
    #[arg(long, conflicts_with = "no_cache")]
    force: bool,

    /// Neither read nor write the compiler cache
    #[arg(long)]
    no_cache: bool,

    /// Use only compilers that are installed
    #[arg(long)]
    offline: bool,

    /// The solc version to use, or the path of a solc
    #[arg(long = "use", alias = "compiler-version", value_name = "SOLC")]
    solc: Option<String>,

    /// The EVM version to compile for and to run
    #[arg(long, value_name = "VERSION")]
    evm_version: Option<String>,

    /// Switch the optimizer on or off
    #[arg(long, num_args = 0..=1, default_missing_value = "true", value_name = "BOOL")]
    optimize: Option<bool>,

    /// How many calls the optimizer should expect
    #[arg(long, value_name = "RUNS")]
    optimizer_runs: Option<u32>,

    /// Compile through Yul
    #[arg(long)]
    via_ir: bool,

    /// Leave out files that match; `test` and `script` stand for .t.sol and .s.sol
    #[arg(long, num_args = 1.., value_name = "GLOB")]
    skip: Vec<String>,

    /// Link to a deployed library: <file>:<library>:<address>
    #[arg(long, value_name = "LIBRARY")]
    libraries: Vec<String>,

    /// Hide the warning with this number
    #[arg(long, value_name = "CODE")]
    ignored_error_codes: Vec<u64>,

    /// Fail on `warnings`, on `notes` too, or `never`
    #[arg(short = 'D', long, value_name = "LEVEL")]
    deny: Option<String>,

    #[arg(long, hide = true, conflicts_with = "deny")]
    deny_warnings: bool,

    /// What to do with revert strings: default, strip, debug or verboseDebug
    #[arg(long, value_name = "MODE")]
    revert_strings: Option<String>,

    /// Append no metadata to the bytecode
    #[arg(long)]
    no_metadata: bool,

    /// Put the sources themselves in the metadata
    #[arg(long)]
    use_literal_content: bool,

    /// Put the syntax tree in the artifacts
    #[arg(long)]
    ast: bool,

    /// Put further outputs of solc in the artifacts
    #[arg(long, num_args = 1.., value_name = "OUTPUT")]
    extra_output: Vec<String>,

    /// Write further outputs of solc to files of their own
    #[arg(long, num_args = 1.., value_name = "OUTPUT")]
    extra_output_files: Vec<String>,

    /// Write solc's whole input and output to a build info file
    #[arg(long)]
    build_info: bool,

    /// The folder of the build info files
    #[arg(long, requires = "build_info", value_name = "PATH")]
    build_info_path: Option<String>,

    /// Has no effect: gas is that of a normal build
    #[arg(long)]
    dynamic_test_linking: bool,
}

impl CompilerFlags {
    pub(super) fn apply(&self, overrides: &mut Overrides) {
        let skip: Vec<_> = self.skip.iter().map(|word| skipped_files(word)).collect();
        overrides
            .switch_on("force", self.force)
            .switch_off("cache", self.no_cache)
            .switch_on("offline", self.offline)
            .set_some("solc", self.solc.as_deref().map(|solc| solc.trim_start_matches("solc:")))
            .set_text("evm_version", self.evm_version.as_ref())
            .set_some("optimizer", self.optimize)
            .set_some("optimizer_runs", self.optimizer_runs)
            .switch_on("via_ir", self.via_ir)
            .set_list("skip", &skip)
            .set_list("libraries", &self.libraries)
            .set_list("ignored_error_codes", &self.ignored_error_codes)
            .set_text("deny", self.deny.as_ref())
            .switch_on("deny", self.deny_warnings)
            .set_text("revert_strings", self.revert_strings.as_ref())
            .set_some("bytecode_hash", self.no_metadata.then_some("none"))
            .switch_off("cbor_metadata", self.no_metadata)
            .switch_on("use_literal_content", self.use_literal_content)
            .switch_on("ast", self.ast)
            .set_list("extra_output", &self.extra_output)
            .set_list("extra_output_files", &self.extra_output_files)
            .switch_on("build_info", self.build_info)
            .set_text("build_info_path", self.build_info_path.as_ref())
            .switch_on("dynamic_test_linking", self.dynamic_test_linking);
    }
}

fn skipped_files(word: &str) -> &str {
    match word {
        "test" | "tests" => ".t.sol",
        "script" | "scripts" => ".s.sol",
        glob => glob,
    }
}
