//! Every lock backend against real servers: alone, then under the service.

/// Makes a test of each `async fn case(Topology)` for each backend.
macro_rules! on_every_backend {
    ($($case:ident),+ $(,)?) => {
        on_every_backend!(@ redis Redis $($case)+);
        on_every_backend!(@ sentinel Sentinel $($case)+);
        on_every_backend!(@ cluster Cluster $($case)+);
        on_every_backend!(@ redlock Redlock $($case)+);
        on_every_backend!(@ postgres Postgres $($case)+);
        #[cfg(feature = "zookeeper")]
        on_every_backend!(@ zookeeper Zookeeper $($case)+);
    };
    (@ $module:ident $topology:ident $($case:ident)+) => {
        mod $module {
            $(#[tokio::test]
            async fn $case() {
                super::$case(super::Topology::$topology).await;
            })+
        }
    };
}

mod conformance;
mod failover;
mod fallback;
mod holders;
mod leases;
mod logs;
mod redis;
mod redlock;
mod rig;
mod settings;
mod shop;
mod stampede;
mod tls;
#[cfg(feature = "zookeeper")]
mod zookeeper;

/// Some differ only in what an encoding, a hash tag or a case fold would lose.
const ODD_SKUS: [&str; 12] = [
    "a b",
    "a%20b",
    "a/b",
    "a/B",
    "{a}",
    "{a}b",
    "}{",
    r#"it's "a""#,
    r"a\b,{c}",
    "0:a",
    "限量球鞋",
    "👟",
];
