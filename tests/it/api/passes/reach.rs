//! What a pass may call, and whose data it sees.

use std::collections::BTreeSet;

use super::*;

/// The contract's list. A route that is added later is closed to passes unless it is added here.
const FOR_PASSES: [&str; 9] = [
    "GET /me",
    "POST /orders",
    "GET /orders/{id}",
    "POST /orders/{id}/amend",
    "POST /orders/{id}/cancel",
    "POST /sales/{sale}/entries",
    "GET /entries/{id}",
    "PATCH /entries/{id}",
    "POST /entries/{id}/cancel",
];

#[tokio::test]
async fn of_every_operation_a_pass_reaches_only_those_on_the_list() {
    let app = open_drop(with_passes().settings(|_, settings| settings.lab = true)).await;
    let ann = app.browser_of("ann");
    let hold = ann.order(buy("small")).await;
    let document = app.get("/openapi.json").await;
    let mut reached = BTreeSet::new();
    let mut documented = BTreeSet::new();

    for (path, item) in document["paths"].as_object().unwrap() {
        let own = path.replace("{id}", &hold).replace("{sale}", "drop").replace("{sku}", "small");
        let own = own.replace("{buyer}", "ann").replace(['{', '}'], "");
        for (method, operation) in item.as_object().unwrap() {
            let method: Method = method.to_uppercase().parse().unwrap();
            let request = Request::new(method.clone(), &own);
            let is_public = app.anonymous().send(request.clone()).await.status != 401;
            let answer = ann.send(request).await;
            if !is_public && answer.code() != "forbidden" {
                reached.insert(format!("{method} {path}"));
            }
            if operation["security"].to_string().contains("pass") {
                documented.insert(format!("{method} {path}"));
            }
        }
    }

    assert!(document["paths"]["/skus/{sku}"]["delete"].is_object());
    assert_eq!(reached, FOR_PASSES.map(String::from).into());
    assert_eq!(documented, reached);
    for path in ["/stock/small?fresh=true", "/lab/strategies"] {
        ann.get(path).await.refused(403, "forbidden");
    }
    app.finish().await;
}

#[tokio::test]
async fn a_pass_cannot_name_what_is_the_shops_to_choose() {
    let app = open_drop(with_passes()).await;
    app.add_waitlist().await;
    let ann = app.browser_of("ann");
    let fields = json!({
        "buyer": "ann", "hold_seconds": 600, "reference": "cart", "presale": true, "weight": 100,
        "allocation": "press",
    });

    for (field, value) in fields.as_object().unwrap() {
        for request in [buy("small"), join("drop", "small")] {
            ann.send(request.with(field, value)).await.refused(403, "forbidden").names(field);
        }
    }
    for disguised in [
        r#"{"sku": "small", "\u0072eference": "cart"}"#,
        "\u{feff}{\"sku\": \"small\", \"reference\": \"cart\"}",
    ] {
        ann.send(buy("small").raw(disguised)).await.refused(403, "forbidden");
    }
    let twice = r#"{"sku": "small", "reference": "a", "reference": "b"}"#;
    ann.send(buy("small").raw(twice)).await.refused(422, "invalid_request");
    let wide = order(json!({"items": vec![json!({"sku": "small"}); 500]}));
    ann.send(wide).await.refused(413, "too_large").names("4 KiB");

    assert_eq!(app.counts("small").await, [5, 0, 0]);
    ann.order(buy("small").with("buyer", Value::Null)).await;
    app.finish().await;
}

#[tokio::test]
async fn a_pass_acts_in_its_own_sale_only() {
    let app = open_drop(with_passes()).await;
    let other = json!({"sale": "other", "per_buyer_limit": 5, "hold_seconds": 600, "waitlist": {"offer_seconds": 600}});
    app.open_sale(other, &["hat"], 5).await;
    app.create_sku("sock", 5).await;
    let ann = app.browser_of("ann");
    let elsewhere = app.with_claims(&claims("ann", "other"));
    let hat = elsewhere.order(buy("hat")).await;
    app.create_sku_with(json!({"sku": "rare", "stock": 0, "sale": "other"})).await;
    let entry = elsewhere.send(join("other", "rare")).await.expect(201).id();
    let shoe = ann.order(buy("small")).await;
    let mixed =
        json!({"items": lines(&[("small", 1), ("sock", 1)]), "buyer": "ann", "hold_seconds": 600});
    let mixed = app.order(order(mixed)).await;

    let cart = order(json!({"items": lines(&[("small", 1), ("hat", 1)])}));
    for request in [buy("hat"), buy("sock"), cart, resize(&shoe, "hat"), join("other", "hat")] {
        ann.send(request).await.refused(403, "forbidden");
    }
    for id in [&hat, &mixed] {
        for request in [get(&format!("/orders/{id}")), resize(id, "small"), act(id, "cancel")] {
            ann.send(request).await.refused(404, "unknown_order");
        }
    }
    for request in [get(&format!("/entries/{entry}")), change_entry(&entry, "hat"), leave(&entry)] {
        ann.send(request).await.refused(404, "unknown_entry");
    }

    let me = ann.get("/me").await;
    assert_eq!(column(&me["holds"], "id"), [shoe]);
    assert_eq!(me["entry"], Value::Null);
    assert_eq!(app.counts("hat").await, [4, 1, 0]);
    app.finish().await;
}

#[tokio::test]
async fn another_buyers_order_or_entry_is_as_unknown_as_none() {
    let app = open_drop(with_passes()).await;
    app.add_waitlist().await;
    app.create_sku_with(json!({"sku": "rare", "stock": 0, "sale": "drop"})).await;
    let ann = app.browser_of("ann");
    let held = ann.order(buy("small")).await;
    let paid = app.order(buy("small").with("buyer", "ann")).await;
    let entry = app.browser_of("cat").send(join("drop", "rare")).await.expect(201).id();
    let feed = app.get("/events").await;
    let nobodys = uuid::Uuid::nil().to_string();
    let requests = |id: &str| {
        [
            get(&format!("/orders/{id}")),
            resize(id, "large"),
            act(id, "cancel"),
            get(&format!("/entries/{id}")),
            change_entry(id, "large"),
            leave(id),
        ]
    };

    let bob = app.browser_of("bob");
    for id in [&held, &paid, &entry] {
        for (theirs, none) in requests(id).into_iter().zip(requests(&nobodys)) {
            let answer = bob.send(theirs).await;
            assert_eq!(answer.expect(404).text.replace(id, &nobodys), bob.send(none).await.text);
        }
    }

    let me = bob.get("/me").await;
    assert_eq!(json!([me["holds"], me["entry"], me["units"]]), json!([[], null, 0]));
    assert_eq!(app.get("/events").await.body, feed.body);
    app.finish().await;
}

#[tokio::test]
async fn a_transferred_order_is_the_new_buyers_and_shows_nothing_of_the_first() {
    let app = open_drop(with_passes()).await;
    let ann = app.browser_of("ann");
    let bob = app.browser_of("bob");
    let purchase = buy("small").key("k");
    let by_pass = ann.order(purchase.clone()).await;
    app.send(act(&by_pass, "confirm")).await.expect(200);
    let by_shop = app.order(buy("large").with("buyer", "ann").with("reference", "ann's")).await;

    for id in [&by_pass, &by_shop] {
        app.send(transfer(id, "bob")).await.expect(200);
        ann.get(&format!("/orders/{id}")).await.refused(404, "unknown_order");
        let his = bob.get(&format!("/orders/{id}")).await;
        assert!(!his.expect(200).text.contains("ann"), "{}", his.text);
    }

    ann.send(purchase).await.refused(404, "unknown_order");
    assert_eq!(ann.get("/me").await["units"], 0);
    assert_eq!(bob.get("/me").await["units"], 2);
    app.finish().await;
}
