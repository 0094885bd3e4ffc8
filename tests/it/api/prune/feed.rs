//! No reader of the feed skips pruned events in silence.

use super::*;

#[tokio::test]
async fn a_reader_who_is_behind_is_told_and_one_who_is_not_goes_on() {
    let app = TestApp::start().await;
    app.create_sku("sneaker", 5).await;
    app.order(buy("sneaker")).await;
    app.age().await;
    let cursor = async |query: &str| {
        app.get(&format!("/events?{query}")).await["next"].as_str().unwrap().to_owned()
    };
    let behind = cursor("limit=1").await;
    let caught_up = cursor("limit=2").await;

    assert_eq!(app.prune().await.events, 2);

    assert_eq!(cursor("").await, caught_up);
    let newer = app.order(buy("sneaker")).await;
    for after in [&behind, "1", "0"] {
        app.get(&format!("/events?after={after}")).await.refused(410, "pruned").names("up to 2");
    }
    for query in [&format!("after={caught_up}"), "after=2", "last=100", ""] {
        let page = app.get(&format!("/events?{query}")).await;
        let events = page.expect(200)["events"].as_array().unwrap();
        assert_eq!(table(events, &["id", "order_id"]), json!([["3", newer]]), "{query}");
    }
    app.finish().await;
}
