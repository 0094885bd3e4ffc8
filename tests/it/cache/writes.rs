//! Every kind of change is on both pages, at another instance, by the time it is answered.

use serde_json::{Value, json};

use super::rig::{NEVER, Page, Rig};
use crate::support::{Request, act, buy, patch, post, until};

/// Reading also fills both entries again, for the next change to delete.
async fn shown(rig: &Rig) -> Value {
    let figures = |row: &Value| json!([row["stock"], row["held"], row["sold"], row["state"]]);
    let sku = figures(&rig.app.get(Page::Sku.path()).await.expect(200).body);
    assert_eq!(sku, figures(&rig.app.get(Page::Sale.path()).await.expect(200)["skus"][0]));
    sku
}

#[tokio::test]
async fn the_first_delete_covers_every_change_to_a_count_or_a_rule() {
    let rig = Rig::stocked(NEVER, NEVER).await;
    let change = async |request: Request, expected: Value| {
        shown(&rig).await;
        let (answer, second_delete) = rig.write_with_one_delete(request).await;
        assert_eq!(shown(&rig).await, expected);
        second_delete.release();
        answer
    };
    let hold = || buy("sneaker").with("hold_seconds", 600);

    let id = change(hold(), json!([0, 1, 0, "all_held"])).await.id();
    change(act(&id, "cancel"), json!([1, 0, 0, "on_sale"])).await;
    let id = change(hold(), json!([0, 1, 0, "all_held"])).await.id();
    change(act(&id, "confirm"), json!([0, 0, 1, "sold_out"])).await;
    change(act(&id, "returns"), json!([1, 0, 0, "on_sale"])).await;
    let restock = post("/skus/sneaker/adjustments", json!({"delta": 4}));
    change(restock, json!([5, 0, 0, "on_sale"])).await;
    change(patch("/sales/drop", json!({"paused": true})), json!([5, 0, 0, "paused"])).await;
    rig.app.finish().await;
}

#[tokio::test]
async fn a_sku_that_moves_leaves_one_page_and_joins_the_other() {
    let rig = Rig::stocked(NEVER, NEVER).await;
    rig.write(post("/sales", json!({"sale": "outlet", "paused": true}))).await;
    let pages = async || {
        let mut pages = vec![rig.app.get("/stock/sneaker").await["state"].clone()];
        for path in ["/sales/drop/stock", "/sales/outlet/stock"] {
            pages.push(rig.app.get(path).await["skus"].as_array().unwrap().len().into());
        }
        Value::from(pages)
    };
    assert_eq!(pages().await, json!(["on_sale", 1, 0]));

    let moved = patch("/skus/sneaker", json!({"sale": "outlet"}));
    let (_, second_delete) = rig.write_with_one_delete(moved).await;
    assert_eq!(pages().await, json!(["paused", 0, 1]));
    second_delete.release();
    rig.app.finish().await;
}

#[tokio::test]
async fn a_hold_that_expires_comes_back_on_both_pages() {
    let rig = Rig::stocked(NEVER, NEVER).await;
    rig.write(buy("sneaker").with("hold_seconds", 600)).await;
    assert_eq!(shown(&rig).await, json!([0, 1, 0, "all_held"]));

    sqlx::query("UPDATE orders SET expires_at = now()").execute(rig.app.db()).await.unwrap();
    for page in [Page::Sku, Page::Sale] {
        until("the unit is back", async || rig.shown(page).await == 1).await;
    }
    rig.app.finish().await;
}
