//! The public status route.

use super::*;

async fn standing(client: &Client, id: &str) -> Answer {
    client.get(&format!("/entries/{id}/status")).await.expect(200).clone()
}

async fn position(client: &Client, id: &str) -> i64 {
    standing(client, id).await["position"].as_i64().unwrap()
}

#[tokio::test]
async fn a_page_on_any_instance_follows_its_entry_from_before_the_draw_to_the_end() {
    let app = TestApp::pair().await;
    app.open_sale(with(raffle(), "wait_for_value", json!(true)), &["nine"], 0).await;
    let id = app.enter("ann", "nine").await;
    let shows = async |fields: &[&str], expected: Value| {
        for instance in [app.at(0), app.at(1)] {
            until("the page shows it", async || {
                standing(instance, &id).await.fields(fields) == expected
            })
            .await;
        }
    };
    let before = json!({
        "status": "waiting", "position": null, "sku": "nine", "stock": 0, "state": "upcoming",
        "expires_at": null, "poll_after_ms": 30_000,
    });
    for instance in [0, 1, 0, 1] {
        assert_eq!(standing(app.at(instance), &id).await.body, before);
    }

    app.open_now().await;
    app.post("/sales/drop/draw", json!({"public_value": "7"})).await.expect(200);
    shows(&["position", "state", "poll_after_ms"], json!([1, "sold_out", 1000])).await;
    app.send(adjust("nine", json!({"delta": 3}))).await.expect(200);
    let offer = app.offer_of(&id).await;
    shows(&["status", "position", "stock"], json!(["offered", null, 2])).await;
    let extended = app.send(act(&offer, "extend").with("hold_seconds", 900)).await;
    shows(&["expires_at"], json!([extended["expires_at"]])).await;
    app.send(act(&offer, "confirm")).await.expect(200);
    shows(&["status", "expires_at"], json!(["bought", null])).await;
    app.finish().await;
}

#[tokio::test]
async fn a_position_counts_those_who_want_the_same_sku_and_is_never_too_low() {
    let app = TestApp::start().await;
    app.open_sale(queue(), &["nine", "ten"], 0).await;
    app.drawn().await;
    let mut ids = Vec::new();
    for (buyer, sku) in ["ten", "nine", "ten", "nine"].iter().enumerate() {
        ids.push(app.enter(&buyer.to_string(), sku).await);
    }
    let settles_at = async |id, expected| {
        until("it is exact", async || {
            let shown = position(&app, id).await;
            assert!(shown >= expected);
            shown == expected
        })
        .await;
    };
    settles_at(&ids[3], 2).await;

    app.patch(&format!("/entries/{}", ids[0]), json!({"sku": "nine"})).await.expect(200);
    settles_at(&ids[3], 3).await;
    assert_eq!(standing(&app, &ids[0]).await["sku"], "nine");
    app.enter("early", "nine").await;
    let last = app.enter("last", "nine").await;
    settles_at(&last, 5).await;
    app.send(leave(&ids[1])).await.expect(200);
    assert_eq!(standing(&app, &ids[1]).await["status"], "cancelled");
    settles_at(&last, 4).await;

    app.change_sale(json!({"ends_at": from_now(0)})).await;
    assert_eq!(
        standing(&app, &last).await.fields(&["status", "position"]),
        json!(["closed", null])
    );
    app.finish().await;
}

#[tokio::test]
async fn far_back_a_position_is_rounded_up_by_under_one_percent() {
    let app = TestApp::start().await;
    app.open_sale(raffle(), &["nine"], 0).await;
    let ids = app.enter_many(1025, "nine").await;
    app.open_now().await;
    let order = in_drawn_order(&app.drawn().await, &ids);
    until("the list is sampled", async || position(&app, &order[0]).await == 1).await;

    for (place, shown) in [(999, 999), (1000, 1000), (1001, 1010), (1020, 1020), (1021, 1025)] {
        let answer = standing(&app, &order[place - 1]).await;
        assert_eq!(answer.fields(&["position", "poll_after_ms"]), json!([shown, shown * 10]));
    }
    app.finish().await;
}

#[tokio::test]
async fn a_waiting_entry_is_read_from_postgres_once() {
    let app = TestApp::start().await;
    app.open_sale(raffle(), &["nine"], 0).await;
    let id = app.enter("ann", "nine").await;
    standing(&app, &id).await;
    let mut blocker = app.db().begin().await.unwrap();
    sqlx::query("LOCK TABLE entries").execute(&mut *blocker).await.unwrap();

    assert_eq!(standing(&app, &id).await["status"], "waiting");

    blocker.rollback().await.unwrap();
    let made_up = format!("/entries/{}/status", uuid::Uuid::new_v4());
    app.get(&made_up).await.refused(404, "unknown_entry");
    app.finish().await;
}
