//! What is said of rows that deserve a look, and of those that are left out.

use super::{assert_catalog, dry_run, import};
use crate::support::TestApp;

#[tokio::test]
async fn look_alikes_are_named_in_the_file_and_against_what_exists() {
    let app = TestApp::start().await;
    app.create_sku("CAP-9 ", 1).await;
    let list = "sku,stock\nTEE-12 Years,5\nTEE-12 years,5\nCAP-9,2\n";

    let report = dry_run(&app, list, &[]).await;

    report.would_create("TEE-12 Years 5, TEE-12 years 5, CAP-9 2");
    report.notes("line 3: \"TEE-12 years\" looks like \"TEE-12 Years\" on line 2");
    report.notes("line 4: \"CAP-9\" looks like \"CAP-9 \", which exists");
    app.finish().await;
}

#[tokio::test]
async fn a_composed_accent_is_shown_as_it_is_stored() {
    let app = TestApp::start().await;
    let report = import(app.url(), "sku,stock\ncafe\u{301},1\n", &[]).run().await;
    report.notes("is stored as \"caf\u{e9}\"");
    assert_catalog(&app, &[("caf\u{e9}", 1)]).await;
    app.finish().await;
}

#[tokio::test]
async fn thousands_of_notes_of_one_kind_take_six_lines() {
    let app = TestApp::start().await;
    let rows: String = (0..5_000).map(|n| format!("simple,S{n},1,\n")).collect();

    let report =
        dry_run(&app, format!("Type,SKU,In stock?,Stock\n{rows}simple,MUG,1,-1\n"), &[]).await;

    report.would_create("MUG 0").notes("and 4995 more rows like these").notes("line 5002: \"MUG\"");
    assert_eq!(report.err.lines().count(), 1 + 6 + 1, "{report:?}");
    app.finish().await;
}

#[tokio::test]
async fn skipping_bad_rows_lists_them_and_loads_no_count_that_is_in_doubt() {
    let app = TestApp::start().await;
    let list = "sku,stock\ncap,5\ntee,many\nbag,1\nbag,2\n";
    import(app.url(), list, &[]).run().await.refuses("--skip-bad-rows");

    let report = import(app.url(), list, &["--skip-bad-rows"]).run().await;

    report.prints("created 1 SKU with 5 units; 0 already existed; left out 2 bad rows");
    report
        .notes("line 3: stock \"many\"")
        .notes("line 4: skipped \"bag\"")
        .notes("line 5: SKU \"bag\" is listed twice");
    assert_catalog(&app, &[("cap", 5)]).await;
    import(app.url(), "sku,stock\ntee,many\n", &["--skip-bad-rows"])
        .run()
        .await
        .refuses("1 bad row");
    app.finish().await;
}

#[tokio::test]
async fn every_invisible_formatting_character_is_taken_out_with_a_note() {
    let app = TestApp::start().await;
    let list = "sku,stock\n\u{2066}A\u{2069},1\nB\u{ad}1,\u{202d}5\nC\u{200b},2\nD\u{e0001},3\n";

    let report = dry_run(&app, list, &[]).await;

    report.would_create("A 1, B1 5, C 2, D 3");
    assert_eq!(report.err.matches("an invisible formatting character").count(), 4);
    app.finish().await;
}
