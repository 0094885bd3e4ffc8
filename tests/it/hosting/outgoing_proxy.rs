//! `HTTP_PROXY` and its like, which the commands and the webhooks heed except for loopback.

use std::fs;

use crate::{servers, service::rig::Served, support::*};

const VARIABLES: [&str; 4] = ["http_proxy", "HTTP_PROXY", "all_proxy", "ALL_PROXY"];

fn through(proxy: &Receiver) -> Vec<(&str, &str)> {
    let mut variables = Vec::from(VARIABLES.map(|name| (name, proxy.url.as_str())));
    variables.extend([("no_proxy", ""), ("NO_PROXY", "")]);
    variables
}

#[tokio::test]
async fn a_command_sends_its_key_to_loopback_directly() {
    let app = TestApp::builder().keys().start().await;
    let mut proxy = Receiver::start().await;
    let folder = servers::scratch();
    let list = folder.path().join("stock.csv");

    for host in ["127.0.0.1", "localhost"] {
        fs::write(&list, format!("SKU,Qty\nvia-{host},5\n")).unwrap();
        let url = app.url().replace("127.0.0.1", host);
        let mut import = app.command(&["import", list.to_str().unwrap(), "--url", &url]);
        import.envs(through(&proxy)).env("FLASHSTOCK_KEY", ADMIN_KEY);
        tokio::select! {
            output = import.output() => assert!(output.unwrap().status.success()),
            _ = proxy.unchecked() => panic!("the proxy got the key"),
        }
        assert_eq!(app.counts(&format!("via-{host}")).await, [5, 0, 0]);
    }
    app.finish().await;
}

#[tokio::test]
async fn a_webhook_goes_to_loopback_directly() {
    let app = TestApp::builder().instances(0).start().await;
    let mut proxy = Receiver::start().await;
    let mut shop = Receiver::start().await;
    let mut variables = through(&proxy);
    variables
        .extend([("FLASHSTOCK_WEBHOOK_URL", &*shop.url), ("FLASHSTOCK_WEBHOOK_SECRETS", SECRET)]);
    let served = Served::start(&app, &variables).await;

    served.client.create_sku("hat", 1).await;

    tokio::select! {
        events = shop.take(1) => assert_eq!(events[0]["sku"], "hat"),
        _ = proxy.unchecked() => panic!("the proxy got the delivery"),
    }
}
