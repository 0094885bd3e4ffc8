//! Telling this machine's own names from the rest.

use std::net::IpAddr;

use reqwest::ClientBuilder;
use url::Url;

/// `host` is as a URL has it, without the port.
pub fn is_loopback(host: &str) -> bool {
    match host.trim_matches(['[', ']']).parse::<IpAddr>() {
        Ok(address) => address.to_canonical().is_loopback(),
        Err(_) => {
            let last_label = host.trim_end_matches('.').rsplit('.').next();
            last_label.is_some_and(|label| label.eq_ignore_ascii_case("localhost"))
        }
    }
}

/// Heeds `HTTP_PROXY` and its like, except for this machine: a proxy would see the request's secrets,
/// and then call itself.
pub fn client_for(url: &Url) -> ClientBuilder {
    let host = url.host_str().unwrap_or_default();
    // What a service listens on is often pasted as its address, and that reaches this machine too.
    let is_local = is_loopback(host) || ["0.0.0.0", "[::]"].contains(&host);
    if is_local { ClientBuilder::new().no_proxy() } else { ClientBuilder::new() }
}
