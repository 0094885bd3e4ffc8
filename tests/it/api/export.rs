//! Orders as CSV, for finance.

use std::collections::{BTreeSet, HashMap};

use super::steps::*;
use crate::support::*;

fn rows(export: &Answer) -> Vec<HashMap<String, String>> {
    assert!(export.expect(200).header("content-type").unwrap().starts_with("text/csv"));
    csv::Reader::from_reader(export.text.as_bytes()).deserialize().map(Result::unwrap).collect()
}

#[tokio::test]
async fn each_line_of_the_chosen_orders_is_a_row() {
    let app = TestApp::start().await;
    app.create_sku("a", 10).await;
    app.create_sku("运动鞋, \"red\"", 10).await;
    let id = app.order(cart(&[("a", 3), ("运动鞋, \"red\"", 2)]).with("buyer", "ann")).await;
    app.send(act(&id, "returns").with("items", lines(&[("a", 1)]))).await.expect(200);
    app.order(buy("a").with("buyer", "bob")).await;

    let export = app.get("/orders?buyer=ann&format=csv").await;

    let rows = rows(&export);
    let fields = ["id", "status", "buyer", "sku", "quantity", "returned"];
    let cells: Vec<_> = rows.iter().map(|row| fields.map(|field| row[field].as_str())).collect();
    let first = [&id, "confirmed", "ann", "a", "3", "1"];
    assert_eq!(cells, [first, [&id, "confirmed", "ann", "运动鞋, \"red\"", "2", "0"]]);
    let negotiated = app.send(get("/orders?buyer=ann").header("accept", "text/csv")).await;
    assert_eq!(negotiated.text, export.text);
    let nothing = app.get("/orders?buyer=nobody&format=csv").await;
    assert!(nothing.text.lines().eq(export.text.lines().take(1)), "{}", nothing.text);
    app.finish().await;
}

#[tokio::test]
async fn no_cell_is_a_formula() {
    let app = TestApp::start().await;
    let formulas = ["=1+1", "+1+1", "-1+1", "@SUM(A1)", " =1+1"];
    for text in formulas {
        app.create_sku(text, 1).await;
        app.order(buy(text).with("buyer", text).with("reference", text)).await;
    }

    let rows = rows(&app.get("/orders?format=csv").await);

    assert_eq!(rows.len(), formulas.len());
    for (row, text) in rows.iter().zip(formulas) {
        for field in ["sku", "buyer", "reference"] {
            assert_eq!(row[field], format!("'{text}"));
        }
    }
    app.finish().await;
}

#[tokio::test]
async fn an_export_does_not_stop_at_a_page() {
    let app = TestApp::start().await;
    app.create_sku("sneaker", 1100).await;
    let mut placed = BTreeSet::new();
    for _ in 0..11 {
        placed.extend(app.stampede(100, buy("sneaker")).await.ids());
    }

    let rows = rows(&app.get("/orders?format=csv").await);

    assert_eq!(rows.len(), 1100);
    assert_eq!(placed, rows.iter().map(|row| row["id"].clone()).collect());
    app.finish().await;
}
