//! Who may call what.

use std::collections::BTreeSet;

use reqwest::Method;
use serde_json::json;

use crate::support::*;

#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
enum Role {
    Anyone,
    Read,
    Shop,
    Admin,
}

/// The contract's rule, which also binds any route added later.
fn needed(method: &Method, path: &str) -> Role {
    let open = ["/stock/{sku}", "/sales/{sale}/stock", "/healthz", "/readyz", "/openapi.json"];
    let for_entrants = ["/entries/{id}/status", "/sales/{sale}/draw", "/widget.js"];
    match *method {
        Method::GET if open.contains(&path) || for_entrants.contains(&path) => Role::Anyone,
        Method::GET => Role::Read,
        _ if path.starts_with("/orders") || path.contains("/entries") => Role::Shop,
        _ => Role::Admin,
    }
}

/// Every operation that the service documents, with a request for it.
async fn operations(app: &TestApp) -> Vec<(Role, Request)> {
    let document = app.anonymous().get("/openapi.json").await;
    let mut operations = Vec::new();
    for (path, item) in document.expect(200)["paths"].as_object().unwrap() {
        let filled = path.replace("{id}", &uuid::Uuid::nil().to_string()).replace(['{', '}'], "");
        for method in item.as_object().unwrap().keys() {
            let method: Method = method.to_uppercase().parse().unwrap();
            operations.push((needed(&method, path), Request::new(method, &filled)));
        }
    }
    assert!(operations.len() >= 23, "only {} operations are documented", operations.len());
    operations
}

#[tokio::test]
async fn every_route_admits_its_role_and_those_above_it() {
    let app = TestApp::builder().keys().settings(|_, settings| settings.lab = true).start().await;
    let mut operations = operations(&app).await;
    operations.push((Role::Read, get("/stock/sku?fresh=true")));
    operations.push((Role::Admin, get("/lab/strategies")));
    operations.extend(["/", "/docs", "/openapi.json"].map(|path| (Role::Anyone, get(path))));
    let callers = [
        (Role::Anyone, app.anonymous()),
        (Role::Read, app.with_bearer(READ_KEY)),
        (Role::Shop, app.with_bearer(SHOP_KEY)),
        (Role::Admin, app.with_bearer(ADMIN_KEY)),
    ];

    for (needed, request) in operations {
        for (role, client) in &callers {
            let answer = client.send(request.clone()).await;
            let context = format!("{role:?} got {} {} for {request:?}", answer.status, answer.text);
            if *role >= needed {
                assert!(
                    ![401, 403, 405].contains(&answer.status) && answer.status < 500,
                    "{context}"
                );
                assert_ne!(answer.code(), "not_found", "{context}");
            } else if *role == Role::Anyone {
                assert_eq!((answer.status, answer.code()), (401, "unauthorized"), "{context}");
                assert!(answer.header("www-authenticate").unwrap().starts_with("Bearer"));
            } else {
                assert_eq!((answer.status, answer.code()), (403, "forbidden"), "{context}");
            }
        }
    }
    app.finish().await;
}

#[tokio::test]
async fn only_a_whole_listed_key_is_accepted_and_none_is_echoed() {
    let next = "the-key-that-is-being-rotated-in";
    let builder = TestApp::builder().keys().settings(move |_, s| s.read_keys.push(next.into()));
    let app = builder.start().await;
    let send = async |value: &str| app.send(get("/skus").header("authorization", value)).await;

    for right in [format!("Bearer {READ_KEY}"), format!("Bearer {next}"), format!("bearer {next}")]
    {
        send(&right).await.expect(200);
    }
    for wrong in [
        format!("Bearer {}", &next[..next.len() - 1]),
        format!("Bearer {next}x"),
        format!("Bearer {}", next.to_uppercase()),
        format!("Basic {next}"),
        next.into(),
        "Bearer ".into(),
        "Bearer 钥匙".into(),
    ] {
        assert!(!send(&wrong).await.refused(401, "unauthorized").text.contains("rotated"));
    }
    app.finish().await;
}

#[tokio::test]
async fn with_no_keys_a_page_from_another_origin_changes_nothing() {
    let app = TestApp::start().await;
    app.create_sku("sneaker", 5).await;
    let id = app.order(super::steps::hold("sneaker")).await;
    let writes = operations(&app).await.into_iter().filter(|(role, _)| *role >= Role::Shop);
    let real = [buy("sneaker"), act(&id, "cancel")];

    // A form or a no-cors fetch is sent without a preflight, and some actions need no body.
    for request in writes.map(|(_, request)| request).chain(real) {
        for origin in ["https://other.example", "http://127.0.0.1:1", "null"] {
            app.send(request.clone().header("origin", origin)).await.refused(403, "forbidden");
        }
    }
    // A page whose name now resolves to loopback is its own origin, but not this host.
    let rebound = buy("sneaker").header("host", "other.example");
    app.send(rebound.header("origin", "http://other.example")).await.refused(403, "forbidden");

    assert_eq!(app.counts("sneaker").await, [4, 1, 0]);
    app.send(act(&id, "confirm").header("origin", app.url())).await.expect(200);
    app.finish().await;
}

#[tokio::test]
async fn with_no_keys_only_a_loopback_host_is_served() {
    let app = TestApp::start().await;
    let requests = operations(&app).await.into_iter().map(|(_, request)| request);

    for request in requests.chain(["/", "/docs", "/nowhere"].map(get)) {
        let answer = app.send(request.header("host", "other.example")).await;
        assert!(answer.refused(403, "forbidden").text.contains("`Host`"));
    }
    for host in ["localhost.example", "127.0.0.1.example:80", "192.0.2.1", "a b"] {
        app.send(get("/orders").header("host", host)).await.refused(403, "forbidden");
    }
    for host in ["localhost", "LOCALHOST:8080", "shop.localhost", "127.0.0.2:1", "[::1]:8080"] {
        app.send(get("/orders").header("host", host)).await.expect(200);
    }
    app.finish().await;

    let keyed = TestApp::builder().keys().start().await;
    keyed.send(get("/orders").header("host", "other.example")).await.expect(200);
    keyed.finish().await;
}

#[tokio::test]
async fn with_no_keys_serve_starts_only_if_allowed_and_only_on_loopback() {
    let app = TestApp::builder().instances(0).start().await;
    let refusal = async |mut serve: tokio::process::Command| {
        let output = tokio::time::timeout(PATIENCE, serve.output()).await;
        let output = output.expect("it does not serve").unwrap();
        assert!(!output.status.success());
        String::from_utf8(output.stderr).unwrap()
    };

    let mut by_default = app.command(&["serve", "--listen", "127.0.0.1:0"]);
    by_default.env_remove("FLASHSTOCK_ALLOW_NO_KEYS");
    let said = refusal(by_default).await;
    assert!(said.contains("FLASHSTOCK_ADMIN_KEYS") && said.contains("allow_no_keys"), "{said}");

    let said = refusal(app.command(&["serve", "--listen", "0.0.0.0:0"])).await;
    assert!(said.contains("FLASHSTOCK_ADMIN_KEYS") && said.contains("not a loopback"), "{said}");
}

#[tokio::test]
async fn every_route_that_needs_a_key_refuses_an_unknown_parameter() {
    let app = TestApp::builder().keys().settings(|_, settings| settings.lab = true).start().await;
    let mut operations = operations(&app).await;
    operations.push((Role::Admin, get("/lab/strategies")));

    for (role, request) in operations {
        let request = request.query("dry_run=true");
        let answer = app.send(request.clone()).await;
        if role == Role::Anyone {
            // Pages add their own, to defeat caches.
            assert_ne!(answer.status, 422, "{request:?}");
        } else {
            assert!(
                answer.refused(422, "invalid_request").text.contains("`dry_run`"),
                "{request:?}"
            );
            app.anonymous().send(request).await.refused(401, "unauthorized");
        }
    }
    app.finish().await;
}

#[tokio::test]
async fn a_parameter_that_asks_for_less_is_never_passed_over() {
    let app = TestApp::start().await;
    app.create_sku("sneaker", 5).await;
    let id = app.order(buy("sneaker").with("buyer", "ann")).await;
    let feed = app.get("/events").await;

    for request in [
        post("/buyers/ann/erase?dry_run=true", json!({})),
        act(&id, "returns").query("restock=false"),
        post("/skus/sneaker/adjustments?preview", json!({"delta": 1})),
    ] {
        app.send(request).await.refused(422, "invalid_request");
    }

    assert_eq!(app.get("/events?&").await.body, feed.body);
    app.finish().await;
}

#[tokio::test]
async fn the_lab_is_not_there_unless_switched_on() {
    let app = TestApp::start().await;
    app.get("/lab/strategies").await.refused(404, "not_found");
    assert_eq!(app.get("/readyz").await.expect(200)["lab"], json!(false));
    app.finish().await;
}

#[tokio::test]
async fn made_up_names_do_not_become_metrics() {
    let app = TestApp::start().await;
    let paths = ["/stock/made-up-", "/sales/made-up-", "/made-up-"];
    let answers = app.race((0..60).map(|n| get(&format!("{}{n}", paths[n % 3])))).await;
    assert_eq!(BTreeSet::from_iter(answers.iter().map(|answer| answer.status)), [404].into());

    let metrics = app.get("/metrics").await;

    assert!(metrics.expect(200).text.contains("route=\"/stock/{sku}\""));
    assert!(!metrics.text.contains("made-up"));
    app.finish().await;
}
