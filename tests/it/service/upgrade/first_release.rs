//! What the tests with a binary of the first release share.

use serde_json::Value;

use crate::{service::rig::*, support::*};

/// It serves on `app`'s database.
pub async fn first_release(app: &TestApp) -> Served {
    let binary = std::env::var("OLD_BINARY").expect("OLD_BINARY names the first release's binary");
    let served = Served::launch(&binary, "true", app, &[]).await;
    let migrations = count(app, "SELECT count(*) FROM _sqlx_migrations").await;
    assert_eq!(migrations, 3, "{binary} is not the first release");
    served
}

/// The new answer may have more fields, and no other difference.
pub fn assert_kept(old: &Value, new: &Value, path: &str) {
    match (old, new) {
        (Value::Object(old), Value::Object(new)) => {
            for (name, old) in old {
                let path = format!("{path} {name}");
                assert_kept(old, new.get(name).unwrap_or_else(|| panic!("no {path}")), &path);
            }
        }
        (Value::Array(old), Value::Array(new)) if old.len() == new.len() => {
            old.iter().zip(new).for_each(|(old, new)| assert_kept(old, new, path));
        }
        _ => assert_eq!(old, new, "{path}"),
    }
}
