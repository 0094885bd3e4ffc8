//! `flashstock prune`, and the steps that its stories share. It goes by the times of events, so a test
//! makes its past old by moving those back.

mod books;
mod command;
mod feed;
mod limits;
mod races;
mod releases;

use std::{collections::BTreeMap, process::Output};

use serde_json::{Value, json};
use sqlx::AssertSqlSafe;
use tokio::process::Command;

use super::steps::*;
use crate::{
    service::rig::{count, sql},
    support::*,
};

const DAY: i64 = 24 * 60 * 60;

/// What a prune says that it has deleted, or would.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Pruned {
    pub orders: i64,
    pub entries: i64,
    pub events: i64,
    pub keys: i64,
}

impl Pruned {
    #[track_caller]
    pub fn of(output: &Output) -> Pruned {
        let words = str::from_utf8(&output.stdout).unwrap().split(' ');
        match Vec::from_iter(words.filter_map(|word| word.parse().ok()))[..] {
            [orders, entries, events, keys] => Pruned { orders, entries, events, keys },
            _ => panic!("no counts in {output:?}"),
        }
    }
}

/// Gives what it has written to stderr.
pub async fn fails(command: &mut Command) -> String {
    let output = command.output().await.unwrap();
    assert!(!output.status.success(), "{output:?}");
    String::from_utf8(output.stderr).unwrap()
}

pub async fn succeeds(command: &mut Command) -> Output {
    let output = command.output().await.unwrap();
    assert!(output.status.success(), "{output:?}");
    output
}

impl TestApp {
    /// All that has happened so far is now three days old. Gives the id of the last event.
    pub(super) async fn age(&self) -> i64 {
        let last = count(self, "SELECT number_events()").await;
        sql(self, "UPDATE events SET at = least(at, now() - interval '3 days')").await.unwrap();
        last
    }

    pub(super) fn pruning(&self) -> Command {
        self.command(&["prune", "--before", &from_now(-2 * DAY)])
    }

    pub(super) async fn prune(&self) -> Pruned {
        Pruned::of(&succeeds(&mut self.pruning()).await)
    }

    pub(super) async fn prune_dry(&self) -> Pruned {
        Pruned::of(&succeeds(self.pruning().arg("--dry-run")).await)
    }

    pub(super) async fn until_one_awaits_an_advisory_lock(&self) {
        let waiting = "SELECT count(*) FROM pg_stat_activity
                       WHERE datname = current_database() AND wait_event = 'advisory'";
        until("it waits for the lock", async || count(self, waiting).await > 0).await;
    }

    /// By table, its rows as text.
    async fn stored(&self) -> BTreeMap<String, Vec<String>> {
        let names = "SELECT tablename::text FROM pg_tables
                     WHERE schemaname = current_schema AND tablename <> 'leases'";
        let names: Vec<String> = sqlx::query_scalar(names).fetch_all(self.db()).await.unwrap();
        let mut tables = BTreeMap::new();
        for name in names {
            let rows = AssertSqlSafe(format!("SELECT t::text FROM {name} t ORDER BY 1"));
            tables.insert(name, sqlx::query_scalar(rows).fetch_all(self.db()).await.unwrap());
        }
        tables
    }

    pub(super) async fn tables_that_name(&self, text: &str) -> Vec<String> {
        let mut tables = self.stored().await;
        tables.retain(|_, rows| rows.iter().any(|row| row.contains(text)));
        tables.into_keys().collect()
    }
}
