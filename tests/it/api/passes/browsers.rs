//! What browsers and CDNs are told of the routes that take a pass.

use super::*;

const SHOP: &str = "https://shop.example";

async fn for_the_shops_pages(builder: Builder) -> TestApp {
    open_drop(builder.settings(|_, it| it.cors_origins = vec![SHOP.into()])).await
}

fn preflight(method: &str, path: &str, origin: &str) -> Request {
    Request::new(Method::OPTIONS, path)
        .header("origin", origin)
        .header("access-control-request-method", method)
        .header("access-control-request-headers", "authorization,idempotency-key")
}

#[tokio::test]
async fn the_shops_pages_may_call_each_route_that_takes_a_pass_and_read_its_errors() {
    let app = for_the_shops_pages(with_passes()).await;
    let document = app.get("/openapi.json").await;
    let mut checked = 0;

    for (path, item) in document["paths"].as_object().unwrap() {
        let path = path.replace("{id}", &uuid::Uuid::nil().to_string()).replace(['{', '}'], "");
        let operations = item.as_object().unwrap().iter();
        for (method, _) in operations.filter(|(_, it)| it["security"].to_string().contains("pass"))
        {
            let method = method.to_uppercase();
            let allowed = app.anonymous().send(preflight(&method, &path, SHOP)).await;
            assert_eq!(allowed.expect(200).header("access-control-allow-origin"), Some(SHOP));
            assert!(allowed.header("access-control-allow-methods").unwrap().contains(&method));
            assert!(
                allowed.header("access-control-allow-headers").unwrap().contains("authorization")
            );
            let stranger =
                app.anonymous().send(preflight(&method, &path, "https://other.example")).await;
            assert_eq!(stranger.header("access-control-allow-origin"), None);

            let request = Request::new(method.parse().unwrap(), &path).header("origin", SHOP);
            for browser in [app.browser_of("ann"), app.with_bearer("a.b.c")] {
                let answer = browser.send(request.clone()).await;
                assert_eq!(answer.header("access-control-allow-origin"), Some(SHOP), "{request:?}");
                assert!(
                    answer.header("access-control-expose-headers").unwrap().contains("retry-after")
                );
                assert_eq!(answer.header("cache-control"), Some("no-store"));
            }
            checked += 1;
        }
    }

    assert_eq!(checked, 9);
    let confirm = app.anonymous().send(preflight("POST", "/orders/x/confirm", SHOP)).await;
    assert_eq!(confirm.header("access-control-allow-origin"), None);
    let list = app.send(get("/orders").header("origin", SHOP)).await;
    assert_eq!(list.expect(200).header("access-control-allow-origin"), None);
    app.finish().await;
}

#[tokio::test]
async fn where_no_key_is_needed_the_shops_pages_still_need_a_pass() {
    let app = for_the_shops_pages(TestApp::builder().passes()).await;
    let from_a_page = buy("small").header("origin", SHOP);

    app.browser_of("ann").order(from_a_page.clone()).await;
    app.send(from_a_page.with("buyer", "bob")).await.refused(403, "forbidden");
    app.finish().await;
}
