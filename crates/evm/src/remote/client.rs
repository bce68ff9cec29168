//! JSON-RPC requests, with retries, and errors that hold no key.

use super::credentials::Credentials;
use alloy_provider::{Provider, RootProvider};
use alloy_rpc_client::RpcClient;
use alloy_transport::{RpcError, TransportError, TransportErrorKind, utils::guess_local_url};
use once_cell::sync::OnceCell;
use reqwest::Url;
use serde::de::DeserializeOwned;
use serde_json::Value;
use std::{error::Error, iter, time::Duration};
use tokio::runtime::{Builder, Runtime};

const DEFAULT_TIMEOUT: Duration = Duration::from_secs(45);
const FIRST_BACKOFF: Duration = Duration::from_millis(100);
const LONGEST_BACKOFF: Duration = Duration::from_secs(30);
/// A rate limit passes, given time. A node that is down should fail its tests soon.
const RETRIES_WHEN_LIMITED: u32 = 8;
const RETRIES_WHEN_BROKEN: u32 = 3;

static RUNTIME: OnceCell<Runtime> = OnceCell::new();

/// Where a node is and how to talk to it. It holds keys, so it cannot be printed.
#[derive(Clone, Default)]
pub struct Endpoint {
    pub url: String,
    /// Each as `Name: value`.
    pub headers: Vec<String>,
    pub jwt_secret: Option<String>,
    pub timeout: Option<Duration>,
    pub retries: Option<u32>,
    pub first_backoff: Option<Duration>,
    pub accepts_invalid_certificates: bool,
    pub ignores_proxy: bool,
}

/// Why a request has no result.
#[derive(Debug, thiserror::Error)]
pub enum RequestError {
    /// The node answered with an error.
    #[error("{0}")]
    Refused(String),
    /// No usable answer came.
    #[error("{0}")]
    Unanswered(String),
}

pub(super) struct Client {
    pub endpoint: Endpoint,
    provider: RootProvider,
    credentials: Credentials,
    runtime: &'static Runtime,
}

impl Client {
    pub(super) fn new(endpoint: Endpoint) -> Result<Self, String> {
        let url = Url::parse(&endpoint.url).map_err(|cause| format!("invalid rpc url: {cause}"))?;
        if !matches!(url.scheme(), "http" | "https") {
            return Err("skribe reaches nodes over HTTP and HTTPS only".to_owned());
        }
        let credentials = Credentials::new(&endpoint)?;
        let runtime = RUNTIME
            .get_or_try_init(|| Builder::new_multi_thread().worker_threads(1).enable_all().build())
            .map_err(|cause| format!("cannot start the thread for requests: {cause}"))?;
        let http = http_client(&endpoint, &url).map_err(|cause| root_cause(&cause))?;
        let provider = RootProvider::new(RpcClient::new_http_with_client(http, url));
        Ok(Self { endpoint, provider, credentials, runtime })
    }

    pub(super) fn is_local(&self) -> bool {
        self.provider.client().is_local()
    }

    /// Blocks this worker until `requests` have ended.
    pub(super) fn wait<T>(&self, requests: impl Future<Output = T>) -> T {
        self.runtime.block_on(requests)
    }

    /// Sends a request that only reads, so that sending it again does no harm.
    pub(super) async fn read<T: DeserializeOwned>(
        &self,
        method: &str,
        params: Value,
    ) -> Result<T, RequestError> {
        let result = self.send(method, params, true).await?;
        T::deserialize(result).map_err(|_| RequestError::Unanswered(malformed(method)))
    }

    /// A request that is not `repeatable` is sent again only if the node says that it did not act.
    pub(super) async fn send(
        &self,
        method: &str,
        params: Value,
        repeatable: bool,
    ) -> Result<Value, RequestError> {
        let mut backoff = self.endpoint.first_backoff.unwrap_or(FIRST_BACKOFF);
        let mut retries = 0;
        loop {
            let request = self.provider.client().request(method.to_owned(), params.clone());
            let request = request.map_meta(|mut meta| {
                meta.headers_mut().extend(self.credentials.headers());
                meta
            });
            let error = match request.await {
                Ok(result) => return Ok(result),
                Err(error) => error,
            };
            if retries >= self.retries_after(&error, repeatable) {
                return Err(self.describe(method, &error));
            }
            let asked = error.as_transport_err().and_then(TransportErrorKind::retry_after);
            tokio::time::sleep(asked.unwrap_or_default().max(backoff).min(LONGEST_BACKOFF)).await;
            backoff = backoff.saturating_mul(2);
            retries += 1;
        }
    }

    fn retries_after(&self, error: &TransportError, repeatable: bool) -> u32 {
        let status = error.as_transport_err().and_then(|kind| Some(kind.as_http_error()?.status));
        let usual = match (error, status) {
            (RpcError::ErrorResp(refusal), _) if refusal.is_retry_err() => RETRIES_WHEN_LIMITED,
            (_, Some(429)) => RETRIES_WHEN_LIMITED,
            (RpcError::ErrorResp(_), _) | (_, Some(..500)) => return 0,
            _ if !repeatable || timed_out(error) => return 0,
            _ => RETRIES_WHEN_BROKEN,
        };
        self.endpoint.retries.unwrap_or(usual)
    }

    /// The body of a reply that is not JSON-RPC is left out: error pages quote the URL.
    fn describe(&self, method: &str, error: &TransportError) -> RequestError {
        RequestError::Unanswered(match error {
            RpcError::ErrorResp(_) => {
                return RequestError::Refused(self.credentials.conceal(&error.to_string()));
            }
            _ if timed_out(error) => format!("the node did not answer {method} in time"),
            RpcError::Transport(kind) => match kind.as_http_error() {
                Some(http) => format!("the node answered {method} with HTTP status {}", http.status),
                None => format!(
                    "the connection failed during {method}: {}",
                    self.credentials.conceal(&root_cause(kind))
                ),
            },
            _ => malformed(method),
        })
    }
}

fn http_client(endpoint: &Endpoint, url: &Url) -> reqwest::Result<reqwest::Client> {
    let is_local = guess_local_url(url);
    let mut builder = reqwest::Client::builder()
        .user_agent(concat!("skribe/", env!("CARGO_PKG_VERSION")))
        .referer(false)
        .timeout(endpoint.timeout.unwrap_or(DEFAULT_TIMEOUT))
        .tls_danger_accept_invalid_certs(endpoint.accepts_invalid_certificates);
    if is_local || endpoint.ignores_proxy {
        builder = builder.no_proxy();
    }
    if is_local && url.scheme() == "http" {
        // Reading the system's certificates takes longer than a local test.
        builder = builder.tls_certs_only([]);
    }
    builder.build()
}

pub(super) fn malformed(method: &str) -> String {
    format!("the node's reply to {method} is malformed")
}

fn timed_out(error: &TransportError) -> bool {
    let cause = error.as_transport_err().and_then(TransportErrorKind::as_custom);
    cause.and_then(|cause| cause.downcast_ref()).is_some_and(reqwest::Error::is_timeout)
}

fn root_cause(error: &dyn Error) -> String {
    iter::successors(error.source(), |&cause| cause.source()).last().unwrap_or(error).to_string()
}
