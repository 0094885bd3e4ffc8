//! What earlier releases stored is pruned like the rest.

use super::*;
use crate::service::upgrade::dumps::{FORMATS, finish, upgraded};

#[tokio::test]
async fn each_dump_loses_all_its_finished_orders_and_none_of_its_counts() {
    for format in FORMATS {
        let app = upgraded(format).await;
        let due = "SELECT count(*) FROM sales WHERE due_at <= now()";
        until("its lists are at rest", async || count(&app, due).await == 0).await;
        let events = app.age().await;
        // This instance has none of the dump's endpoints.
        sql(&app, "DELETE FROM webhooks").await.unwrap();
        let finished = "SELECT count(*) FROM orders WHERE status <> 'held'";
        let orders = count(&app, finished).await;
        assert!(orders > 0);
        let skus = app.get("/skus").await;
        let foretold = app.prune_dry().await;

        let pruned = app.prune().await;

        assert_eq!(pruned, foretold);
        assert_eq!([pruned.orders, pruned.events], [orders, events], "format {format}");
        assert_eq!(count(&app, finished).await, 0);
        assert_eq!(app.get("/skus").await.body, skus.body);
        finish(app).await;
    }
}
