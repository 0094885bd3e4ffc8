//! Entries with several choices, and with weights.

use std::collections::BTreeMap;

use rand::{Rng, SeedableRng, rngs::StdRng, seq::IndexedRandom};

use super::*;
use crate::service::rig::{count, sql};

const SIZES: [&str; 4] = ["eight", "nine", "ten", "eleven"];

fn ticket(draw: &Value, id: &str, weight: i64) -> [u8; 32] {
    let text = format!(
        "{}:{}:{id}",
        draw["seed"].as_str().unwrap(),
        draw["public_value"].as_str().unwrap()
    );
    let tries = (1..=weight).map(|n| if n == 1 { text.clone() } else { format!("{text}:{n}") });
    tries.map(|text| Sha256::digest(text).into()).min().unwrap()
}

#[tokio::test]
async fn the_winners_are_those_that_the_published_draw_gives() {
    for waits_for_value in [false, true] {
        let app = TestApp::pair().await;
        app.open_sale(with(raffle(), "wait_for_value", json!(waits_for_value)), &SIZES, 15).await;
        let mut random = StdRng::seed_from_u64(waits_for_value.into());
        let entrants = Vec::from_iter((0..120).map(|_| {
            let count = random.random_range(1..=3);
            let sizes = Vec::from_iter(SIZES.choose_multiple(&mut random, count));
            let choices = sizes.into_iter().map(|size| (*size, random.random_range(1..=2)));
            (Vec::from_iter(choices), *[1, 1, 2, 100].choose(&mut random).unwrap())
        }));
        let requests = entrants.iter().enumerate().map(|(number, (choices, weight))| {
            choose(&format!("fan {number}"), choices).with("weight", weight)
        });
        let entries = app.race(requests).await;

        app.open_now().await;
        if waits_for_value {
            app.post("/sales/drop/draw", json!({"public_value": "round 7"})).await.expect(200);
        }

        let draw = app.drawn().await;
        let mut in_line = Vec::from_iter(entries.iter().map(Answer::id).zip(&entrants));
        in_line.sort_by_cached_key(|(id, (_, weight))| ticket(&draw, id, *weight));
        assert_eq!(draw["entries"], Value::from_iter(in_line.iter().map(|(id, _)| &**id)));
        assert_eq!(draw["weights"], Value::from_iter(in_line.iter().map(|(_, it)| it.1)));
        let mut stock = BTreeMap::from(SIZES.map(|size| (size, 15)));
        let mut winners = Vec::new();
        for (id, (choices, _)) in &in_line {
            if let Some((size, pairs)) = choices.iter().find(|(size, pairs)| stock[size] >= *pairs)
            {
                *stock.get_mut(size).unwrap() -= pairs;
                winners.push(json!([id, size, pairs]));
            }
        }
        let offers = async || app.events("entry.offered").await;
        let left = "SELECT sum(stock)::bigint FROM stock";
        until("all is offered", async || count(&app, left).await <= stock.values().sum()).await;
        assert_eq!(table(&offers().await, &["entry_id", "sku", "quantity"]), json!(winners));

        app.audit().await;
        sql(&app, "UPDATE entries SET weight = NULL WHERE weight = 100").await.unwrap();
        let mut found = column(&app.get("/audit").await["discrepancies"], "check");
        // Under a public value, a waiting entry's places are also held against its weight.
        found.retain(|check| check != "places");
        assert!(!found.is_empty() && found.iter().all(|check| check == "draw"), "{found:?}");
    }
}

#[tokio::test]
async fn an_entry_has_one_place_in_the_line_of_each_choice_and_one_offer() {
    let app = TestApp::start().await;
    app.open_sale(queue(), &["nine", "ten"], 0).await;
    let wish = choose("ann", &[("nine", 4), ("ten", 1), ("nine", 2)]).with("weight", 3);
    let ann = app.send(wish.clone()).await;
    let bob = app.send(join("bob", "ten")).await;
    let fields = ["sku", "quantity", "choices", "weight"];
    let hers = lines(&[("nine", 4), ("ten", 1), ("nine", 2)]);
    assert_eq!(ann.expect(201).fields(&fields), json!(["nine", 4, hers, 3]));
    assert_eq!(bob.fields(&fields), json!(["ten", 1, lines(&[("ten", 1)]), 1]));
    let joined = table(&app.events("entry.joined").await, &["choices", "weight"]);
    assert_eq!(joined, json!([[hers, 3], [null, null]]));
    assert_eq!(app.send(wish.clone()).await.expect(200).id(), ann.id());
    app.send(wish.with("weight", 4)).await.refused(409, "entry_exists");
    app.until_shown(&format!("/entries/{}/status", bob.id()), "/position", json!(2)).await;

    app.supply("nine", 3).await;

    let offer = app.offer_of(&ann.id()).await;
    let offered = app.get(&format!("/entries/{}", ann.id())).await;
    assert_eq!(offered.fields(&fields), json!(["nine", 2, hers, 3]));
    app.send(act(&offer, "cancel")).await.expect(200);

    let path = format!("/entries/{}", bob.id());
    let changed = app.patch(&path, json!({"choices": lines(&[("nine", 5), ("ten", 2)])})).await;
    assert_eq!(changed.expect(200).fields(&["sku", "quantity"]), json!(["nine", 5]));
    app.patch(&path, json!({"quantity": 1})).await.refused(422, "invalid_request").names("choices");
    app.audit().await;
    let single = app.patch(&path, json!({"sku": "ten", "quantity": 1})).await;
    assert_eq!(single.expect(200)["choices"], lines(&[("ten", 1)]));
    assert_eq!(app.events("entry.changed").await[1]["previous_choices"], changed["choices"]);
    app.supply("ten", 5).await;
    app.offer_of(&bob.id()).await;
    assert_eq!(app.counts("ten").await, [4, 1, 0]);
    app.finish().await;
}

#[tokio::test]
async fn choices_and_weights_that_make_no_sense_are_named_and_change_nothing() {
    let app = TestApp::start().await;
    let mut sale = raffle();
    sale["per_buyer_limit"] = json!(9);
    app.open_sale(sale, &["nine", "ten"], 0).await;
    app.open_sale(json!({"sale": "other"}), &["hat"], 0).await;
    let path = format!("/entries/{}", app.enter("bob", "nine").await);
    let feed = app.feed().await;
    let too_many = Vec::from_iter((1..=9).rev().map(|quantity| ("nine", quantity)));

    for (choices, status, code, cause) in [
        (&[("nine", 1), ("nine", 1)][..], 422, "invalid_request", "`nine` is repeated"),
        (&[("nine", 1), ("ten", 1), ("nine", 2)], 422, "invalid_request", "`nine` is repeated"),
        (&[], 422, "invalid_request", "choices"),
        (&too_many, 422, "invalid_request", "1 to 8"),
        (&[("nine", 0)], 422, "invalid_request", "quantity"),
        (&[("nine", 1), ("hat", 1)], 422, "invalid_request", "`hat` is not in sale"),
        (&[("nine", 1), ("none", 1)], 404, "unknown_sku", "none"),
        (&[("nine", 1), ("ten", 10)], 409, "buyer_limit_reached", "9"),
    ] {
        for request in [choose("ann", choices), patch(&path, json!({"choices": lines(choices)}))] {
            app.send(request).await.refused(status, code).names(cause);
        }
    }
    for (request, cause) in [
        (join("ann", "nine").with("weight", 0), "weight"),
        (join("ann", "nine").with("weight", 101), "weight"),
        (patch(&path, json!({"weight": 2})), "weight"),
        (choose("ann", &[("nine", 1)]).with("sku", "ten"), "choices"),
        (choose("ann", &[("nine", 1)]).with("quantity", 1), "choices"),
        (post("/sales/drop/entries", json!({"buyer": "ann"})), "sku"),
        (
            patch("/sales/drop", json!({"waitlist": {"offer_seconds": 9, "save_seconds": -1}})),
            "save_seconds",
        ),
    ] {
        app.send(request).await.refused(422, "invalid_request").names(cause);
    }

    assert_eq!(app.feed().await, feed);
    app.send(choose("ann", &too_many[1..])).await.expect(201);
    app.finish().await;
}

#[tokio::test]
async fn the_list_gets_what_an_exchange_gives_back_and_the_room_that_a_transfer_makes() {
    let app = TestApp::start().await;
    let mut sale = queue();
    sale["per_buyer_limit"] = json!(1);
    app.open_sale(sale, &["nine", "ten", "eleven"], 1).await;
    let paid = app.order(buy("nine").with("buyer", "bob")).await;
    let ann = app.enter("ann", "nine").await;
    let hers = app.order(buy("eleven").with("buyer", "ann")).await;
    let cat = app.send(choose("cat", &[("eleven", 1), ("nine", 1)])).await.id();

    // Ann is first, and at her limit.
    app.send(exchange(&paid, &[("ten", 1)])).await.expect(200);
    app.offer_of(&cat).await;
    app.supply("nine", 1).await;
    app.send(transfer(&hers, "dan")).await.expect(200);

    app.send(buy("nine").with("buyer", "eve")).await.expect(409);
    app.offer_of(&ann).await;
    app.finish().await;
}
