//! `POST /imports`.

use std::io::{Cursor, Write};

use flashstock::internals::local::Proxy;
use serde_json::json;
use zip::{ZipWriter, write::SimpleFileOptions};

use super::{assert_catalog, dry_run, upload, workbooks};
use crate::{servers, support::*};

#[tokio::test]
async fn a_preview_writes_nothing_and_says_what_the_command_says() {
    let app = TestApp::start().await;
    app.create_sku("MUG", 2).await;
    let list = "Type,SKU,In stock?,Stock\nsimple,MUG,1,5\nsimple,CAP,1,-2\nvariable,TEE,1,\nsimple,PIN,1,x\n";

    let preview = app.send(upload("preview=true&update=total", list)).await;

    let supply = |stock: i64| json!({"stock": stock, "supplied": stock, "shortfall": 0});
    let mug = json!({
        "line": 2, "sku": "MUG", "count": 5, "effect": "updated", "before": supply(2), "after": supply(5), "detail": null,
        "sale": null,
    });
    assert_eq!(preview.expect(200)["skus"][0], mug);
    assert_eq!([&preview["created"], &preview["updated"], &preview["bad_row_count"]], [1, 1, 1]);
    let notes = preview["notes"].as_array().unwrap().iter().map(|note| &note["examples"][0]);
    let said = notes
        .chain([&preview["bad_rows"][0]])
        .map(|it| format!("line {}: {}", it["line"], it["text"].as_str().unwrap()));
    let command = dry_run(&app, list, &["--update", "total", "--skip-bad-rows"]).await;
    assert_eq!(Vec::from_iter(said), Vec::from_iter(command.err.lines().skip(1)));
    assert_catalog(&app, &[("MUG", 2)]).await;
    app.finish().await;
}

#[tokio::test]
async fn a_bad_row_stops_the_file_unless_it_is_skipped() {
    let app = TestApp::start().await;
    let list = "sku,stock\ncap,5\ntee,x\n";
    let refusal = app.send(upload("", list)).await;
    assert!(refusal.refused(422, "invalid_request").text.contains("line 3: stock"));
    assert_catalog(&app, &[]).await;

    assert_eq!(app.send(upload("skip_bad_rows=true", list)).await.expect(200)["created"], 1);
    assert_catalog(&app, &[("cap", 5)]).await;
    app.finish().await;
}

#[tokio::test]
async fn it_takes_the_commands_options_and_shares_its_deliveries() {
    let app = TestApp::builder().keys().start().await;
    let list = "Style,Size,Location,Qty\ntee,S,Shop,4\ntee,S,Depot,7\ntee,S,Van,1\n";
    let query =
        "sku_column=Style&sku_column=Size&location=Shop&location=Depot&update=add&id=007&sale=drop";
    app.send(upload(query, list).bearer(SHOP_KEY)).await.refused(403, "forbidden");
    app.send(upload(query, list)).await.refused(404, "unknown_sale");
    app.send(upload("updates=add", list)).await.refused(422, "invalid_request");
    app.create_sale(json!({"sale": "drop"})).await;

    assert_eq!(app.send(upload(query, list)).await.expect(200)["id"], "007");
    assert_eq!(app.send(upload(query, list)).await.expect(200)["added_before"], 1);

    let again =
        super::import(app.url(), "sku,stock\ntee-S,11\n", &["--update", "add", "--id", "007"]);
    again.key(ADMIN_KEY).run().await.prints("1 added before");
    assert_catalog(&app, &[("tee-S", 11)]).await;
    assert_eq!(app.get("/skus/tee-S").await["sale"], "drop");
    app.finish().await;
}

#[tokio::test]
async fn a_file_past_a_limit_is_refused_whole() {
    let app = TestApp::start().await;
    let mut packed = ZipWriter::new(Cursor::new(Vec::new()));
    packed.start_file("xl/sharedStrings.xml", SimpleFileOptions::default()).unwrap();
    packed.write_all(&vec![b' '; (64 << 20) + 1]).unwrap();
    for (file, cause) in [
        (["sku,stock\n", &"a,1\n".repeat(100_001)].concat().into_bytes(), "over 100000 rows"),
        (packed.finish().unwrap().into_inner(), "unpacks to over 64 MiB"),
        (
            ["sku,stock", &",".repeat(20_000), "\na,1"].concat().into_bytes(),
            "line 1 has over 16384 cells",
        ),
        (
            ["sku,stock\na,1\n\"", &"é".repeat(3 << 20), "\",1\nb,1"].concat().into_bytes(),
            "line 3 has over",
        ),
        (workbooks::swollen(), "unpacks to over 64 MiB"),
    ] {
        let refusal = app.send(upload("skip_bad_rows=true", file)).await;
        assert!(refusal.refused(422, "invalid_request").text.contains(cause), "{}", refusal.text);
    }
    app.send(upload("", vec![b'\n'; (16 << 20) + 1])).await.refused(413, "too_large");
    assert_catalog(&app, &[]).await;
    app.finish().await;
}

#[tokio::test]
async fn a_file_that_is_stuck_turns_away_the_next_and_no_buyer() {
    let url = servers::database().await;
    let (proxy, detour) = Proxy::before(&url).unwrap();
    let builder = TestApp::builder().database_url(&url);
    let app =
        builder.settings(move |_, settings| settings.database_url = detour.clone()).start().await;
    app.create_sku("sneaker", 1).await;
    let (mut gate, client) = (proxy.hold_request(b"delivery DN-1"), app.at(0).clone());
    let rows: String = (0..999).map(|n| format!("s{n},1\n")).collect();
    let first = tokio::spawn(async move {
        client
            .send(upload("update=add&id=DN-1", format!("sku,stock\nimported-cap,5\n{rows}")))
            .await
    });
    gate.reached().await;

    app.send(upload("", "sku,stock\ntee,1\n")).await.refused(503, "overloaded");
    app.order(buy("sneaker")).await;

    gate.release();
    assert_eq!(first.await.unwrap().expect(200)["created"], 1_000);
    app.finish().await;
}

#[tokio::test]
async fn items_fail_alone_and_a_delivery_needs_its_id() {
    let app = TestApp::start().await;
    app.create_sku("cap", 1).await;
    app.order(buy("cap")).await;
    let items = json!([{"sku": "cap", "count": 0}, {"sku": "tee", "count": 2}]);
    let load =
        |update| app.post("/imports/items", json!({"terms": {"update": update}, "items": items}));

    load("add").await.refused(422, "invalid_request");
    let loaded = load("total").await;

    assert_eq!(
        [&loaded["outcomes"][0]["effect"], &loaded["outcomes"][1]["effect"]],
        ["refused", "created"]
    );
    app.finish().await;
}

#[tokio::test]
async fn an_update_names_every_new_sku_however_far_down_it_is() {
    let app = TestApp::start().await;
    let rows: String = (0..1_100).map(|n| format!("s{n},1\n")).collect();
    app.send(upload("", format!("sku,stock\n{rows}"))).await.expect(200);
    let list = format!("sku,stock\n{rows}typo,5\n");

    let preview = app.send(upload("preview=true&update=total", list.clone())).await;
    let loaded = super::import(app.url(), list, &["--update", "total"]).run().await;

    assert_eq!(preview["skus"][1_000]["sku"], "typo");
    loaded.prints("line 1102: created \"typo\" with stock 5");
    app.finish().await;
}
