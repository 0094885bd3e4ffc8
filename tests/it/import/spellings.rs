//! A list as people and shops really save it means the same as a clean one.

use super::{assert_catalog, dry_run, import};
use crate::support::TestApp;

const SAME_LIST: &[(&str, &str)] = &[
    ("clean", "sku,stock\n007,1200\ntee é,0\n"),
    ("no last newline", "sku,stock\n007,1200\ntee é,0"),
    ("semicolons", "sku;stock\n007;1200\ntee é;0\n"),
    ("tabs", "sku\tstock\n007\t1200\ntee é\t0\n"),
    ("BOM and CRLF", "\u{feff}sku,stock\r\n007,1200\r\ntee é,0\r\n"),
    ("lone CR", "sku,stock\r007,1200\rtee é,0\r"),
    ("empty rows", "\n\nsku,stock\n,\n007,1200\n\n  \ntee é,0\n,\n\n"),
    ("a title", "Stock list, spring\nBy SKU\n\nsku;stock\n007;1200\ntee é;0\n"),
    ("Excel's hint", "sep=;\nsku;stock\n007;1200\ntee é;0\n"),
    ("header case", " Variant  sku ,VARIANT_INVENTORY_QTY\n007,1200\ntee é,0\n"),
    ("other names", "Qty,Price,Item Code\n1200,\"1,50\",007\n0,2,tee é\n"),
    ("padding", "sku, stock\n 007\u{a0}, 1200 \n \"tee é\", 0\n"),
    ("all quoted", "\"sku\",\"stock\"\n\"007\",\"1200\"\n\"tee é\",\"0\"\n"),
    ("text marks", "sku,stock\n'007,1200.00\n\"=\"\"tee é\"\"\",0.0\n"),
    ("spaced thousands", "sku;stock\n007;1\u{202f}200\ntee é;0,00\n"),
    ("a separate accent", "sku,stock\n007,1200\ntee e\u{301},0\n"),
    ("full-width digits", "sku,stock\n007,１２００\ntee é,０\n"),
    ("a code fence", "```csv\nsku,stock\n007,1200\ntee é,0\n```\n"),
    ("a total", "sku,stock\n007,1200\ntee é,0\nTotal,1200\n"),
    ("two exports", "sku,stock\n007,1200\nSKU,Stock\ntee é,0\n"),
    ("an empty last column", "sku,stock\n007,1200,\ntee é,0,\n"),
];

#[tokio::test]
async fn every_spelling_of_a_list_reads_as_the_clean_one() {
    let app = TestApp::start().await;
    for (spelling, list) in SAME_LIST {
        let report = import(app.url(), list, &["--dry-run"]).run().await;
        let said = report.out.lines().map(|line| line.split_once(": ").unwrap().1);
        let clean = [
            "would create \"007\" with stock 1200",
            "would create \"tee é\" with stock 0",
            "would create 2 SKUs with 1200 units; 0 already existed",
        ];
        assert_eq!(said.collect::<Vec<_>>(), clean, "{spelling}: {}", report.err);
    }
    assert_catalog(&app, &[]).await;
    app.finish().await;
}

#[tokio::test]
async fn names_arrive_exactly() {
    let app = TestApp::start().await;
    let list = "sku,stock\n007,1\n7,2\nTee,3\ntee,4\n\"a,\"\"b\"\"/c\",5\n鞋,6\n12E5,7\n'90s,8\n";
    import(app.url(), list, &[]).run().await.prints("created 8 SKUs with 36 units");
    let plain = [("'90s", 8), ("007", 1), ("12E5", 7), ("7", 2), ("Tee", 3)];
    assert_catalog(&app, &[&plain[..], &[("a,\"b\"/c", 5), ("tee", 4), ("鞋", 6)]].concat()).await;
    app.finish().await;
}

const SHOPIFY: &str = "Handle,Body (HTML),Option1 Value,Variant SKU,Variant Inventory Tracker,\
    Variant Inventory Qty,Image Src\n";

#[tokio::test]
async fn a_shopify_export_loads_without_its_image_rows() {
    let app = TestApp::start().await;
    let rows = "cap,\"<p>Wool,\nwarm</p>\",S,'0042,shopify,5,a.jpg\n\
                cap,,M,CAP-M,shopify,7,\n\
                cap,,,,,,b.jpg\n";
    import(app.url(), [SHOPIFY, rows].concat(), &[]).run().await.prints("created 2 SKUs");
    assert_catalog(&app, &[("0042", 5), ("CAP-M", 7)]).await;
    app.finish().await;
}

#[tokio::test]
async fn a_shopify_export_with_no_skus_points_to_the_flag_and_the_flag_works() {
    let app = TestApp::start().await;
    let rows = "cap,,S,,shopify,5,\ncap,,M,,shopify,7,\ncap,,,,,,b.jpg\nbag,,Default Title,,,1,\n";
    let list = [SHOPIFY, rows].concat();
    let report = import(app.url(), &list, &[]).run().await;
    report.refuses("the file has no SKUs: column \"Variant SKU\"").refuses("--sku-column");

    let flags = ["--sku-column", "Handle", "--sku-column", "Option1 Value"];
    import(app.url(), &list, &flags).run().await.prints("created 3 SKUs");
    assert_catalog(&app, &[("bag", 1), ("cap-M", 7), ("cap-S", 5)]).await;
    app.finish().await;
}

#[tokio::test]
async fn a_woocommerce_export_loads_what_it_counts_and_names_the_rest() {
    let app = TestApp::start().await;
    let list = "ID,Type,SKU,In stock?,Stock,Low stock amount\n\
                1,variable,hoodie,1,,\n\
                2,variation,hoodie-red,1,12,2\n\
                3,variation,hoodie-blue,1,parent,\n";
    let report = import(app.url(), list, &[]).run().await;
    report.prints("created 1 SKU with 12 units");
    assert!(report.err.contains("line 2: skipped \"hoodie\""), "{report:?}");
    assert!(report.err.contains("line 4: skipped \"hoodie-blue\""), "{report:?}");
    assert_catalog(&app, &[("hoodie-red", 12)]).await;
    app.finish().await;
}

#[tokio::test]
async fn flags_name_columns_in_any_language() {
    let app = TestApp::start().await;
    let flags = ["--sku-column", "artikel-nr", "--stock-column", "Stück"];
    let list = "Artikel Nr.;Stock;STÜCK\nA1;2. OG;9\n";
    import(app.url(), list, &flags).run().await.prints("created 1 SKU");
    assert_catalog(&app, &[("A1", 9)]).await;
    app.finish().await;
}

#[tokio::test]
async fn only_a_cell_that_is_read_must_be_readable() {
    let app = TestApp::start().await;
    let text = "\u{feff}Title\tSKU\tQty\r\nMug®\ttée\t4\r\n";
    let unicode_text = Vec::from_iter(text.encode_utf16().flat_map(u16::to_le_bytes));

    dry_run(&app, unicode_text, &[]).await.would_create("tée 4");
    dry_run(&app, b"Title,SKU,Qty\nMug\xae,MUG,4\n", &[]).await.would_create("MUG 4");
    app.finish().await;
}

#[tokio::test]
async fn a_shopify_export_with_few_skus_names_the_columns_to_join_and_the_units_at_stake() {
    let app = TestApp::start().await;
    let rows = "cap,,S,,shopify,10,\ncap,,M,,shopify,20,\nbag,,Default Title,BAG,shopify,1,\n";
    let list = [SHOPIFY, rows].concat();

    let refused = dry_run(&app, &list, &[]).await;
    let skipped = dry_run(&app, &list, &["--skip-bad-rows"]).await;

    refused.refuses("build SKUs from \"Handle\" + \"Option1 Value\"").refuses("at least 30 units");
    skipped.prints("left out 2 bad rows, with at least 30 units");
    app.finish().await;
}
