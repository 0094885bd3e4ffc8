//! Each sale's rules have a lock of their own.

use super::*;
use crate::service::rig::start;

const SLOW_PURCHASE: &str =
    "SELECT check_sales(ARRAY(SELECT s FROM sales s WHERE sale = 'slow'), '{}')";

#[tokio::test]
async fn a_slow_commit_keeps_only_its_own_sales_rules_from_changing() {
    let app = TestApp::start().await;
    for sale in ["slow", "changed", "selling"] {
        app.open_sale(json!({"sale": sale}), &[sale], 5).await;
    }
    let purchase = left_open(&app, SLOW_PURCHASE).await;
    let its_pause = start(&app, patch("/sales/slow", json!({"paused": true})));

    app.patch("/sales/changed", json!({"paused": true})).await.expect(200);
    app.order(buy("selling")).await;

    assert!(!its_pause.is_finished());
    purchase.rollback().await.unwrap();
    its_pause.await.unwrap().expect(200);
    app.finish().await;
}
