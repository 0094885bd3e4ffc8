//! The lock on one Redis: the calls into `redis.lua`.

use std::{
    iter::once,
    sync::{Arc, LazyLock},
};

use redis::Script;

use super::{Down, Owner, Timing};
use crate::{
    domain::{Grant, LockKey},
    redis_link::{RedisLink, ScriptCall},
};

static SCRIPT: LazyLock<Script> = LazyLock::new(|| Script::new(include_str!("redis.lua")));

#[derive(Clone, Copy, PartialEq)]
pub enum Verb {
    Take,
    Release,
    /// Lets go, but goes to the head of the waiters.
    Concede,
}

pub struct Reply {
    /// After `Take`, one for each key.
    pub granted: Vec<Grant>,
    pub replicated: bool,
}

#[derive(Clone)]
pub struct Node {
    pub link: RedisLink,
    prefix: Arc<str>,
    timing: Timing,
}

impl Node {
    pub fn new(link: RedisLink, prefix: &str, timing: Timing) -> anyhow::Result<Self> {
        anyhow::ensure!(!prefix.contains(['{', '}']), "redis_prefix must not contain braces");
        Ok(Self { link, prefix: prefix.into(), timing })
    }

    pub async fn run(
        &self,
        verb: Verb,
        owner: Owner,
        keys: &[LockKey],
        replicas: u32,
    ) -> Result<Reply, Down> {
        // A Cluster hashes only the first braces in a name, so these share a slot whatever the SKU.
        let prefix = &self.prefix;
        let locks = keys.iter().map(|key| format!("{prefix}:{{lock}}:{key}"));
        let waiters = format!("{prefix}:{{lock}}:lines");
        let names: Vec<String> = once(waiters).chain(locks).collect();
        let names: Vec<&str> = names.iter().map(String::as_str).collect();

        let token = owner.to_string();
        let lease_ms = self.timing.lease.as_millis().to_string();
        let place_ms = self.timing.place.as_millis().to_string();
        let args = |verb| {
            let verb = match verb {
                Verb::Take => "take",
                Verb::Release => "release",
                Verb::Concede => "concede",
            };
            [verb, &token, &lease_ms, &place_ms].map(str::as_bytes)
        };
        let call = ScriptCall { script: &SCRIPT, keys: &names, args: &args(verb) };
        // A take that timed out may yet succeed, and would block the others for a whole lease.
        let undo = args(Verb::Release);
        let undo = (verb == Verb::Take).then_some(&undo[..]);
        let (flags, replicated): (String, _) = self.link.lock_script(call, replicas, undo).await?;
        let granted = flags.bytes().map(|flag| Grant::new(flag != b'0', flag == b'2')).collect();
        Ok(Reply { granted, replicated })
    }
}
