//! Keeping SKUs that exist in step with the warehouse.

use flashstock::internals::local::Proxy;
use serde_json::json;

use super::{assert_catalog, dry_run, import};
use crate::support::{TestApp, buy};

const LIST: &str = "sku,stock\ncap,8\ntee,3\n";
const ADD: &[&str] = &["--update", "add"];

/// `cap` has had 10, of which 4 are sold.
async fn in_mid_sale() -> TestApp {
    let app = TestApp::start().await;
    app.create_sku("cap", 10).await;
    app.order(buy("cap").with("quantity", 4)).await;
    app
}

#[tokio::test]
async fn each_meaning_does_what_its_dry_run_shows_and_a_repeat_does_nothing() {
    for (meaning, stock, supplied) in [("add", 14, 18), ("total", 4, 8), ("set", 8, 12)] {
        let (app, flags) = (in_mid_sale().await, ["--update", meaning, "--reason", "count 7"]);
        let dry = dry_run(&app, LIST, &flags).await;
        dry.would_create("tee 3");
        dry.prints(&format!(
            "line 2: would change \"cap\": stock 6 -> {stock}, supplied 10 -> {supplied}\n"
        ));
        assert_catalog(&app, &[("cap", 6)]).await;

        import(app.url(), LIST, &flags)
            .run()
            .await
            .prints("created 1 SKU with 3 units; 1 already existed: 1 updated");
        import(app.url(), LIST, &flags).run().await.prints("2 already existed: 0 updated");

        assert_catalog(&app, &[("cap", stock), ("tee", 3)]).await;
        let history = app.get("/skus/cap/adjustments").await;
        assert_eq!(history["adjustments"].as_array().unwrap().len(), 2);
        assert_eq!(history["adjustments"][0]["reason"], "count 7");
        app.finish().await;
    }
}

#[tokio::test]
async fn a_delivery_is_added_again_only_under_a_new_id() {
    let app = in_mid_sale().await;
    let add = |list, id: &[&str]| import(app.url(), list, &[ADD, id].concat()).run();
    add(LIST, &[]).await.prints("1 updated");
    add("Qty;SKU\n3;tee\n8;cap\n", &[]).await.prints("2 added before (a new --id");
    assert_catalog(&app, &[("cap", 14), ("tee", 3)]).await;

    add(LIST, &["--id", "note 2"]).await.prints("2 updated");
    add("sku,stock\ncap,8\nbag,1\n", &["--id", "note 2"]).await.prints("1 added before");
    add("sku,stock\ncap,80\n", &["--id", "note 2"])
        .await
        .refuses("line 2: this SKU has had another count");
    assert_catalog(&app, &[("bag", 1), ("cap", 22), ("tee", 6)]).await;
    app.finish().await;
}

#[tokio::test]
async fn a_run_that_is_cut_off_is_finished_by_the_next() {
    let app = TestApp::start().await;
    let rows: String = (0..1_500).map(|n| format!("s{n},2\n")).collect();
    let list = format!("sku,stock\n{rows}");
    let (proxy, url) = Proxy::before(app.url()).unwrap();
    let mut second_part = proxy.hold_request(b"\"s1000\"");
    let first_run = tokio::spawn(import(&url, &list, ADD).run());
    second_part.reached().await;
    first_run.abort();
    assert_eq!(app.get("/totals").await["stock"], 2_000);

    let again = import(app.url(), &list, ADD).run().await;

    again.prints("created 500 SKUs").prints("1000 added before");
    assert_eq!(app.get("/totals").await["stock"], 3_000);
    app.finish().await;
}

#[tokio::test]
async fn two_runs_at_once_add_a_delivery_once() {
    let app = in_mid_sale().await;
    let (proxy, url) = Proxy::before(app.url()).unwrap();
    let mut gate = proxy.hold_request(b"POST /imports/items");
    let slow = tokio::spawn(import(&url, LIST, ADD).run());
    gate.reached().await;
    import(app.url(), LIST, ADD).run().await.prints("1 updated");
    gate.release();

    slow.await.unwrap().prints("2 added before");
    assert_catalog(&app, &[("cap", 14), ("tee", 3)]).await;
    app.finish().await;
}

#[tokio::test]
async fn a_total_brings_back_nothing_that_is_sold_during_the_import() {
    let app = in_mid_sale().await;
    let (proxy, url) = Proxy::before(app.url()).unwrap();
    let mut gate = proxy.hold_request(b"POST /imports/items");
    let run = tokio::spawn(import(&url, LIST, &["--update", "total"]).run());
    gate.reached().await;
    app.order(buy("cap").with("quantity", 3)).await;
    gate.release();

    run.await.unwrap().prints("1 updated");
    assert_eq!(app.counts("cap").await, [1, 0, 7]);
    app.finish().await;
}

#[tokio::test]
async fn a_total_below_what_is_sold_is_a_bad_row_unless_it_is_deferred() {
    let app = in_mid_sale().await;
    let (list, flags) = ("sku,stock\ntee,3\ncap,1\n", ["--update", "total", "--defer"]);
    import(app.url(), list, &flags[..2]).run().await.refuses("line 3: \"cap\" has 4 held or sold");
    assert_catalog(&app, &[("cap", 6)]).await;

    dry_run(&app, list, &flags).await.prints("stock 6 -> 0, supplied 10 -> 4, shortfall 0 -> 3");
    import(app.url(), list, &flags).run().await.prints("1 updated");

    assert_eq!(app.get("/skus/cap").await["shortfall"], 3);
    app.finish().await;
}

#[tokio::test]
async fn a_bundle_with_no_stock_of_its_own_is_a_bad_row() {
    let app = in_mid_sale().await;
    app.create_sku_with(json!({"sku": "tee", "uses": [{"sku": "cap"}]})).await;
    import(app.url(), LIST, ADD).run().await.refuses("line 3: \"tee\" has no stock of its own");
    assert_eq!(app.counts("cap").await, [6, 0, 4]);
    app.finish().await;
}

#[tokio::test]
async fn a_mended_delivery_is_finished_under_the_id_that_was_printed() {
    let app = in_mid_sale().await;
    let first =
        import(app.url(), "sku,stock\ncap,8\ntee,x\n", &[ADD, &["--skip-bad-rows"]].concat())
            .run()
            .await;
    let (said, _) = first.out.split_once("; give it when you load the mended file").unwrap();
    let id = said.rsplit(' ').next().unwrap();

    import(app.url(), LIST, &[ADD, &["--id", id]].concat()).run().await.prints("1 added before");

    assert_catalog(&app, &[("cap", 14), ("tee", 3)]).await;
    dry_run(&app, LIST, &["--update", "set", "--id", id]).await.refuses("--id is for --update add");
    app.finish().await;
}

#[tokio::test]
async fn a_shops_export_is_not_taken_for_a_total_in_silence() {
    let app = in_mid_sale().await;
    let export = |row| format!("source_code,sku,status,quantity\nmain,cap,{row}\n");
    let flags = ["--update", "total", "--defer"];
    dry_run(&app, export("1,6"), &flags)
        .await
        .notes("line 2: \"cap\": if the shop has taken what was sold");
    for row in ["0,10", "1,-1"] {
        dry_run(&app, export(row), &flags).await.refuses("its row is no total");
    }
    app.finish().await;
}
