use clap::Args;
use skribe_config::Overrides;

#[derive(Args)]
#[command(next_help_heading = "Fork options")]
pub(crate) struct ForkFlags {
    /// Run every test on a fork of this node: a URL, or a name in [rpc_endpoints]
    #[arg(short = 'r', short_alias = 'f', long, visible_alias = "rpc-url", value_name = "URL")]
    fork_url: Option<String>,

    /// Fork at this block instead of the latest
    #[arg(long, requires = "fork_url", value_name = "NUMBER")]
    fork_block_number: Option<u64>,

    /// How often to repeat a failed request
    #[arg(long, requires = "fork_url", value_name = "COUNT")]
    fork_retries: Option<u32>,

    /// How long to wait before the first repeat
    #[arg(long, requires = "fork_url", value_name = "MILLISECONDS")]
    fork_retry_backoff: Option<u64>,

    /// How long to wait for an answer
    #[arg(long, env = "ETH_RPC_TIMEOUT", value_name = "SECONDS")]
    rpc_timeout: Option<u64>,

    /// Keep no forked state on disk
    #[arg(long)]
    no_storage_caching: bool,

    /// Accept an invalid HTTPS certificate
    #[arg(short = 'k', long)]
    insecure: bool,

    /// Ignore the system's proxy
    #[arg(long)]
    no_proxy: bool,
}

impl ForkFlags {
    pub(crate) fn apply(&self, overrides: &mut Overrides) {
        overrides
            .set_text("eth_rpc_url", self.fork_url.as_ref())
            .set_some("fork_block_number", self.fork_block_number)
            .set_some("fork_retries", self.fork_retries)
            .set_some("fork_retry_backoff", self.fork_retry_backoff)
            .set_some("eth_rpc_timeout", self.rpc_timeout)
            .switch_on("no_storage_caching", self.no_storage_caching)
            .switch_on("eth_rpc_accept_invalid_certs", self.insecure)
            .switch_on("eth_rpc_no_proxy", self.no_proxy);
    }
}
