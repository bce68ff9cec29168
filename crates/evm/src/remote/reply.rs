//! What a node's reply means. alloy's transport would drop the HTTP status and `Retry-After` of a
//! JSON-RPC error, and for many providers they are the only sign of a rate limit.

use super::credentials::Credentials;
use alloy_json_rpc::{Response, ResponsePayload};
use alloy_transport::{
    TransportError,
    layers::{RateLimitRetryPolicy, RetryPolicy},
};
use reqwest::{StatusCode, header::RETRY_AFTER};
use serde_json::Value;
use std::{error::Error, iter, time::Duration};

/// Why one attempt has no result.
pub(super) struct Fault {
    pub kind: FaultKind,
    /// It holds no key.
    pub text: String,
    pub asks_to_wait: Option<Duration>,
}

pub(super) enum FaultKind {
    /// The node's own answer to this request.
    Refusal,
    /// The node lacks the block, which another behind the same URL may have.
    Lag,
    /// A rate limit kept the request from the node.
    Limit,
    /// The node or the way to it is broken, and it may have acted.
    Breakdown,
    /// No answer came, and asking again would bring none.
    Final,
}

pub(super) async fn read(
    method: &str,
    response: reqwest::Result<reqwest::Response>,
    credentials: &Credentials,
) -> Result<Value, Fault> {
    let lost = |error: reqwest::Error| {
        let (kind, text) = if error.is_timeout() {
            (FaultKind::Final, format!("the node did not answer {method} in time"))
        } else {
            let cause = credentials.conceal(&root_cause(&error.without_url()));
            (FaultKind::Breakdown, format!("the connection failed during {method}: {cause}"))
        };
        Fault { kind, text, asks_to_wait: None }
    };
    let response = response.map_err(lost)?;
    let status = response.status();
    let seconds = response.headers().get(RETRY_AFTER).and_then(|value| value.to_str().ok()?.parse().ok());
    let asks_to_wait = seconds.map(Duration::from_secs);
    let body = response.bytes().await.map_err(lost)?;

    let (kind, text) = match serde_json::from_slice::<Response<Value>>(&body).map(|reply| reply.payload) {
        Ok(ResponsePayload::Success(result)) if status.is_success() => return Ok(result),
        Ok(ResponsePayload::Failure(error)) => {
            let kind = match status.as_u16() {
                429 => FaultKind::Limit,
                _ if error.message == "header not found" => FaultKind::Lag,
                _ if error.is_retry_err() => FaultKind::Limit,
                // Some nodes send their own errors with status 500. These come from a gateway.
                502.. => FaultKind::Breakdown,
                _ => FaultKind::Refusal,
            };
            let error = TransportError::err_resp(error);
            let asks_to_wait = asks_to_wait.or(RateLimitRetryPolicy::default().backoff_hint(&error));
            return Err(Fault { kind, text: credentials.conceal(&error.to_string()), asks_to_wait });
        }
        // The body is left out: error pages quote the URL.
        _ if status.is_success() => (FaultKind::Breakdown, malformed(method)),
        _ => (kind_of(status), format!("the node answered {method} with HTTP status {}", status.as_u16())),
    };
    Err(Fault { kind, text, asks_to_wait })
}

fn kind_of(status: StatusCode) -> FaultKind {
    match status.as_u16() {
        429 => FaultKind::Limit,
        408 | 500.. => FaultKind::Breakdown,
        _ => FaultKind::Final,
    }
}

pub(super) fn malformed(method: &str) -> String {
    format!("the node's reply to {method} is malformed")
}

pub(super) fn root_cause(error: &dyn Error) -> String {
    iter::successors(error.source(), |&cause| cause.source()).last().unwrap_or(error).to_string()
}
