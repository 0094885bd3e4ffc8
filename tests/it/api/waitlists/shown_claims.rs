//! The public routes say `waitlist_first` just when a purchase would be refused for a list.

use super::*;

/// On each route of each instance.
async fn assert_shown(app: &TestApp, sale: &str, sku: &str, is_claimed: bool) {
    let fresh = app.get(&format!("/stock/{sku}?fresh=true")).await;
    assert_eq!(fresh.expect(200)["waitlist_first"], is_claimed, "{sku}");
    for client in [app.at(0), app.at(1)] {
        let is_shown = async || {
            let page = client.get(&format!("/sales/{sale}/stock")).await;
            let on_page = page["skus"].as_array().unwrap().iter().find(|it| it["sku"] == sku);
            let alone = client.get(&format!("/stock/{sku}")).await;
            on_page == Some(&alone.body) && alone["waitlist_first"] == is_claimed
        };
        until(&format!("`{sku}` shows {is_claimed}"), is_shown).await;
    }
    if is_claimed {
        app.send(buy(sku)).await.refused(409, "waitlist_first");
    }
}

#[tokio::test]
async fn it_follows_the_entries_the_stock_and_the_sale() {
    let app = TestApp::pair().await;
    // The one offer that may be open is taken, so whoever fits goes on waiting.
    app.open_sale(with(queue(), "max_offers", json!(1)), &["nine", "ten", "eleven"], 2).await;
    app.offer_of(&app.enter("first", "eleven").await).await;
    app.open_gig(3, 9).await;
    app.patch("/skus/early", json!({"sale": "drop"})).await.expect(200);
    assert_shown(&app, "drop", "nine", false).await;
    assert_shown(&app, "gig", "standard", false).await;

    let ann = app.send(choose("ann", &[("nine", 1), ("ten", 3)])).await.id();
    assert_shown(&app, "drop", "nine", true).await;
    assert_shown(&app, "drop", "ten", false).await;
    app.supply("ten", 1).await;
    assert_shown(&app, "drop", "ten", true).await;

    // Outside the sale, only what the list could take of a shared part is kept.
    app.patch(&format!("/entries/{ann}"), json!({"sku": "early", "quantity": 2})).await.expect(200);
    assert_shown(&app, "drop", "nine", false).await;
    assert_shown(&app, "drop", "early", true).await;
    assert_shown(&app, "gig", "standard", false).await;
    app.order(buy("standard")).await;
    assert_shown(&app, "gig", "standard", true).await;

    app.change_sale(json!({"paused": true})).await;
    assert_shown(&app, "drop", "early", false).await;
    assert_shown(&app, "gig", "standard", true).await;
    app.send(cancel_sale("drop")).await.expect(200);
    assert_shown(&app, "gig", "standard", false).await;
    app.order(buy("standard")).await;
    app.finish().await;
}
