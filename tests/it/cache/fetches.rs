//! What the cache keeps away from Postgres.

use futures_util::future::try_join_all;
use serde_json::json;
use tokio::{
    io::{AsyncReadExt, AsyncWriteExt},
    net::TcpStream,
};

use super::rig::{NEVER, Page, Rig, on_both_pages};
use crate::support::{post, until};

on_both_pages!(
    concurrent_readers_share_one_fetch,
    an_unknown_name_is_cached_briefly_and_seen_as_soon_as_it_is_created,
);

/// As a parameter has it, after its length. A query of the catalogue may say `attisdropped`.
fn name(page: Page) -> &'static [u8] {
    match page {
        Page::Sku => b"\x07sneaker",
        Page::Sale => b"\x04drop",
    }
}

/// Fails if the reading instance asks Postgres about the page while `work` runs.
async fn without_a_fetch<T>(rig: &Rig, page: Page, work: impl Future<Output = T>) -> T {
    let mut fetch = rig.postgres.hold_request(name(page));
    tokio::select! {
        done = work => done,
        () = fetch.reached() => panic!("Postgres was asked again"),
    }
}

/// Takes the expiry off the only entry, so that only a delete can remove it. Returns its time left.
fn pin_entry(rig: &Rig) -> Option<i64> {
    let pin = redis::Script::new(
        "local key = redis.call('KEYS', ARGV[1] .. ':*')[1]
         if not key then return false end
         local left = redis.call('PTTL', key)
         redis.call('PERSIST', key)
         return left",
    );
    let mut redis = redis::Client::open(rig.app.redis_url()).unwrap().get_connection().unwrap();
    pin.arg(&rig.redis_prefix).invoke(&mut redis).unwrap()
}

async fn concurrent_readers_share_one_fetch(page: Page) {
    let rig = Rig::stocked(NEVER, NEVER).await;
    let first = rig.stall_reader(page).await;
    let address = rig.app.url().trim_start_matches("http://");
    let request =
        format!("GET {} HTTP/1.1\r\nHost: {address}\r\nConnection: close\r\n\r\n", page.path());

    let crowd = async {
        // Plain sockets, since a client does not say when its request has left.
        let mut readers = try_join_all((0..50).map(|_| TcpStream::connect(address))).await.unwrap();
        for reader in &mut readers {
            reader.write_all(request.as_bytes()).await.unwrap();
        }
        // Sent after theirs, this goes through Redis and Postgres: by then they have all missed.
        rig.app.get("/stock/boot").await.refused(404, "unknown_sku");
        assert_eq!(page.stock(&first.resume().await), 1);
        for mut reader in readers {
            let mut answer = String::new();
            reader.read_to_string(&mut answer).await.unwrap();
            assert!(answer.contains(r#""stock":1,"#), "{answer}");
        }
        assert_eq!(rig.shown(page).await, 1);
    };
    without_a_fetch(&rig, page, crowd).await;
    rig.app.finish().await;
}

async fn an_unknown_name_is_cached_briefly_and_seen_as_soon_as_it_is_created(page: Page) {
    let rig = Rig::empty(NEVER, NEVER).await;
    let (code, create) = match page {
        Page::Sku => ("unknown_sku", post("/skus", json!({"sku": "sneaker", "stock": 1}))),
        Page::Sale => ("unknown_sale", post("/sales", json!({"sale": "drop"}))),
    };
    let mut left_ms = None;
    until("the entry is caught before it expires", async || {
        rig.app.get(page.path()).await.refused(404, code);
        left_ms = pin_entry(&rig);
        left_ms.is_some()
    })
    .await;
    assert!(matches!(left_ms, Some(0..=1000)), "{left_ms:?}");
    without_a_fetch(&rig, page, rig.app.get(page.path())).await.refused(404, code);

    let (_, second_delete) = rig.write_with_one_delete(create).await;
    rig.app.get(page.path()).await.expect(200);
    second_delete.release();
    rig.app.finish().await;
}
