use clap::Args;

/// Forge's flags that change no result, here or there. They are accepted so that scripts keep working.
#[derive(Args)]
pub(super) struct InertFlags {
    #[arg(long, hide = true, alias = "cups")]
    compute_units_per_second: Option<String>,
    #[arg(long, hide = true)]
    etherscan_api_key: Option<String>,
    #[arg(long, hide = true)]
    fuzz_input_file: Option<String>,
    #[arg(long, hide = true)]
    no_auto_detect: bool,
    #[arg(long, hide = true, alias = "no-rate-limit")]
    no_rpc_rate_limit: bool,
    #[arg(long, hide = true)]
    tx_origin: Option<String>,
}
