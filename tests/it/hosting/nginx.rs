//! Real nginx: the example in `config/`, and a bare `proxy_pass`.

use std::{fs, process::Command};

use flashstock::internals::local::{Process, Proxy, Scratch, free_port, loopback};
use reqwest::Method;
use serde_json::json;

use super::sells;
use crate::{servers, service::rig::*, support::*};

const EXAMPLE: &str = include_str!("../../../config/nginx.conf");

/// `site` listens on port 8080, which is replaced.
async fn nginx(site: &str) -> (Process, Scratch, Client) {
    let (folder, address) = (servers::scratch(), loopback(free_port().unwrap()));
    let (here, site) =
        (folder.path().display(), site.replace("listen 8080", &format!("listen {address}")));
    let kinds = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"];
    let paths = kinds.map(|kind| format!("{kind}_temp_path {here}/{kind};")).concat();
    let config = format!(
        "daemon off; master_process off; pid {here}/pid; error_log stderr; events {{}}
         http {{ access_log off; {paths}\n{site} }}"
    );
    let file = folder.path().join("nginx.conf");
    fs::write(&file, config).unwrap();
    let mut command = Command::new("nginx");
    // As root it looks up a group of its user's name, which Debian's `nobody` lacks.
    command.args(["-e", "stderr", "-g", "user root;", "-c"]).arg(file);
    let mut process = Process::spawn(command, &folder.path().join("log")).unwrap();
    process.wait_for_port(address).await.unwrap();
    (process, folder, Client::new(format!("http://{address}")))
}

#[tokio::test]
#[ignore = "needs nginx; `make test-proxies` runs it"]
async fn the_example_sells_passes_odd_names_and_large_files_and_survives_an_instance() {
    let mut app = TestApp::builder().instances(2).start().await;
    let [one, two] = [0, 1].map(|index| app.at(index).url().replace("http://", ""));
    let site =
        EXAMPLE.replace("listen 8090", &format!("listen {}", loopback(free_port().unwrap())));
    let (_nginx, _folder, client) =
        nginx(&site.replace("127.0.0.1:8081", &one).replace("127.0.0.1:8082", &two)).await;

    sells(&client).await;
    client.create_sku("a//b/../c", 3).await;
    assert_eq!(client.cached_stock("a//b/../c").await, 3);
    client.send(buy("a//b/../c").header("origin", client.url())).await.expect(201);
    client.create_sku("ty/po", 1).await;
    client.send(Request::new(Method::DELETE, "/skus/ty%2Fpo")).await.expect(204);
    let file = format!("sku,stock,notes\nhat,1,{}\n", "x".repeat(2 << 20));
    client.send(post("/imports", json!({})).raw(file)).await.expect(200);

    app.stop(0).await;
    sells(&client).await;
    app.finish().await;
}

#[tokio::test]
#[ignore = "needs nginx; `make test-proxies` runs it"]
async fn an_export_that_fails_midway_is_an_error_behind_http_1_0() {
    let app = TestApp::start().await;
    app.create_sku("hat", 3000).await;
    for _ in 0..3 {
        app.post("/orders/batch", json!({"orders": vec![json!({"sku": "hat"}); 1000]}))
            .await
            .expect(200);
    }
    for is_killed in [false, true] {
        let (proxy, detour) = Proxy::before(app.database_url()).unwrap();
        let variables =
            [("DATABASE_URL", detour.as_str()), ("FLASHSTOCK_DATABASE_TIMEOUT_MS", "60000")];
        let mut served = Served::start(&app, &variables).await;
        let site = format!(
            "server {{ listen 8080; location / {{ proxy_pass http://{}; proxy_http_version 1.0; }} }}",
            served.address
        );
        let (_nginx, _folder, client) = nginx(&site).await;
        assert_eq!(client.get("/orders?format=csv").await.text.lines().count(), 3001);

        let mut second_page = proxy.hold_request(b"o.id > ");
        let export = tokio::spawn(async move { client.try_send(get("/orders?format=csv")).await });
        second_page.reached().await;
        if is_killed {
            served.process.kill();
        } else {
            proxy.cut();
            served.process.wait_for_output("an export was cut off").await.unwrap();
        }

        let answer = export.await.unwrap();
        assert!(answer.is_err() || answer.is_ok_and(|it| it.status == 502), "killed: {is_killed}");
    }
}

#[tokio::test]
#[ignore = "needs nginx; `make test-proxies` runs it"]
async fn the_examples_port_for_buyers_has_the_public_routes_and_those_of_a_pass_only() {
    let app = TestApp::builder().keys().passes().start().await;
    let instance = app.url().replace("http://", "");
    let address = loopback(free_port().unwrap());
    let site = EXAMPLE.replace("127.0.0.1:8081", &instance).replace("127.0.0.1:8082", &instance);
    let (_nginx, _folder, _) =
        nginx(&site.replace("listen 8090", &format!("listen {address}"))).await;
    let buyers = Client::new(format!("http://{address}"));
    let reaches = async |method: Method, path: &str| {
        buyers.send(Request::new(method, path)).await.header("x-request-id").is_some()
    };

    for (path, item) in app.get("/openapi.json").await["paths"].as_object().unwrap() {
        let filled = path.replace("{sku}", "a%2Fb").replace(['{', '}'], "");
        for (method, operation) in item.as_object().unwrap() {
            let method: Method = method.to_uppercase().parse().unwrap();
            let is_public =
                app.anonymous().send(Request::new(method.clone(), &filled)).await.status != 401;
            let is_probe = ["/healthz", "/readyz"].contains(&path.as_str());
            let is_for_buyers =
                is_public && !is_probe || operation["security"].to_string().contains("pass");
            assert_eq!(reaches(method.clone(), &filled).await, is_for_buyers, "{method} {path}");
            assert!(!is_for_buyers || reaches(Method::OPTIONS, &filled).await, "OPTIONS {path}");
        }
    }
    assert!(reaches(Method::GET, "/widget.js?v=2").await);
    for path in ["/", "/docs", "/openapi.json"] {
        assert!(!reaches(Method::GET, path).await, "{path}");
    }
    app.finish().await;
}
