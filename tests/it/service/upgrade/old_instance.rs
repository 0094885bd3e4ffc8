//! A running instance of the first release sells on while a new one migrates and sells beside it.

use std::{
    cell::{Cell, OnceCell, RefCell},
    collections::BTreeMap,
};

use futures_util::future::join_all;
use rand::random_range;
use serde_json::{Value, json};
use sqlx::{Connection, PgConnection};

use super::first_release::{assert_kept, first_release};
use crate::support::*;

const SKUS: [&str; 2] = ["small", "large"];
const STOCK: i64 = 1_000_000;
const LIMIT: i64 = 6;
const SHOPPERS: usize = 16;
/// Every instance must give each of these, before the migration and after it.
const OUTCOMES: [&str; 8] = [
    "buy 201",
    "hold 201",
    "hold 409 buyer_limit_reached",
    "extend 200",
    "confirm 200",
    "cancel 200",
    "cancel 409 order_confirmed",
    "returns 200",
];

struct Shop {
    old: Client,
    new: OnceCell<Client>,
    /// By instance, the old one first.
    outcomes: RefCell<[BTreeMap<String, usize>; 2]>,
    carts: Cell<usize>,
    /// What the answers say was bought and not returned, by buyer, in the order of `SKUS`.
    kept: RefCell<BTreeMap<String, [i64; 2]>>,
}

impl Shop {
    /// To either instance, once there are two.
    async fn send(&self, step: &str, request: Request) -> Answer {
        let new = self.new.get().filter(|_| rand::random());
        let answer = new.unwrap_or(&self.old).send(request).await;
        assert!(matches!(answer.status, 200 | 201 | 409), "{step}: {}", answer.text);
        let outcome = format!("{step} {} {}", answer.status, answer.code()).trim_end().to_owned();
        *self.outcomes.borrow_mut()[usize::from(new.is_some())].entry(outcome).or_default() += 1;
        answer
    }

    /// One cart's life. Its buyer has others under way, and some of its steps race each other.
    async fn visit(&self) {
        let number = self.carts.replace(self.carts.get() + 1);
        let buyer = format!("buyer {}", number / 12);
        let items = SKUS.map(|sku| json!({"sku": sku}));
        let cart = order(json!({"items": items, "buyer": buyer})).key(&number.to_string());
        let (step, cart) = match random_range(0..8) {
            0 | 1 => ("buy", cart),
            2 => ("abandon", cart.with("hold_seconds", 1)),
            _ => ("hold", cart.with("hold_seconds", 600)),
        };
        let placed = self.send(step, cart.clone()).await;
        if placed.status != 201 {
            return;
        }
        let id = placed.id();
        assert_eq!(self.send("replay", cart).await.id(), id);
        let action = async |name| self.send(name, act(&id, name)).await.status == 200;
        if step == "hold" {
            let extend = self.send("extend", act(&id, "extend").with("hold_seconds", 900));
            let (_, confirmed, cancelled) =
                tokio::join!(extend, action("confirm"), action("cancel"));
            assert_ne!(confirmed, cancelled, "order {id}");
            if cancelled {
                return;
            }
        } else if step == "abandon" {
            return;
        }
        let keeps = async |item: &Value| {
            if rand::random() {
                return 1;
            }
            self.send("returns", act(&id, "returns").with("items", [item])).await.expect(200);
            0
        };
        let (small, large) = tokio::join!(keeps(&items[0]), keeps(&items[1]));
        let mut kept = self.kept.borrow_mut();
        let kept = kept.entry(buyer).or_default();
        *kept = [kept[0] + small, kept[1] + large];
    }

    async fn until_each_outcome(&self, times: usize, instances: usize) {
        self.outcomes.take();
        let has_all =
            |seen: &BTreeMap<_, _>| OUTCOMES.iter().all(|it| seen.get(*it) >= Some(&times));
        until("all has happened", async || self.outcomes.borrow()[..instances].iter().all(has_all))
            .await;
    }
}

async fn feed(client: &Client) -> Vec<Value> {
    let mut events = Vec::new();
    loop {
        let page = client.get(&format!("/events?limit=1000&after={}", events.len())).await;
        match page.expect(200)["events"].as_array().unwrap().as_slice() {
            [] => return events,
            more => events.extend_from_slice(more),
        }
    }
}

#[tokio::test]
#[ignore = "needs the first release's binary; `make test-upgrade` runs it"]
async fn it_sells_beside_a_new_one() {
    let empty = TestApp::builder().instances(0).start().await;
    let served = first_release(&empty).await;
    let old = served.client.clone();
    old.create_sale(json!({"sale": "drop", "per_buyer_limit": LIMIT})).await;
    for sku in SKUS {
        old.create_sku_with(json!({"sku": sku, "stock": STOCK, "sale": "drop", "segments": 4}))
            .await;
    }
    // The old instance prepares these statements before the tables change.
    let reads = ["/sales", "/sales/drop", "/skus", "/skus/small", "/orders?sale=drop"];
    join_all(reads.map(|path| old.get(path))).await;
    let (new, outcomes, carts, kept) = Default::default();
    let (shop, open) = (Shop { old: old.clone(), new, outcomes, carts, kept }, Cell::new(true));

    let shopper = async |_| {
        while open.get() {
            shop.visit().await;
        }
    };
    let upgrade = async {
        shop.until_each_outcome(20, 1).await;
        let app = TestApp::builder().database_url(empty.database_url()).start().await;
        shop.new.get_or_init(|| app.at(0).clone());
        shop.until_each_outcome(100, 2).await;
        open.set(false);
        app
    };
    let (app, _) = tokio::join!(upgrade, join_all((0..SHOPPERS).map(shopper)));

    let kept = shop.kept.take();
    assert!(kept.values().all(|[small, large]| small + large <= LIMIT), "{kept:?}");
    for (index, sku) in SKUS.into_iter().enumerate() {
        until("the abandoned holds have expired", async || app.counts(sku).await[1] == 0).await;
        let sold: i64 = kept.values().map(|units| units[index]).sum();
        assert_eq!([old.counts(sku).await, app.counts(sku).await], [[STOCK - sold, 0, sold]; 2]);
    }
    for path in reads {
        assert_kept(&old.get(path).await.expect(200).body, &app.get(path).await.body, path);
    }
    let (old_feed, new_feed) = (feed(&old).await, feed(&app).await);
    assert_eq!(old_feed.len(), new_feed.len());
    old_feed.iter().zip(&new_feed).for_each(|(old, new)| assert_kept(old, new, "/events"));
    println!("{} events; side by side, old and new: {:#?}", new_feed.len(), shop.outcomes.take());
    old.audit().await;
    app.finish().await;
}

#[tokio::test]
#[ignore = "needs the first release's binary; `make test-upgrade` runs it"]
async fn the_way_back_and_forward_again_is_as_the_manual_says() {
    let manual =
        include_str!("../../../../docs/deployment.md").split("### Going back").nth(1).unwrap();
    let mut steps = manual.split("```sql\n").skip(1).map(|rest| rest.split_once("```").unwrap().0);
    let app = TestApp::start().await;
    let mut database = PgConnection::connect(app.database_url()).await.unwrap();
    app.create_sale(json!({"sale": "drop", "per_buyer_limit": 2})).await;
    app.create_sku_with(json!({"sku": "small", "stock": 9, "sale": "drop"})).await;
    let purchase = buy("small").with("buyer", "ann");
    let hold = app.order(purchase.clone().with("hold_seconds", 600)).await;

    sqlx::raw_sql(steps.next().unwrap()).execute(&mut database).await.unwrap();
    let old = first_release(&app).await;
    old.client.send(act(&hold, "confirm")).await.expect(200);
    old.client.order(purchase.clone()).await;
    assert_eq!(feed(&old.client).await.len(), 5);
    old.client.audit().await;
    drop(old);

    sqlx::raw_sql(steps.next().unwrap()).execute(&mut database).await.unwrap();
    let again = TestApp::builder().database_url(app.database_url()).start().await;
    again.send(purchase).await.refused(409, "buyer_limit_reached");
    assert_eq!(again.counts("small").await, [7, 0, 2]);
    again.finish().await;
}
