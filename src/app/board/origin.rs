//! Keeps other web sites out. Any page can make a browser call the loopback address, directly or
//! through a name of its own that resolves there.

use axum::extract::Request;
use axum::http::StatusCode;
use axum::http::header::{self, HeaderMap, HeaderValue};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};

use super::MAX_REQUEST_BYTES;

const LOOPBACK_NAMES: [&str; 3] = ["127.0.0.1", "localhost", "[::1]"];
const POLICY: &str =
    "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

pub async fn admit(request: Request, next: Next) -> Response {
    let mut response = match refusal(request.headers()) {
        Some(refusal) => refusal.into_response(),
        None => next.run(request).await,
    };
    let headers = response.headers_mut();
    headers.insert(header::CONTENT_SECURITY_POLICY, HeaderValue::from_static(POLICY));
    headers.insert(header::X_CONTENT_TYPE_OPTIONS, HeaderValue::from_static("nosniff"));
    headers.insert(header::CACHE_CONTROL, HeaderValue::from_static("no-store"));
    response
}

fn refusal(headers: &HeaderMap) -> Option<(StatusCode, String)> {
    let all = |name| headers.get_all(name).iter().map(|value| value.to_str().unwrap_or_default());
    let hosts: Vec<&str> = all(header::HOST).collect();
    let (&[host], true) = (&hosts[..], hosts.iter().all(|host| is_loopback(host))) else {
        return Some((StatusCode::FORBIDDEN, "foreign Host: use 127.0.0.1 or localhost".into()));
    };
    if all(header::ORIGIN).any(|origin| origin.strip_prefix("http://") != Some(host)) {
        return Some((StatusCode::FORBIDDEN, "foreign Origin: only the board may call".into()));
    }
    let is_too_long =
        |length: &str| length.parse().is_ok_and(|n: u64| n > MAX_REQUEST_BYTES as u64);
    all(header::CONTENT_LENGTH).any(is_too_long).then(|| {
        let megabytes = MAX_REQUEST_BYTES >> 20;
        (StatusCode::PAYLOAD_TOO_LARGE, format!("the request is larger than {megabytes} MB"))
    })
}

/// Any port will do, since an SSH tunnel may forward another one.
fn is_loopback(host: &str) -> bool {
    let with_port = host.rsplit_once(':').filter(|(_, port)| port.parse::<u16>().is_ok());
    let name = with_port.map_or(host, |(name, _)| name);
    LOOPBACK_NAMES.iter().any(|own| own.eq_ignore_ascii_case(name))
}
