//! Clients that are slow, or too many.

use std::net::SocketAddr;

use futures_util::future::try_join_all;
use tokio::{
    io::{AsyncReadExt, AsyncWriteExt},
    net::TcpStream,
    time::timeout,
};

use super::rig::Served;
use crate::support::*;

/// Sends `bytes`, and returns all that comes back before the service closes the connection.
async fn until_closed(address: SocketAddr, bytes: &str) -> String {
    let mut stream = TcpStream::connect(address).await.unwrap();
    stream.write_all(bytes.as_bytes()).await.unwrap();
    let mut answer = Vec::new();
    _ = timeout(PATIENCE, stream.read_to_end(&mut answer)).await.expect("it is cut off");
    String::from_utf8(answer).unwrap()
}

#[tokio::test]
async fn slow_headers_and_bodies_are_cut_off() {
    let app = TestApp::builder().instances(0).start().await;
    let served = Served::start(&app, &[("FLASHSTOCK_REQUEST_TIMEOUT_MS", "300")]).await;
    let head = "POST /orders HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json\r\n";

    assert_eq!(until_closed(served.address, "").await, "");
    assert_eq!(until_closed(served.address, head).await, "");
    let slow = until_closed(served.address, &format!("{head}Content-Length: 20\r\n\r\n{{")).await;
    assert!(slow.starts_with("HTTP/1.1 400") && slow.contains("did not arrive in time"), "{slow}");
    // The announced size is enough: the service does not wait for the body.
    let large =
        until_closed(served.address, &format!("{head}Content-Length: 9999999\r\n\r\n")).await;
    assert!(large.starts_with("HTTP/1.1 413") && large.contains("too_large"), "{large}");
}

#[tokio::test]
async fn a_client_that_sends_all_of_a_large_body_before_it_reads_still_gets_its_413() {
    let app = TestApp::builder().instances(0).start().await;
    let served = Served::start(&app, &[]).await;
    let body = " ".repeat(16 << 20);

    let request = format!("POST /orders HTTP/1.1\r\nContent-Length: {}\r\n\r\n{body}", body.len());

    assert!(until_closed(served.address, &request).await.contains("too_large"));
}

#[tokio::test]
async fn running_out_of_file_descriptors_is_logged_once_and_survived() {
    let app = TestApp::builder().instances(0).start().await;
    let mut served = Served::under("ulimit -n 64", &app, &[]).await;

    let crowd = try_join_all((0..100).map(|_| TcpStream::connect(served.address))).await.unwrap();
    served.process.wait_for_output("cannot accept connections").await.unwrap();
    drop(crowd);

    until("it is ready", async || served.client.get("/readyz").await.status == 200).await;
    served.client.create_sku("sneaker", 1).await;
    served.client.order(buy("sneaker")).await;
    assert_eq!(served.process.output().matches("cannot accept connections").count(), 1);
}

#[tokio::test]
async fn a_refusal_says_that_it_closes_the_connection_only_if_it_left_the_body_unread() {
    let app = TestApp::builder().keys().start().await;
    app.create_sku("sneaker", 0).await;
    let order = |key| {
        format!(
            "POST /orders HTTP/1.1\r\nHost: shop\r\nAuthorization: Bearer {key}\r\n\
             Content-Type: application/json\r\nTransfer-Encoding: chunked\r\n\r\n"
        )
    };
    let body = "11\r\n{\"sku\":\"sneaker\"}\r\n0\r\n\r\n";
    let mut stream = TcpStream::connect(app.url().trim_start_matches("http://")).await.unwrap();

    let both = format!("{}{body}{}", order(SHOP_KEY), order("wrong"));
    stream.write_all(both.as_bytes()).await.unwrap();

    let mut answers = String::new();
    stream.read_to_string(&mut answers).await.unwrap();
    let (sold_out, unauthorized) = answers.split_once("HTTP/1.1 401").expect(&answers);
    assert!(sold_out.starts_with("HTTP/1.1 409") && !sold_out.contains("connection: close"));
    assert!(unauthorized.contains("connection: close"), "{answers}");
}

#[tokio::test]
async fn a_refusal_that_comes_before_a_small_body_says_that_it_closes_the_connection() {
    let app = TestApp::start().await;
    for (path, status) in [("/orders/x/cancel", "404"), ("/orders?dry_run=true", "422")] {
        let mut stream = TcpStream::connect(app.url().trim_start_matches("http://")).await.unwrap();
        let head = format!("POST {path} HTTP/1.1\r\nHost: localhost\r\nContent-Length: 2\r\n\r\n");
        stream.write_all(head.as_bytes()).await.unwrap();

        let mut answer = String::new();
        stream.read_to_string(&mut answer).await.unwrap();
        assert!(answer.contains(status) && answer.contains("connection: close"), "{answer}");
    }
    app.finish().await;
}
