//! Lists that are saved as `.xlsx`.

use rust_xlsxwriter::{Format, Workbook, Worksheet};

use super::dry_run;
use crate::support::TestApp;

fn sheet(name: &str, rows: &[[&str; 2]]) -> Worksheet {
    let mut sheet = Worksheet::new();
    sheet.set_name(name).unwrap();
    for (row, cells) in (0..).zip(rows) {
        sheet.write_row(row, 0, *cells).unwrap();
    }
    sheet
}

fn saved(sheets: impl IntoIterator<Item = Worksheet>) -> Vec<u8> {
    let mut workbook = Workbook::new();
    sheets.into_iter().for_each(|sheet| workbook.push_worksheet(sheet));
    workbook.save_to_buffer().unwrap()
}

/// Each number is a SKU in that format, with a stock of 1200 that is shown as `1,200`.
fn with_numbers(skus: &[(f64, &str)]) -> Vec<u8> {
    let mut list = sheet("Stock", &[["SKU", "Stock"]]);
    for (row, (sku, format)) in (1..).zip(skus) {
        list.write_with_format(row, 0, *sku, &Format::new().set_num_format(*format)).unwrap();
        list.write_with_format(row, 1, 1200, &Format::new().set_num_format("#,##0")).unwrap();
    }
    saved([list])
}

/// A few kilobytes that stand for over 64 MiB of text.
pub fn swollen() -> Vec<u8> {
    let text = "x".repeat(32_000);
    saved([sheet("Stock", &[vec![["SKU", "Stock"]], vec![[&*text, "1"]; 2_200]].concat())])
}

#[tokio::test]
async fn a_sheet_reads_as_its_csv_does_and_a_line_is_its_row() {
    let app = TestApp::start().await;
    let rows = [
        ["Spring", ""],
        ["", ""],
        ["Qty", "SKU"],
        ["5", "007"],
        ["", ""],
        ["1 200", "a,\"b\""],
        ["x", "c"],
    ];
    let file = saved([sheet("Read me", &[["Counted on", "Monday"]]), sheet("Stock", &rows)]);

    let report = dry_run(&app, file, &["--skip-bad-rows"]).await;

    report.would_create("007 5, a,\\\"b\\\" 1200").notes("line 7: stock \"x\"");
    app.finish().await;
}

#[tokio::test]
async fn a_number_is_the_sku_that_the_sheet_shows_or_is_named_as_unclear() {
    let app = TestApp::start().await;
    let clear =
        dry_run(&app, with_numbers(&[(417.0, "00000"), (4006381333931.0, "General")]), &[]).await;
    clear
        .would_create("00417 1200, 4006381333931 1200")
        .notes("line 3: \"4006381333931\": the sheet stores it as a number");

    let unclear =
        [(10.1, "General"), (1234567890123456789.0, "0"), (45000.0, "d-mmm"), (1234.0, "00-00")];
    let report = dry_run(&app, with_numbers(&unclear), &[]).await;
    for cause in
        ["with decimals", "over 15 digits", "as a date", "a format of its own", "4 bad rows"]
    {
        report.refuses(cause);
    }
    app.finish().await;
}

#[tokio::test]
async fn of_two_lists_one_must_be_chosen_unless_the_other_is_hidden() {
    let app = TestApp::start().await;
    let list = |name, count| sheet(name, &[["SKU", "Stock"], ["cap", count]]);
    let both = saved([list("May", "1"), list("June", "2")]);
    dry_run(&app, &both, &[]).await.refuses("choose among \"May\", \"June\" with --sheet");
    dry_run(&app, &both, &["--sheet", "July"]).await.refuses("no sheet is called \"July\"");
    dry_run(&app, &both, &["--sheet", "June"]).await.would_create("cap 2");

    let mut hidden = list("April", "9");
    hidden.set_hidden(true);
    dry_run(&app, saved([list("May", "1"), hidden]), &[]).await.would_create("cap 1");
    dry_run(&app, &both[..both.len() / 2], &[]).await.refuses("not a whole .xlsx workbook");
    app.finish().await;
}

#[tokio::test]
async fn a_remark_beside_a_row_is_harmless_and_a_fraction_is_not_ambiguous() {
    let app = TestApp::start().await;
    let mut list = sheet("Stock", &[["SKU", "Stock"], ["cap", "1"], ["tee", ""]]);
    list.write(1, 3, "count again").unwrap().write(2, 1, 1.125).unwrap();
    let report = dry_run(&app, saved([list]), &["--skip-bad-rows"]).await;
    report.would_create("cap 1").notes("line 3: stock \"1.125\" is not a whole number");
    app.finish().await;
}

#[tokio::test]
async fn a_row_that_a_filter_hides_is_read_with_a_note() {
    let app = TestApp::start().await;
    let mut remarks = sheet("Read me", &[["Counted on", "Monday"], ["By", "Ann"]]);
    remarks.set_row_hidden(1).unwrap();
    let mut list = sheet("Stock & more", &[["SKU", "Stock"], ["cap", "1"], ["tee", "2"]]);
    list.autofilter(0, 0, 2, 1).unwrap().set_row_hidden(2).unwrap();

    let report = dry_run(&app, saved([remarks, list]), &[]).await;

    report.would_create("cap 1, tee 2").notes("line 3: \"tee\": its row is hidden");
    assert_eq!(report.err.lines().count(), 1, "{report:?}");
    app.finish().await;
}
