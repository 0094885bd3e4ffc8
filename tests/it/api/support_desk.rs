//! What the console needs to know, to say only what is true.

use serde_json::{Value, json};

use super::steps::*;
use crate::support::*;

#[tokio::test]
async fn allocations_are_found_by_the_parts_that_a_sale_or_a_bundle_uses() {
    let app = TestApp::start().await;
    app.open_gig(30, 5).await;
    app.create_sku("hat", 1).await;
    app.send(allocate("guests", &[("floor", 20)])).await.expect(201);
    app.send(allocate("other", &[("hat", 1)])).await.expect(201);

    for (filter, names) in [
        ("sale=gig", vec!["guests"]),
        ("sku_or_parts=standard", vec!["guests"]),
        ("sku_or_parts=hat", vec!["other"]),
        ("sku=standard", vec![]),
    ] {
        let found = app.get(&format!("/allocations?{filter}")).await;
        assert_eq!(column(&found.expect(200)["allocations"], "allocation"), names, "{filter}");
    }
    app.finish().await;
}

#[tokio::test]
async fn a_released_allocation_tells_what_went_on_sale() {
    let app = TestApp::start().await;
    app.create_sku("hat", 9).await;
    app.send(allocate("press", &[("hat", 5)])).await.expect(201);
    app.order(buy("hat").with("allocation", "press")).await;

    app.post("/allocations/press/release", json!({})).await.expect(200);

    assert_eq!(app.get("/allocations/press").await["released_items"], lines(&[("hat", 4)]));
    app.finish().await;
}

#[tokio::test]
async fn an_export_of_a_sale_or_a_sku_has_only_its_own_lines() {
    let app = TestApp::start().await;
    app.open_sale(json!({"sale": "spring"}), &["cap", "hat"], 1).await;
    app.open_sale(json!({"sale": "autumn"}), &["coat"], 1).await;
    app.order(cart(&[("cap", 1), ("coat", 1), ("hat", 1)])).await;
    app.patch("/skus/hat", json!({"sale": "autumn"})).await.expect(200);

    for (filter, skus) in [
        ("sale=spring", vec!["cap", "hat"]),
        ("sale=autumn", vec!["coat"]),
        ("sku=hat", vec!["hat"]),
        ("sku=hat&sale=autumn", vec![]),
        ("status=confirmed", vec!["cap", "coat", "hat"]),
    ] {
        let export = app.get(&format!("/orders?format=csv&{filter}")).await;
        let rows = export.expect(200).text.lines().skip(1);
        assert_eq!(Vec::from_iter(rows.flat_map(|row| row.split(',').nth(7))), skus, "{filter}");
    }
    app.finish().await;
}

#[tokio::test]
async fn a_write_off_shows_in_its_orders_events_and_names_that_order() {
    let app = TestApp::start().await;
    app.create_sku("cap", 9).await;
    app.create_sku("hat", 9).await;
    let id = app.order(buy("hat").with("quantity", 3)).await;
    let one_back = || act(&id, "returns").with("items", lines(&[("hat", 1)]));

    app.send(one_back()).await.expect(200);
    app.send(one_back().with("restock", false)).await.expect(200);
    let exchange = act(&id, "exchange").with("items", lines(&[("cap", 1)]));
    app.send(exchange.with("restock", false)).await.expect(200);

    let each = |list: &Value, field: &str| {
        Value::from_iter(list.as_array().unwrap().iter().map(|it| it[field].clone()))
    };
    let events = app.get(&format!("/orders/{id}/events")).await;
    assert_eq!(each(&events["events"], "written_off"), json!([null, null, true, true]));
    let ledger = app.get("/skus/hat/adjustments").await;
    assert_eq!(each(&ledger["adjustments"], "order_id"), json!([id, id, null]));
    app.finish().await;
}

#[tokio::test]
async fn an_order_whose_buyer_was_erased_is_told_from_one_that_had_none() {
    let app = TestApp::start().await;
    app.create_sku("hat", 9).await;
    let anonymous = app.order(buy("hat")).await;
    let hers = app.order(buy("hat").with("buyer", "ann")).await;
    let passed_on = app.order(buy("hat").with("buyer", "ann")).await;
    app.send(act(&passed_on, "exchange").with("buyer", "bob")).await.expect(200);
    let is_erased = async |id: &str| app.get(&format!("/orders/{id}")).await["erased"] == true;

    app.post("/buyers/ann/erase", json!({})).await.expect(200);

    assert!(is_erased(&hers).await);
    assert!(!is_erased(&anonymous).await && !is_erased(&passed_on).await);
    app.send(act(&hers, "exchange").with("buyer", "cy")).await.expect(200);
    assert!(!is_erased(&hers).await);
    app.finish().await;
}

#[tokio::test]
async fn a_buyer_or_a_reference_is_found_in_any_case_and_with_stray_spaces() {
    let app = TestApp::start().await;
    app.create_sku("hat", 9).await;
    for reference in ["WEB-1002", "Web-1002 ", "WEB-10021", "web-1002 b", "WEB-100"] {
        app.order(buy("hat").with("buyer", "Zoë").with("reference", reference)).await;
    }
    app.open_sale(json!({"sale": "drop", "waitlist": {"offer_seconds": 60}}), &["cap"], 0).await;
    app.post("/sales/drop/entries", json!({"sku": "cap", "buyer": " ZOË"})).await.expect(201);

    for (text, buyers, references) in [
        ("web-1002 ", vec![], vec!["WEB-1002", "Web-1002 "]),
        ("zoë", vec![" ZOË", "Zoë"], vec![]),
        ("zo", vec![], vec![]),
        (" ", vec![], vec![]),
    ] {
        let found = app.get(&format!("/spellings?text={}", encode(text))).await;
        assert_eq!(found.expect(200).body, json!({"buyers": buyers, "references": references}));
    }
    app.finish().await;
}

#[tokio::test]
async fn nothing_new_gets_a_name_that_an_address_would_lose() {
    let app = TestApp::start().await;
    app.create_sku("...", 1).await;
    for name in [".", ".."] {
        for request in [
            post("/skus", json!({"sku": name, "stock": 1})),
            post("/sales", json!({"sale": name})),
            allocate(name, &[("...", 1)]),
            post("/imports", json!({})).raw(format!("sku,stock\n{name},1\n")),
        ] {
            app.send(request).await.refused(422, "invalid_request").names("one or two dots");
        }
    }
    app.finish().await;
}

#[tokio::test]
async fn a_preview_can_list_every_row() {
    let app = TestApp::start().await;
    let rows = String::from_iter((0..1001).map(|n| format!("good-{n},1\nbad-{n},x\n")));
    let file = post("/imports", json!({})).raw(format!("sku,stock\n{rows}"));

    for (query, count) in [("preview=true", 1000), ("preview=true&all_rows=true", 1001)] {
        let preview = app.send(file.clone().query(query)).await;
        let lengths = ["skus", "bad_rows"].map(|list| preview[list].as_array().unwrap().len());
        assert_eq!(lengths, [count, count]);
    }
    app.finish().await;
}

#[tokio::test]
async fn the_front_door_tells_whether_browsers_can_use_passes() {
    let origins = |_, it: &mut flashstock::internals::Settings| {
        it.cors_origins = vec!["https://shop.example".into()];
    };
    let (closed, open) =
        tokio::join!(TestApp::start(), TestApp::builder().passes().settings(origins).start());

    assert_eq!(
        closed.get("/front-door").await.body,
        json!({"takes_passes": false, "cors_origins": []})
    );
    assert_eq!(
        open.get("/front-door").await.body,
        json!({"takes_passes": true, "cors_origins": ["https://shop.example"]})
    );
}
