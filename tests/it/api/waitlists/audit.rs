//! The audit sees each way in which entries, offers and holds can disagree.

use sqlx::AssertSqlSafe;

use super::*;

#[tokio::test]
async fn it_names_what_was_tampered_with() {
    let app = TestApp::start().await;
    app.open_sale(raffle(), &["nine"], 1).await;
    let ids = app.enter_many(3, "nine").await;
    app.open_now().await;
    app.offer_of(&in_drawn_order(&app.drawn().await, &ids)[0]).await;
    app.change_sale(json!({"paused": true})).await;
    let run = async |sql: &str| sqlx::raw_sql(AssertSqlSafe(sql)).execute(app.db()).await.unwrap();
    run("CREATE TABLE sound AS TABLE entries; CREATE TABLE sound_sales AS TABLE sales;
         CREATE TABLE sound_places AS TABLE places")
    .await;

    for (damage, check) in [
        ("DELETE FROM places; DELETE FROM entries WHERE status = 'waiting'", "waitlist"),
        ("DELETE FROM places", "places"),
        ("UPDATE places SET quantity = 2", "places"),
        ("UPDATE places SET is_only = false", "places"),
        (
            "UPDATE entries SET choice_skus = '{ten,eleven}', choice_quantities = '{1,1}' WHERE status = 'offered'",
            "offer",
        ),
        (
            "UPDATE entries SET status = 'closed' WHERE status = 'offered'; UPDATE sales SET waitlist_state.offered = 0",
            "offer",
        ),
        ("UPDATE sales SET waitlist_state.offered = 0", "waitlist"),
        ("UPDATE entries SET buyer = 'other' WHERE status = 'offered'", "offer"),
        ("UPDATE entries SET quantity = 2 WHERE status = 'offered'", "offer"),
        ("UPDATE entries SET order_id = id WHERE status = 'offered'", "offer"),
        (
            "UPDATE entries SET status = 'bought' WHERE status = 'offered'; UPDATE sales SET waitlist_state.offered = 0",
            "offer",
        ),
        (
            "UPDATE entries SET rank = '00000000-0000-0000-0000-000000000001' WHERE number = 2;
             UPDATE places SET rank = (SELECT rank FROM entries WHERE id = entry_id)",
            "draw",
        ),
        ("UPDATE sales SET waitlist_state.seed = 'another'", "draw"),
    ] {
        run(damage).await;
        let found = column(&app.get("/audit").await["discrepancies"], "check");
        assert!(!found.is_empty() && found.iter().all(|it| it == check), "{damage}: {found:?}");
        run("DELETE FROM entries; INSERT INTO entries TABLE sound;
             DELETE FROM places; INSERT INTO places TABLE sound_places;
             UPDATE sales SET waitlist_state = (SELECT waitlist_state FROM sound_sales)")
        .await;
    }
    app.finish().await;
}
