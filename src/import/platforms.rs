//! The table of shops' exports, which is `platforms.toml`.

use std::sync::LazyLock;

use config::{Config, File, FileFormat};
use serde::Deserialize;

use super::rows::FileRow;

pub static KNOWN: LazyLock<Known> = LazyLock::new(|| {
    let table = File::from_str(include_str!("platforms.toml"), FileFormat::Toml);
    let table = Config::builder().add_source(table).build();
    table.and_then(Config::try_deserialize).expect("platforms.toml is valid")
});

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Known {
    pub parent: Vec<String>,
    pub id: Vec<String>,
    pub carried: Vec<String>,
    pub product: Vec<String>,
    pub rows: Vec<Rule>,
    platform: Vec<Platform>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Platform {
    pub name: String,
    has: Vec<Vec<String>>,
    pub sku: Vec<String>,
    pub sku_else: Vec<String>,
    pub stock: Vec<String>,
    pub either_stock: bool,
    pub empty_is_untracked: bool,
    pub locations_after: Vec<String>,
    pub listing: Vec<String>,
    pub ignores: Vec<String>,
    pub sku_lists: bool,
    pub unquoted: bool,
    pub no_stock: Option<String>,
}

#[derive(Deserialize)]
pub struct Rule {
    #[serde(flatten)]
    pub test: Test,
    pub and: Option<Test>,
    pub mark: Mark,
}

#[derive(Deserialize)]
pub struct Test {
    pub column: Vec<String>,
    #[serde(default)]
    is: Vec<String>,
    contains: Option<String>,
}

/// What a platform says of a row.
#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Mark {
    /// It stands for other rows, and is passed over unless one of them shares its count.
    Parent,
    /// It has its parent's count, and is passed over.
    Shares,
    /// The shop keeps no count. It is passed over, unless it shows units all the same.
    Untracked,
    /// The shop does not sell it, whatever its count, so that is read as 0.
    Off,
    /// It is not yet in the shop's window, as before a drop. Its count stands.
    Unpublished,
}

impl Platform {
    pub fn of(header: &FileRow) -> Option<&'static Platform> {
        let names = header.names();
        let has = |name: &String| names.contains(name) || header.cells.contains(name);
        KNOWN.platform.iter().find(|it| it.has.iter().all(|group| group.iter().any(has)))
    }
}

impl Test {
    pub fn passes(&self, cell: &str) -> bool {
        let first_item = cell.split_once(", ").map_or(cell, |(first, _)| first);
        self.is.iter().any(|value| value.eq_ignore_ascii_case(first_item))
            || self.contains.as_deref().is_some_and(|text| cell.contains(text))
    }
}
