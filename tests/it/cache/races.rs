//! A reader stalls between its query and its fill, while the last unit is sold.

use std::time::{Duration, Instant};

use super::rig::{DELAY, NEVER, Page, Rig, WRITER, on_both_pages};
use crate::support::{buy, until};

on_both_pages!(
    one_delete_leaves_a_stale_entry_and_the_second_heals_it,
    a_fill_later_than_both_deletes_is_refused,
    the_ttl_heals_the_entry_if_the_writer_dies_between_its_deletes,
    no_reader_joins_a_fetch_older_than_the_delay,
    a_fill_that_this_instance_outdated_reaches_no_later_reader,
);

async fn one_delete_leaves_a_stale_entry_and_the_second_heals_it(page: Page) {
    let rig = Rig::stocked(NEVER, NEVER).await;
    let reader = rig.stall_reader(page).await;
    let began = Instant::now();
    let (_, second_delete) = rig.write_with_one_delete(buy("sneaker")).await;
    assert!(began.elapsed() >= DELAY, "the second delete came early");
    reader.resume().await;

    assert_eq!((rig.shown(page).await, rig.app.counts("sneaker").await), (1, [0, 0, 1]));
    // The cache never authorises a sale.
    rig.app.send(buy("sneaker")).await.refused(409, "insufficient_stock");
    assert_eq!(rig.shown(page).await, 1);

    second_delete.release();
    until("the second delete heals the entry", async || rig.shown(page).await == 0).await;
    rig.app.finish().await;
}

async fn a_fill_later_than_both_deletes_is_refused(page: Page) {
    let rig = Rig::stocked(DELAY, NEVER).await;
    let reader = rig.stall_reader(page).await;
    rig.write(buy("sneaker")).await;

    assert_eq!(page.stock(&reader.resume().await), 1, "the reader had the old row in hand");
    assert_eq!(rig.shown(page).await, 0);
    rig.app.finish().await;
}

async fn the_ttl_heals_the_entry_if_the_writer_dies_between_its_deletes(page: Page) {
    const TTL: Duration = Duration::from_secs(1);
    let mut rig = Rig::stocked(NEVER, TTL).await;
    let reader = rig.stall_reader(page).await;
    let (_, second_delete) = rig.write_with_one_delete(buy("sneaker")).await;
    rig.app.kill(WRITER).await;
    second_delete.cut();

    let filled = Instant::now();
    reader.resume().await;
    until("the entry expires", async || rig.shown(page).await == 0).await;
    assert!(filled.elapsed() >= TTL.mul_f32(0.9), "something other than the TTL healed it");
    rig.app.finish().await;
}

async fn no_reader_joins_a_fetch_older_than_the_delay(page: Page) {
    let rig = Rig::stocked(DELAY, NEVER).await;
    let stalled = rig.stall_reader(page).await;
    rig.write(buy("sneaker")).await;

    assert_eq!(rig.shown(page).await, 0);
    assert_eq!(page.stock(&stalled.resume().await), 1);
    assert_eq!(rig.shown(page).await, 0, "the late fill replaced a fresh entry");
    rig.app.finish().await;
}

async fn a_fill_that_this_instance_outdated_reaches_no_later_reader(page: Page) {
    // With this delay, neither a second delete nor the fill's deadline can help.
    let rig = Rig::stocked(NEVER, NEVER).await;
    let stalled = rig.stall_reader(page).await;
    rig.app.order(buy("sneaker")).await;

    assert_eq!(page.stock(&stalled.resume().await), 1);

    assert_eq!(rig.shown(page).await, 0);
}
