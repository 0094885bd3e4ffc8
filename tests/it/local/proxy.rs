use std::time::{Duration, Instant};

use flashstock::internals::local::Proxy;
use tokio::{
    io::{AsyncReadExt, AsyncWriteExt},
    net::{TcpListener, TcpStream},
};

/// A proxy, and the client's and the server's end of a connection through it.
async fn wired() -> (Proxy, TcpStream, TcpStream) {
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let proxy = Proxy::start(listener.local_addr().unwrap()).unwrap();
    let client = TcpStream::connect(proxy.addr()).await.unwrap();
    (proxy, client, listener.accept().await.unwrap().0)
}

async fn pass(from: &mut TcpStream, to: &mut TcpStream, bytes: &[u8]) {
    let mut received = vec![0; bytes.len()];
    tokio::try_join!(from.write_all(bytes), to.read_exact(&mut received)).unwrap();
    assert_eq!(received, bytes);
}

async fn rest(mut stream: TcpStream) -> String {
    let mut text = String::new();
    stream.read_to_string(&mut text).await.unwrap();
    text
}

#[tokio::test]
async fn delays_both_directions_and_keeps_the_bytes_in_order() {
    let (proxy, mut client, mut server) = wired().await;
    let delay = Duration::from_millis(50);
    proxy.set_delay(delay);
    let bytes: Vec<u8> = (0..100_000_u32).flat_map(u32::to_le_bytes).collect();
    let start = Instant::now();
    pass(&mut client, &mut server, &bytes).await;
    pass(&mut server, &mut client, &bytes).await;
    assert!(start.elapsed() >= 2 * delay);
}

#[tokio::test]
async fn a_gate_finds_its_bytes_across_two_reads_and_can_lose_them() {
    let (proxy, mut client, mut server) = wired().await;
    let mut gate = proxy.hold_request(b"commit");
    pass(&mut client, &mut server, b"load com").await;
    client.write_all(b"mit").await.unwrap();
    gate.reached().await;
    gate.cut();
    assert_eq!(rest(server).await, "");
}

#[tokio::test]
async fn a_released_reply_arrives_and_a_dropped_one_does_not() {
    let (proxy, mut client, mut server) = wired().await;
    let (mut held, mut dropped) = (proxy.hold_reply(b"load"), proxy.drop_reply(b"commit"));
    pass(&mut client, &mut server, b"load").await;
    server.write_all(b"rows").await.unwrap();
    held.reached().await;
    held.release();
    pass(&mut client, &mut server, b"commit").await;
    server.write_all(b"done").await.unwrap();
    dropped.reached().await;
    assert_eq!(rest(client).await, "rows");
}

#[tokio::test]
async fn a_proxy_that_is_down_closes_old_and_new_connections() {
    let (proxy, client, server) = wired().await;
    proxy.set_down(true);
    let late = TcpStream::connect(proxy.addr()).await.unwrap();
    assert_eq!([rest(client).await, rest(server).await, rest(late).await], ["", "", ""]);
}
