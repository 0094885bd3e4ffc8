//! Small workbooks that would cost gigabytes or hours to read.

use std::io::{Cursor, Write};

use zip::{ZipWriter, write::SimpleFileOptions};

use super::upload;
use crate::{
    service::rig::Served,
    support::{TestApp, buy},
};

const RELATIONSHIPS: &str = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";

/// What is added to each part of a workbook that lists one SKU.
#[derive(Default)]
struct Extra {
    styles: String,
    texts: String,
    sheets: String,
    links: String,
    cells: String,
}

fn workbook(Extra { styles, texts, sheets, links, cells }: Extra) -> Vec<u8> {
    let link = |id, kind, path| {
        format!(r#"<Relationship Id="{id}" Type="{RELATIONSHIPS}/{kind}" Target="{path}"/>"#)
    };
    let row = |cells: [&str; 2]| {
        let cells = cells.map(|text| format!(r#"<c t="str"><v>{text}</v></c>"#)).concat();
        format!("<row>{cells}</row>")
    };
    let root = link("w", "officeDocument", "xl/workbook.xml");
    let own = link("s", "worksheet", "sheet.xml");
    let rows = row(["SKU", "Stock"]) + &row(["cap", "1"]);
    let sheets = format!(r#"<sheets>{sheets}<sheet name="Stock" r:id="s"/></sheets>"#);
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (path, content) in [
        ("_rels/.rels", format!("<Relationships>{root}</Relationships>")),
        ("xl/_rels/workbook.xml.rels", format!("<Relationships>{own}{links}</Relationships>")),
        ("xl/workbook.xml", format!("<workbook>{sheets}</workbook>")),
        ("xl/styles.xml", format!("<styleSheet>{styles}</styleSheet>")),
        ("xl/sharedStrings.xml", format!("<sst>{texts}</sst>")),
        ("xl/sheet.xml", format!("<worksheet><sheetData>{rows}{cells}</sheetData></worksheet>")),
        ("xl/other.xml", format!("<worksheet>{}<sheetData/></worksheet>", " ".repeat(4 << 20))),
    ] {
        zip.start_file(path, SimpleFileOptions::default().compression_level(Some(1))).unwrap();
        zip.write_all(content.as_bytes()).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

fn costly() -> [(&'static str, Extra); 8] {
    let long = "0".repeat(1 << 20);
    let styles = |styles| Extra { styles, ..Extra::default() };
    let used = r#"<xf numFmtId="200" fontId="0"/>"#.repeat(3_000);
    let used = format!("<cellXfs>{used}</cellXfs>");
    let format = format!(r#"<numFmts><numFmt numFmtId="200" formatCode="{long}"/></numFmts>"#);
    let font = format!(r#"<fonts><font><name val="{long}"/></font></fonts>"#);
    let sheets_at = |path: &str| Extra {
        sheets: (0..3_000).map(|n| format!(r#"<sheet name="{n}" r:id="o"/>"#)).collect(),
        links: format!(
            r#"<Relationship Id="o" Type="{RELATIONSHIPS}/worksheet" Target="{path}"/>"#
        ),
        ..Extra::default()
    };
    [
        ("one long format in every style", styles(format + &used)),
        ("one long font name in every style", styles(font + &used)),
        ("empty styles", styles(format!("<cellXfs>{}</cellXfs>", "<xf/>".repeat(12_000_000)))),
        ("empty borders", styles(format!("<borders>{}</borders>", "<border/>".repeat(1_000_000)))),
        ("empty texts", Extra { texts: "<si/>".repeat(2_000_000), ..Extra::default() }),
        ("tags never closed", Extra { cells: "<a>".repeat(3_000_000), ..Extra::default() }),
        ("one long path for every sheet", sheets_at(&long)),
        ("one large part for every sheet", sheets_at("other.xml")),
    ]
}

#[tokio::test]
async fn they_are_refused_within_a_gigabyte_and_a_minute_of_cpu_and_sales_go_on() {
    let app = TestApp::builder().instances(0).start().await;
    let served = Served::under("ulimit -d 1000000 && ulimit -t 60", &app, &[]).await;
    let client = &served.client;
    let plain = client.send(upload("", workbook(Extra::default()))).await;
    assert_eq!(plain.expect(200)["created"], 1);

    for (fault, extra) in costly() {
        let refusal = client.send(upload("preview=true", workbook(extra))).await;
        assert!(refusal.text.contains("over 64 MiB"), "{fault}: {}", refusal.text);
        refusal.refused(422, "invalid_request");
    }

    client.order(buy("cap")).await;
}
