//! The table of shops' exports, which is `platforms.toml`.

use std::sync::LazyLock;

use config::{Config, File, FileFormat};
use serde::Deserialize;

use super::rows::Row;

static PLATFORMS: LazyLock<Vec<Platform>> = LazyLock::new(|| {
    let table = File::from_str(include_str!("platforms.toml"), FileFormat::Toml);
    let table = Config::builder().add_source(table).build();
    table.and_then(|table| table.get("platform")).expect("platforms.toml is valid")
});

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Platform {
    pub name: String,
    has: Vec<Vec<String>>,
    pub sku: Vec<String>,
    pub sku_else: Vec<String>,
    pub stock: Vec<String>,
    pub locations_after: Vec<String>,
    pub parent: Vec<String>,
    pub id: Vec<String>,
    pub carried: Vec<String>,
    pub product: Vec<String>,
    pub sku_lists: bool,
    pub no_stock: Option<String>,
    pub rows: Vec<Rule>,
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
    pub column: Option<Vec<String>>,
    pub is: Vec<String>,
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
    pub fn of(header: &Row) -> Option<&'static Platform> {
        let names = header.names();
        let has_one_of = |group: &Vec<String>| group.iter().any(|name| names.contains(name));
        PLATFORMS.iter().find(|platform| platform.has.iter().all(has_one_of))
    }
}
