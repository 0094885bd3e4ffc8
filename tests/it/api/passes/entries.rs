//! A buyer's browser on a waitlist.

use super::*;

async fn sold_out_list() -> TestApp {
    let app = with_passes().start().await;
    app.open_sale(drop_sale(), &["small", "large"], 0).await;
    app.add_waitlist().await;
    app
}

/// Supplies a unit, and gives the buyer's `GET /me` once it is offered.
async fn offered(app: &TestApp, buyer: &Client, sku: &str) -> Answer {
    app.post(&format!("/skus/{sku}/adjustments"), json!({"delta": 1})).await.expect(200);
    until("it is offered", async || buyer.get("/me").await["entry"]["status"] == "offered").await;
    buyer.get("/me").await
}

#[tokio::test]
async fn a_buyer_joins_changes_leaves_and_finds_their_entry_again() {
    let app = sold_out_list().await;
    let ann = app.browser_of("ann");
    assert_eq!(ann.get("/me").await["entry"], Value::Null);

    let entry = ann.send(join("drop", "small")).await;
    assert_eq!(entry.expect(201)["buyer"], "ann");
    assert_eq!(ann.send(join("drop", "small")).await.expect(200).body, entry.body);
    assert_eq!(ann.get(entry.header("location").unwrap()).await.body, entry.body);

    let changed = ann.send(change_entry(&entry.id(), "large")).await;
    assert_eq!(ann.get("/me").await["entry"], changed.expect(200).body);

    ann.send(leave(&entry.id())).await.expect(200);
    assert_eq!(ann.get("/me").await["entry"]["status"], "cancelled");
    let again = ann.send(join("drop", "small")).await;
    assert_eq!(ann.get("/me").await["entry"], again.expect(201).body);
    app.finish().await;
}

#[tokio::test]
async fn an_offer_is_among_the_holds_and_cannot_be_left_once_payment_has_begun() {
    let app = sold_out_list().await;
    let ann = app.browser_of("ann");
    let entry = ann.send(join("drop", "small")).await.expect(201).id();

    let me = offered(&app, &ann, "small").await;
    let offer = &me["holds"][0];
    assert_eq!(offer["id"], me["entry"]["order_id"]);
    assert_eq!(json!([offer["entry_id"], offer["in_payment"]]), json!([entry, false]));

    let offer = offer["id"].as_str().unwrap();
    app.send(act(offer, "extend").with("hold_seconds", 900)).await.expect(200);
    ann.send(leave(&entry)).await.refused(409, "order_in_payment");
    app.send(act(offer, "confirm")).await.expect(200);
    assert_eq!(ann.get("/me").await["entry"]["status"], "bought");
    app.finish().await;
}

#[tokio::test]
async fn a_pass_carries_its_weight_and_may_name_choices_in_its_sale() {
    let app = sold_out_list().await;
    app.create_sku("sock", 5).await;
    let member = |weight: Value| {
        let mut claims = claims("ann", "drop");
        claims["weight"] = weight;
        app.with_claims(&claims)
    };
    let choices = |skus: [&str; 2]| json!({"choices": skus.map(|sku| json!({"sku": sku}))});
    let enter = |skus| post("/sales/drop/entries", choices(skus));
    for weight in [json!(0), json!(101), json!(1.5), json!("3")] {
        member(weight).send(enter(["small", "large"])).await.expect(401);
    }
    let ann = member(json!(7));
    ann.send(enter(["small", "sock"])).await.refused(403, "forbidden");

    let entry = ann.send(enter(["small", "large"])).await;

    assert_eq!(entry.expect(201)["weight"], 7);
    let path = format!("/entries/{}", entry.id());
    ann.patch(&path, choices(["large", "sock"])).await.refused(403, "forbidden");
    ann.patch(&path, json!({"weight": 100})).await.refused(403, "forbidden");
    ann.patch(&path, choices(["large", "small"])).await.expect(200);
    let me = offered(&app, &ann, "small").await;
    assert_eq!(json!([me["entry"]["sku"], me["entry"]["weight"]]), json!(["small", 7]));

    // The entry stays with her when the order goes to Bob.
    let offer = me["entry"]["order_id"].as_str().unwrap();
    app.send(act(offer, "confirm")).await.expect(200);
    app.send(transfer(offer, "bob")).await.expect(200);
    let his = app.browser_of("bob").get(&format!("/orders/{offer}")).await;
    assert!(!his.expect(200).text.contains(&entry.id()), "{}", his.text);
    app.finish().await;
}
