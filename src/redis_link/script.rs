//! Running a Lua script by its hash.

use std::time::Duration;

use redis::{Cmd, FromRedisValue, RedisResult, Script, Value};

use super::connection::Connection;

#[derive(Clone, Copy)]
pub struct ScriptCall<'a> {
    pub script: &'a Script,
    pub keys: &'a [&'a str],
    pub args: &'a [&'a [u8]],
}

impl ScriptCall<'_> {
    pub(super) fn command(self) -> Cmd {
        let mut command = redis::cmd("EVALSHA");
        command.arg(self.script.get_hash()).arg(self.keys.len()).arg(self.keys);
        for arg in self.args {
            command.arg(*arg);
        }
        command
    }

    /// Loads the script if the server has forgotten it, or never had it.
    pub(super) async fn run<T: FromRedisValue>(
        self,
        connection: &mut Connection,
    ) -> RedisResult<T> {
        let mut invocation = self.script.key(self.keys);
        for arg in self.args {
            invocation.arg(*arg);
        }
        invocation.invoke_async(connection).await
    }

    /// `WAIT` covers only its own connection's writes, so it travels with the script.
    pub(super) async fn run_replicated<T: FromRedisValue>(
        self,
        connection: &mut Connection,
        replicas: u32,
        patience: Duration,
    ) -> RedisResult<(T, bool)> {
        if replicas == 0 {
            return Ok((self.run(connection).await?, true));
        }
        let mut wait = redis::cmd("WAIT");
        // To WAIT, 0 means for ever.
        wait.arg(replicas).arg(patience.as_millis().max(1));
        let mut both = redis::pipe();
        both.add_command(self.command()).add_command(wait.clone()).ignore_errors();
        let (answer, reached): (Value, Value) = both.query_async(connection).await?;
        let (answer, reached): (T, u32) = match (answer.extract_error(), reached.extract_error()) {
            (Ok(answer), Ok(reached)) => {
                (redis::from_redis_value(answer)?, redis::from_redis_value(reached)?)
            }
            // A pipeline does not reload a script.
            _ => (self.run(connection).await?, wait.query_async(connection).await?),
        };
        Ok((answer, reached >= replicas))
    }
}
