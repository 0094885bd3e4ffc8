//! What the command refuses, and how it goes on after it was cut off.

use flashstock::internals::local::Proxy;

use super::*;

const PRUNE: &[u8] = b"flashstock:prune";

#[tokio::test]
async fn a_time_in_the_future_or_the_last_day_is_refused_and_so_is_no_time() {
    let app = TestApp::start().await;
    app.create_sku("sneaker", 1).await;
    app.order(buy("sneaker")).await;
    app.age().await;

    for time in [from_now(DAY), from_now(0), from_now(-DAY + 600)] {
        let error = fails(&mut app.command(&["prune", "--before", &time])).await;
        assert!(error.contains("at least a day ago"), "{error}");
    }
    for args in [&["prune", "--before", "last week"][..], &["prune"]] {
        let error = fails(&mut app.command(args)).await;
        assert!(error.contains("--before"), "{error}");
    }

    let output = succeeds(&mut app.command(&["prune", "--before", &from_now(-DAY - 600)])).await;
    assert_eq!(output.stdout, b"deleted 1 orders, 0 entries, 2 events and 0 idempotency keys\n");
    app.finish().await;
}

#[tokio::test]
async fn one_that_is_cut_off_leaves_the_books_whole_and_the_next_does_the_rest() {
    let app = TestApp::start().await;
    app.open_sale(json!({"sale": "drop"}), &["sneaker"], 5000).await;
    for batch in 0..5 {
        let orders = (0..1000).map(|n| json!({"sku": "sneaker", "buyer": n}));
        let orders = post("/orders/batch", json!({"orders": Vec::from_iter(orders)}));
        app.send(orders.key(&batch.to_string())).await.expect(200);
    }
    let events = app.age().await;
    let all = Pruned { orders: 5000, entries: 0, events, keys: 5000 };
    assert_eq!(app.prune_dry().await, all);
    let (proxy, detour) = Proxy::before(app.database_url()).unwrap();
    let mut first_commit = proxy.hold_request(PRUNE);
    let pruning = tokio::spawn(app.pruning().env("DATABASE_URL", detour).output());
    first_commit.reached().await;
    let mut second_commit = proxy.hold_request(PRUNE);
    first_commit.release();

    second_commit.reached().await;
    second_commit.cut();

    let output = pruning.await.unwrap().unwrap();
    assert_eq!(output.status.code(), Some(1));
    assert!(String::from_utf8_lossy(&output.stderr).contains("run it again"), "{output:?}");
    let first = Pruned::of(&output);
    assert!((1..all.orders).contains(&first.orders), "{first:?}");
    app.audit().await;
    let rest = app.prune().await;
    assert_eq!([first.orders + rest.orders, first.events + rest.events], [all.orders, events]);
    let stored = app.stored().await;
    for table in ["orders", "order_index", "buyer_totals"] {
        assert_eq!(stored[table].len(), 0, "{table}");
    }
    app.finish().await;
}
