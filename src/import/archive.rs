//! A first pass over a workbook's parts, which keeps next to nothing of them.
//!
//! The library that reads the cells sets no bound on its memory. It keeps a record for every style
//! and shared text, and copies a number format into each style that uses it, so a few kilobytes can
//! cost gigabytes. This pass adds up that cost first. It also finds the hidden rows, which the
//! library does not report.

use std::{
    collections::HashMap,
    io::{self, BufRead, BufReader, Cursor, Read},
};

use anyhow::{Context, ensure};
use quick_xml::{
    XmlVersion,
    events::{BytesStart, Event},
};

pub const DAMAGED: &str =
    "the file is not a whole .xlsx workbook; save it again, or as \"CSV UTF-8\"";
const MAX_PARTS: usize = 10_000;

pub struct Archive {
    /// By path, in lower case.
    parts: HashMap<String, Part>,
}

#[derive(Default)]
pub struct Part {
    pub bytes: u64,
    /// Of a sheet, by number and in order.
    pub hidden_rows: Vec<u32>,
    /// Of the workbook's own part: each sheet's link, by the sheet's name.
    sheets: HashMap<String, String>,
    /// Of a part that lists links: the path of each.
    links: HashMap<String, String>,
}

/// An upper bound on the bytes that the library keeps, beside one copy of the text itself.
#[derive(Default)]
struct Cost {
    records: u64,
    styles: u64,
    /// The longest number format or font name. Each style has a copy of one of each.
    longest_format: u64,
    sheets: u64,
    /// Each sheet has a copy of the workbook's path and of its own.
    longest_link: u64,
    deepest: u64,
}

impl Cost {
    fn add(&mut self, tag: &BytesStart, depth: u64) {
        self.deepest = self.deepest.max(depth);
        let length = tag.len() as u64;
        self.records += match tag.local_name().as_ref() {
            "si" => 48,
            "font" | "fill" | "border" | "definedName" => 256,
            "xf" => {
                self.styles += 1;
                512
            }
            "numFmt" | "name" => {
                self.longest_format = self.longest_format.max(length);
                256
            }
            "sheet" => {
                self.sheets += 1;
                4096
            }
            "Relationship" => {
                self.longest_link = self.longest_link.max(length);
                256
            }
            _ => 0,
        };
    }

    fn bytes(&self) -> u64 {
        let copies = self.styles * self.longest_format + self.sheets * self.longest_link;
        self.records + 2 * copies + 32 * self.deepest
    }
}

impl Archive {
    /// `max_mib` bounds both its size when unpacked, and the cost of its records.
    pub fn check(bytes: &[u8], max_mib: u64) -> anyhow::Result<Archive> {
        let mut zip = zip::ZipArchive::new(Cursor::new(bytes)).context(DAMAGED)?;
        ensure!(zip.len() <= MAX_PARTS, "the workbook has over {MAX_PARTS} parts; split it");
        let mut parts = HashMap::new();
        let mut cost = Cost::default();
        let mut room = max_mib << 20;
        for number in 0..zip.len() {
            let file = zip.by_index(number).context(DAMAGED)?;
            let path = normal_path(&String::from_utf8_lossy(file.name_raw()));
            // The sizes that an archive declares need not be true.
            let mut content = BufReader::new(file.take(room + 1));
            let mut part = Part::read(&mut content, &mut cost, max_mib)?;
            io::copy(&mut content, &mut io::sink()).context(DAMAGED)?;
            part.bytes = room + 1 - content.get_ref().limit();
            room = room.checked_sub(part.bytes).with_context(|| too_large(max_mib))?;
            parts.insert(path, part);
        }
        Ok(Archive { parts })
    }

    pub fn sheet(&self, name: &str) -> Option<&Part> {
        self.parts.iter().find_map(|(path, workbook)| {
            let link = workbook.sheets.get(name)?;
            let (folder, file) = path.split_at(path.rfind('/').map_or(0, |at| at + 1));
            let target = self.parts.get(&format!("{folder}_rels/{file}.rels"))?.links.get(link)?;
            match target.strip_prefix('/') {
                Some(from_the_root) => self.parts.get(from_the_root),
                None => self.parts.get(&format!("{folder}{target}")),
            }
        })
    }
}

impl Part {
    /// It stops where the content is not XML, as in a picture. The library reads no further either.
    fn read(content: impl BufRead, cost: &mut Cost, max_mib: u64) -> anyhow::Result<Part> {
        let mut xml = quick_xml::Reader::from_reader(content);
        xml.config_mut().check_end_names = false;
        xml.config_mut().expand_empty_elements = true;
        let mut part = Part::default();
        let mut buffer = Vec::new();
        let mut depth = 0;
        let mut row: u32 = 0;
        loop {
            buffer.clear();
            let tag = match xml.read_event_into(&mut buffer) {
                Ok(Event::Start(tag)) => tag,
                Ok(Event::Eof) | Err(_) => return Ok(part),
                Ok(other) => {
                    depth -= u64::from(depth > 0 && matches!(other, Event::End(_)));
                    continue;
                }
            };
            depth += 1;
            cost.add(&tag, depth);
            ensure!(
                cost.bytes() <= max_mib << 20,
                "the workbook's styles, names and shared texts would take over {max_mib} MiB; copy \
                 the list's values to a new workbook, or save it as \"CSV UTF-8\""
            );
            let value = |name| attribute(&tag, name);
            match tag.local_name().as_ref() {
                "row" => {
                    row =
                        value("r").and_then(|it| it.parse().ok()).unwrap_or(row.saturating_add(1));
                    if matches!(value("hidden").as_deref(), Some("1" | "true")) {
                        part.hidden_rows.push(row);
                    }
                }
                "sheet" => part.sheets.extend(value("name").zip(value("id"))),
                "Relationship" => {
                    part.links.extend(value("Id").zip(value("Target").as_deref().map(normal_path)));
                }
                _ => {}
            }
        }
    }
}

fn attribute(tag: &BytesStart, name: &str) -> Option<String> {
    let mut attributes = tag.attributes();
    let mut readable = attributes.with_checks(false).map_while(Result::ok);
    let found = readable.find(|it| it.key.local_name().as_ref() == name)?;
    found.normalized_value(XmlVersion::Implicit1_0).ok().map(String::from)
}

fn normal_path(path: &str) -> String {
    path.to_ascii_lowercase().replace('\\', "/")
}

pub fn too_large(max_mib: u64) -> String {
    format!("the workbook unpacks to over {max_mib} MiB; split it, or save it as \"CSV UTF-8\"")
}
