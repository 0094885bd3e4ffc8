//! One type for a connection to a server and a connection to a Cluster.

use redis::{
    Cmd, Pipeline, RedisFuture, Value,
    aio::{ConnectionLike, MultiplexedConnection},
    cluster_async::ClusterConnection,
    cluster_routing::{Route, RoutingInfo, SingleNodeRoutingInfo::SpecificNode, SlotAddr},
};

pub enum Connection<Node = MultiplexedConnection> {
    Node(Node),
    Cluster(ClusterConnection, Option<Route>),
}

impl Connection<deadpool_redis::Connection> {
    /// A handle on the same socket. In a Cluster, `key` pins every command to that key's primary:
    /// `SCRIPT LOAD` and `WAIT` would otherwise go to all nodes, and fail with any one of them.
    pub fn share(&self, key: Option<&str>) -> Connection {
        match self {
            Self::Node(pooled) => Connection::Node(MultiplexedConnection::clone(pooled)),
            Self::Cluster(cluster, _) => {
                let route = key.map(|key| Route::with_key(key, SlotAddr::Master));
                Connection::Cluster(cluster.clone(), route)
            }
        }
    }
}

impl ConnectionLike for Connection {
    fn req_packed_command<'a>(&'a mut self, command: &'a Cmd) -> RedisFuture<'a, Value> {
        match self {
            Self::Node(node) => node.req_packed_command(command),
            Self::Cluster(cluster, None) => cluster.req_packed_command(command),
            Self::Cluster(cluster, Some(route)) => {
                let routing = RoutingInfo::SingleNode(SpecificNode(*route));
                Box::pin(cluster.route_command(command.clone(), routing))
            }
        }
    }

    fn req_packed_commands<'a>(
        &'a mut self,
        commands: &'a Pipeline,
        offset: usize,
        count: usize,
    ) -> RedisFuture<'a, Vec<Value>> {
        match self {
            Self::Node(node) => node.req_packed_commands(commands, offset, count),
            Self::Cluster(cluster, None) => cluster.req_packed_commands(commands, offset, count),
            Self::Cluster(cluster, Some(route)) => {
                let route = SpecificNode(*route);
                Box::pin(cluster.route_pipeline(commands.clone(), offset, count, route))
            }
        }
    }

    fn get_db(&self) -> i64 {
        match self {
            Self::Node(node) => node.get_db(),
            Self::Cluster(cluster, _) => cluster.get_db(),
        }
    }
}
