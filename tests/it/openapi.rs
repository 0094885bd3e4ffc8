//! The OpenAPI document is complete, and its examples are true.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use crate::support::TestApp;

fn members(object: &Value) -> impl Iterator<Item = (&String, &Value)> {
    object.as_object().into_iter().flatten()
}

#[tokio::test]
async fn every_error_code_has_an_example_under_its_status() {
    let app = TestApp::start().await;
    let document = app.get("/openapi.json").await;
    assert_eq!(document["openapi"], "3.1.0");

    let operations = members(&document["paths"]).flat_map(|(_, item)| members(item));
    let holders = operations.map(|(_, operation)| operation).chain([&document["components"]]);
    let mut shown = BTreeSet::new();
    for (status, response) in holders.flat_map(|holder| members(&holder["responses"])) {
        for (_, example) in members(&response["content"]["application/problem+json"]["examples"]) {
            assert_eq!(&example["value"]["status"].to_string(), status);
            shown.insert(example["value"]["code"].as_str());
        }
    }
    let codes = document["components"]["schemas"]["Code"]["enum"].as_array().unwrap();
    assert_eq!(shown, codes.iter().map(Value::as_str).collect());
    app.finish().await;
}

#[tokio::test]
async fn the_example_orders_are_accepted() {
    let app = TestApp::start().await;
    app.create_sku("sneaker", 10).await;
    let document = app.get("/openapi.json").await;
    let body = |path: &str| &document["paths"][path]["post"]["requestBody"];
    for (_, example) in members(&body("/orders")["content"]["application/json"]["examples"]) {
        app.post("/orders", example["value"].clone()).await.expect(201);
    }
    assert_eq!(app.counts("sneaker").await, [4, 2, 4]);

    let confirm = body("/orders/{id}/confirm");
    assert_ne!(confirm["required"], true);
    let never_null = json!({"$ref": "#/components/schemas/Confirmation"});
    assert_eq!(confirm["content"]["application/json"]["schema"], never_null);
    app.finish().await;
}
