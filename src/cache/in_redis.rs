//! The cache's entries in Redis. Any call here may fail, which costs speed and nothing else.

use std::{sync::LazyLock, time::Duration};

use redis::Script;

use crate::{redis_link::RedisLink, settings::Settings};

/// Short, so that endless made-up names cannot pile up in Redis.
const UNKNOWN_TTL: Duration = Duration::from_secs(1);

/// Also returns a hit's time left, or a miss's deadline for a fill on Redis's own clock, in ms.
static GET: LazyLock<Script> = LazyLock::new(|| {
    Script::new(
        "local value = redis.call('GET', KEYS[1])
         if value then return {value, redis.call('PTTL', KEYS[1])} end
         local time = redis.call('TIME')
         return {false, time[1] * 1000 + math.floor(time[2] / 1000) + ARGV[1]}",
    )
});

static FILL: LazyLock<Script> = LazyLock::new(|| {
    Script::new(
        "local time = redis.call('TIME')
         if time[1] * 1000 + time[2] / 1000 < tonumber(ARGV[1]) then
             redis.call('SET', KEYS[1], ARGV[2], 'NX', 'PX', ARGV[3])
         end",
    )
});

pub(super) enum Lookup {
    /// `may_copy` if the entry is too old to be a stale fill, and will outlast a copy.
    Hit {
        bytes: Vec<u8>,
        may_copy: bool,
    },
    Miss(FillDeadline),
    NoRedis,
}

#[derive(Clone, Copy)]
pub(super) struct FillDeadline(i64);

pub(super) struct InRedis {
    redis: Option<RedisLink>,
    prefix: String,
    pub delay: Duration,
    ttl: Duration,
}

impl InRedis {
    pub fn new(settings: &Settings, prefix: &str, redis: Option<RedisLink>) -> InRedis {
        InRedis {
            redis,
            prefix: prefix.into(),
            delay: settings.cache_delay,
            ttl: settings.cache_ttl,
        }
    }

    pub fn is_up(&self) -> Option<bool> {
        self.redis.as_ref().map(RedisLink::is_up)
    }

    /// Far below the delay, so that copies stay well within the bound on staleness.
    pub fn copy_life(&self) -> Duration {
        self.delay / 25
    }

    /// Users' text comes last, so that two entries never look alike.
    pub fn name(&self, kind: &str, name: &str) -> String {
        format!("{}:cache:{kind}:{name}", self.prefix)
    }

    pub async fn get(&self, entry: &str) -> Lookup {
        let Some(redis) = &self.redis else { return Lookup::NoRedis };
        let delay = self.delay.as_millis().to_string();
        match redis.script(&GET, &[entry], &[delay.as_bytes()]).await {
            Ok((Some(bytes), left_ms)) => {
                let left = Duration::from_millis(u64::try_from(left_ms).unwrap_or(0));
                let age = self.ttl.saturating_sub(left);
                let life = self.copy_life();
                Lookup::Hit { bytes, may_copy: age > self.delay + life && left > life }
            }
            Ok((None, deadline)) => Lookup::Miss(FillDeadline(deadline)),
            Err(_) => Lookup::NoRedis,
        }
    }

    pub async fn fill(&self, entry: &str, value: &[u8], known: bool, deadline: FillDeadline) {
        let Some(redis) = &self.redis else { return };
        let ttl = if known { self.ttl } else { self.ttl.min(UNKNOWN_TTL) };
        let deadline = deadline.0.to_string();
        let ttl = ttl.as_millis().to_string();
        _ = redis
            .script::<()>(&FILL, &[entry], &[deadline.as_bytes(), value, ttl.as_bytes()])
            .await;
    }

    pub async fn delete(&self, names: &[String]) {
        if let Some(redis) = &self.redis {
            _ = redis.delete(names).await;
        }
    }
}
