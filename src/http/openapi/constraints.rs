//! What the handlers enforce and the derived OpenAPI schemas cannot say.

use serde_json::{Value, json};

/// An empty one counts as left out.
const PAGING: [&str; 3] = ["after", "last", "limit"];

pub fn add(document: &mut Value) {
    let schemas = &mut document["components"]["schemas"];
    for order in ["NewOrder", "BatchedOrder"] {
        let forms = [form(&["sku"], &["items"]), form(&["items"], &["sku", "quantity"])];
        require_one(&mut schemas[order], &forms);
    }
    let single = form(&["sku"], &["choices"]);
    require_one(&mut schemas["NewEntry"], &[single, form(&["choices"], &["sku", "quantity"])]);
    require_one(
        &mut schemas["EntryPatch"],
        &[form(&[], &["choices"]), form(&[], &["sku", "quantity"])],
    );
    require_one(&mut schemas["Exchange"], &[form(&["items"], &[]), form(&["buyer"], &[])]);
    for adjustment in ["NewAdjustment", "SkuAdjustment"] {
        require_one(
            &mut schemas[adjustment],
            &[
                form(&["delta"], &["supplied", "stock", "expected_stock"]),
                form(&["stock", "expected_stock"], &["delta", "supplied"]),
                form(&["supplied"], &["delta", "stock", "expected_stock"]),
            ],
        );
    }

    schemas["NewSku"]["if"] = json!({"properties": {"stock": {"type": "null"}}});
    schemas["NewSku"]["then"] =
        json!({"required": ["uses"], "properties": {"uses": {"type": "array", "minItems": 1}}});

    for item in document["paths"].as_object_mut().into_iter().flat_map(|paths| paths.values_mut()) {
        let parameters = item.pointer_mut("/get/parameters").and_then(Value::as_array_mut);
        for parameter in parameters.into_iter().flatten() {
            if PAGING.iter().any(|name| parameter["name"] == *name) {
                parameter["allowEmptyValue"] = true.into();
            }
        }
        // The derive turns "the body may be left out" into "the body may be `null`".
        if let Some(body) = item.pointer_mut("/post/requestBody/content/application~1json/schema")
            && let Some(choices) = body["oneOf"].as_array()
            && let Some(object) = choices.iter().find(|choice| choice["type"] != "null")
        {
            *body = object.clone();
        }
    }
}

/// Validators heed a condition, and generators pass over it. A bare `oneOf` would cost a generated
/// client the object's fields.
fn require_one(schema: &mut Value, forms: &[Value]) {
    schema["if"] = json!({"not": {"anyOf": &forms[1..]}});
    schema["then"] = forms[0].clone();
}

/// One way to fill in a body. A field that is `null` counts as left out.
fn form(with: &[&str], without: &[&str]) -> Value {
    let present = with.iter().map(|&field| (field, json!({"not": {"type": "null"}})));
    let absent = without.iter().map(|&field| (field, json!({"type": "null"})));
    let properties = Value::from_iter(present.chain(absent));
    json!({"required": with, "properties": properties})
}
