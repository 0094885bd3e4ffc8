//! `flashstock lab` as a user meets it.

use std::{io::ErrorKind, net::TcpListener};

use super::lab;
use crate::servers;

#[tokio::test]
async fn a_named_strategy_prints_its_timeline_and_uses_only_servers_of_its_own() {
    let bystander = TcpListener::bind("127.0.0.1:0").unwrap();
    let (address, temporary) = (bystander.local_addr().unwrap(), servers::scratch());
    let mut command = lab(&["mutex"]);
    command.env("DATABASE_URL", format!("postgres://shop@{address}/shop"));
    command.env("REDIS_URL", format!("redis://{address}")).env("TMPDIR", temporary.path());
    let output = command.output().await.unwrap();

    let (text, progress) = (String::from_utf8(output.stdout), String::from_utf8(output.stderr));
    let (text, progress) = (text.unwrap(), progress.unwrap());
    assert!(output.status.success() && progress.contains("2/2"), "{progress}");
    let words = text.split_whitespace().collect::<Vec<_>>().join(" ");
    assert!(words.contains(" ms B on 2 reads stock 1 "), "{text}");
    let table = "strategy fault supplied sold oversold undersold stock \
                 mutex concurrency 5 5 0 0 0 mutex a second instance 1 2 1 0 0";
    assert!(words.ends_with(table), "{text}");

    bystander.set_nonblocking(true).unwrap();
    assert_eq!(bystander.accept().unwrap_err().kind(), ErrorKind::WouldBlock);
    assert_eq!(temporary.path().read_dir().unwrap().count(), 0, "it left files behind");
}

#[tokio::test]
async fn an_unknown_name_is_answered_with_the_known_ones() {
    let output = lab(&["mutx"]).output().await.unwrap();
    let error = String::from_utf8(output.stderr).unwrap();
    assert!(!output.status.success() && output.stdout.is_empty());
    assert!(error.contains("\"mutx\"") && error.contains("mutex, setnx"), "{error}");
}
