//! The report of a sale that has run for long comes from its sums by ten minutes.

use time::{Duration, OffsetDateTime, format_description::well_known::Rfc3339};

use super::*;

/// The start of an hour.
const START: i64 = 1_577_836_800;

/// Each of these seconds after `START` has 2 orders, 3 refusals and a lapse. Two connections have counted
/// each ten minutes, and one of them has taken an order back out.
async fn counted_in(seconds: &str) -> TestApp {
    let app = TestApp::start().await;
    app.create_sale(json!({"sale": "drop"})).await;
    let counts = format!(
        "INSERT INTO sale_timeline SELECT 'drop', to_timestamp({START} + n), 0, 2, 1 FROM {seconds} n;
         INSERT INTO refusals_by_second SELECT sale, at, 3 FROM sale_timeline;
         INSERT INTO sale_periods
         SELECT sale, date_bin('10 min', at, 'epoch'), 1, sum(orders) + 1, sum(lapses) - 1, 3 * count(*)
         FROM sale_timeline GROUP BY 1, 2;
         INSERT INTO sale_periods SELECT sale, at, 2, -1, 1, 0 FROM sale_periods"
    );
    sql(&app, &counts).await.unwrap();
    app
}

fn at(second: i64) -> String {
    let start = OffsetDateTime::from_unix_timestamp(START).unwrap();
    (start + Duration::seconds(second)).format(&Rfc3339).unwrap()
}

/// The timeline of a sale that was busy in every second from `from` and before `to`.
fn steps(from: i64, to: i64, size: i64) -> Value {
    let step = |start: i64| {
        let seconds = to.min(start + size) - from.max(start);
        json!({"at": at(start), "orders": 2 * seconds, "refusals": 3 * seconds, "lapses": seconds})
    };
    (from / size * size..to).step_by(size as usize).map(step).collect()
}

#[tokio::test]
async fn each_part_of_it_has_the_shortest_steps_that_fit_and_exact_edges() {
    let app = counted_in("generate_series(0, 69999)").await;

    let whole = app.get("/sales/drop/report").await;
    assert_eq!(whole.fields(&["orders", "lapses", "step_seconds"]), json!([140_000, 70_000, 600]));
    assert_eq!(whole["timeline"], steps(0, 70_000, 600));

    for (from, to, size) in [
        (200, 65_123, 600),
        (599, 60_601, 600),
        (600, 60_600, 60),
        (601, 60_601, 600),
        (7, 1007, 1),
        (7, 1008, 10),
    ] {
        let part = app.get(&format!("/sales/drop/report?from={}&to={}", at(from), at(to))).await;
        assert_eq!(part.expect(200)["step_seconds"], size, "from {from} to {to}");
        assert_eq!(part["timeline"], steps(from, to, size), "from {from} to {to}");
    }
}

#[tokio::test]
async fn one_that_was_seldom_busy_is_still_told_by_the_second() {
    let app = counted_in("generate_series(1, 600 * 500, 600)").await;

    let report = app.get("/sales/drop/report").await;

    assert_eq!(report.fields(&["orders", "step_seconds"]), json!([1000, 1]));
    let last = 600 * 499 + 1;
    assert_eq!(report["timeline"][499], steps(last, last + 1, 1)[0]);
}
