//! JSON-RPC requests, with retries, and errors that hold no key.

use super::{
    credentials::Credentials,
    reply::{self, Fault, FaultKind, malformed, root_cause},
};
use alloy_transport::utils::guess_local_url;
use once_cell::sync::OnceCell;
use reqwest::{Url, header::CONTENT_TYPE, redirect::Policy};
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use std::time::Duration;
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
    url: Url,
    http: reqwest::Client,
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
        Ok(Self { endpoint, url, http, credentials, runtime })
    }

    pub(super) fn is_local(&self) -> bool {
        guess_local_url(&self.url)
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
        let body = json!({ "jsonrpc": "2.0", "id": 1, "method": method, "params": params }).to_string();
        let mut backoff = self.endpoint.first_backoff.unwrap_or(FIRST_BACKOFF);
        let mut retries = 0;
        loop {
            let request = self.http.post(self.url.clone()).header(CONTENT_TYPE, "application/json");
            let response = request.headers(self.credentials.headers()).body(body.clone()).send().await;
            let fault = match reply::read(method, response, &self.credentials).await {
                Ok(result) => return Ok(result),
                Err(fault) => fault,
            };
            if retries >= self.retries_after(&fault, repeatable) {
                return Err(match fault.kind {
                    FaultKind::Refusal | FaultKind::Lag => RequestError::Refused(fault.text),
                    _ => RequestError::Unanswered(fault.text),
                });
            }
            tokio::time::sleep(fault.asks_to_wait.unwrap_or_default().max(backoff).min(LONGEST_BACKOFF))
                .await;
            backoff = backoff.saturating_mul(2);
            retries += 1;
        }
    }

    fn retries_after(&self, fault: &Fault, repeatable: bool) -> u32 {
        let usual = match fault.kind {
            FaultKind::Limit | FaultKind::Lag => RETRIES_WHEN_LIMITED,
            FaultKind::Breakdown if repeatable => RETRIES_WHEN_BROKEN,
            _ => return 0,
        };
        self.endpoint.retries.unwrap_or(usual)
    }
}

fn http_client(endpoint: &Endpoint, url: &Url) -> reqwest::Result<reqwest::Client> {
    let is_local = guess_local_url(url);
    let mut builder = reqwest::Client::builder()
        .user_agent(concat!("skribe/", env!("CARGO_PKG_VERSION")))
        .referer(false)
        .timeout(endpoint.timeout.unwrap_or(DEFAULT_TIMEOUT))
        .tls_danger_accept_invalid_certs(endpoint.accepts_invalid_certificates);
    if !endpoint.headers.is_empty() {
        builder = builder.redirect(within_origin(url));
    }
    if is_local || endpoint.ignores_proxy {
        builder = builder.no_proxy();
    }
    if is_local && url.scheme() == "http" {
        // Reading the system's certificates takes longer than a local test.
        builder = builder.tls_certs_only([]);
    }
    builder.build()
}

/// reqwest keeps `Authorization` from other hosts, but not a header such as `X-Api-Key`.
fn within_origin(url: &Url) -> Policy {
    let origin = url.origin();
    Policy::custom(move |attempt| match attempt.url().origin() == origin {
        true => Policy::default().redirect(attempt),
        false => attempt.stop(),
    })
}
