//! Presenting an endpoint's keys to its node, and to nobody else.

use super::Endpoint;
use alloy_primitives::hex;
use base64::{Engine, prelude::BASE64_URL_SAFE_NO_PAD};
use hmac::{Hmac, Mac};
use reqwest::header::{AUTHORIZATION, HeaderMap, HeaderName};
use sha2::Sha256;
use std::{cmp::Reverse, time::UNIX_EPOCH};

/// Shorter parts of a URL or header, such as `v2` or `https`, are words and not keys.
const SHORTEST_KEY: usize = 6;

pub(super) struct Credentials {
    headers: HeaderMap,
    jwt_signer: Option<Hmac<Sha256>>,
    /// Longest first, so that no key is left half hidden by one that it contains.
    possible_keys: Vec<String>,
}

impl Credentials {
    pub(super) fn new(endpoint: &Endpoint) -> Result<Self, &'static str> {
        let header = |line: &String| {
            let (name, value) = line.split_once(':')?;
            Some((name.trim().parse::<HeaderName>().ok()?, value.trim().parse().ok()?))
        };
        let headers = endpoint.headers.iter().map(header).collect::<Option<_>>();
        let signer = |secret: &String| {
            let key = hex::decode(secret.trim()).ok().and_then(|key| Hmac::new_from_slice(&key).ok());
            key.ok_or("the JWT secret is not hexadecimal")
        };

        let values = endpoint.headers.iter().filter_map(|line| Some(line.split_once(':')?.1));
        let parts = values.chain([endpoint.url.as_str()]).flat_map(|text| text.split(is_separator));
        let mut possible_keys: Vec<_> =
            parts.filter(|part| part.len() >= SHORTEST_KEY).map(str::to_owned).collect();
        possible_keys.push(endpoint.url.clone());
        possible_keys.sort_by_key(|key| Reverse(key.len()));

        Ok(Self {
            headers: headers.ok_or("an RPC header is not of the form `Name: value`")?,
            jwt_signer: endpoint.jwt_secret.as_ref().map(signer).transpose()?,
            possible_keys,
        })
    }

    /// The headers of one request. A node accepts a token for only a minute, so each gets its own.
    pub(super) fn headers(&self) -> HeaderMap {
        let mut headers = self.headers.clone();
        if let Some(signer) = &self.jwt_signer {
            let value = format!("Bearer {}", token(signer.clone()));
            headers.insert(AUTHORIZATION, value.parse().expect("Base64 is valid in a header"));
        }
        headers
    }

    /// Removes the keys from text that others wrote: nodes quote a key that they refuse.
    pub(super) fn conceal(&self, text: &str) -> String {
        self.possible_keys.iter().fold(text.to_owned(), |text, key| text.replace(key, "<hidden>"))
    }
}

fn is_separator(letter: char) -> bool {
    letter.is_whitespace() || "/:@?&=#.".contains(letter)
}

fn token(mut signer: Hmac<Sha256>) -> String {
    let now = UNIX_EPOCH.elapsed().unwrap_or_default().as_secs();
    let parts = [r#"{"alg":"HS256","typ":"JWT"}"#, &format!(r#"{{"iat":{now}}}"#)];
    let signed = parts.map(|part| BASE64_URL_SAFE_NO_PAD.encode(part)).join(".");
    signer.update(signed.as_bytes());
    format!("{signed}.{}", BASE64_URL_SAFE_NO_PAD.encode(signer.finalize().into_bytes()))
}
