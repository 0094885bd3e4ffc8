//! Which passes are believed.

use ring::hmac::{HMAC_SHA256, HMAC_SHA384, HMAC_SHA512};

use super::*;
use crate::service::rig::{Served, metric};

const OTHER_SECRET: &str = "another secret, of at least 32 bytes";

fn anns_with(claim: &str, value: Value) -> String {
    let mut claims = claims("ann", "drop");
    claims[claim] = value;
    claims.as_object_mut().unwrap().retain(|_, value| !value.is_null());
    sign(&claims, PASS_SECRET)
}

#[tokio::test]
async fn a_bad_pass_is_refused_with_its_cause_and_holds_nothing() {
    let app = open_drop(with_passes()).await;
    let anns = claims("ann", "drop");
    let good = sign(&anns, PASS_SECRET);
    let (_, signature) = good.rsplit_once('.').unwrap();
    let without_signature = |pass: String| pass[..=pass.rfind('.').unwrap()].to_owned();

    for (pass, cause) in [
        (sign(&anns, OTHER_SECRET), "not signed with"),
        (without_signature(good.clone()), "not signed with"),
        (without_signature(anns_with("sub", json!("bob"))) + signature, "not signed with"),
        (sign_as("HS384", HMAC_SHA384, &anns, PASS_SECRET), "HS256"),
        (sign_as("HS512", HMAC_SHA512, &anns, PASS_SECRET), "HS256"),
        (sign_as("RS256", HMAC_SHA256, &anns, PASS_SECRET), "HS256"),
        (without_signature(sign_as("none", HMAC_SHA256, &anns, PASS_SECRET)), "`none`"),
        (anns_with("exp", json!(unix_now() - 2)), "has expired"),
        (anns_with("exp", json!(unix_now() * 1000)), "milliseconds"),
        (anns_with("exp", json!("tomorrow")), "tomorrow"),
        (anns_with("nbf", json!(unix_now() + 3600)), "not valid yet"),
        (anns_with("exp", Value::Null), "`exp`"),
        (anns_with("sub", Value::Null), "`sub`"),
        (anns_with("sale", Value::Null), "`sale`"),
        (anns_with("sub", json!("")), "characters"),
        (anns_with("presale", json!("yes")), "boolean"),
        ("a.b.c".into(), "not a valid JWT"),
    ] {
        let answer = app.with_bearer(&pass).send(buy("small")).await;
        answer.refused(401, "unauthorized").names(cause);
        assert!(!answer.text.contains(&pass));
    }

    assert_eq!(app.counts("small").await, [5, 0, 0]);
    app.with_bearer(&good).order(buy("small")).await;
    app.finish().await;
}

#[tokio::test]
async fn a_pass_may_be_as_the_usual_libraries_make_it() {
    let app = open_drop(with_passes()).await;
    let now = unix_now();
    // The shop's clock is a little ahead, and its buyers are numbers.
    let claims = json!({
        "sub": 17, "sale": "drop", "exp": now as f64 + 600.5, "iat": now + 5, "nbf": now + 5,
        "iss": "shop", "aud": "flashstock", "jti": "x", "presale": null, "weight": 3,
    });

    let hold = app.with_claims(&claims).send(buy("small")).await;

    assert_eq!(hold.expect(201)["buyer"], "17");
    app.finish().await;
}

#[tokio::test]
async fn a_secret_is_rotated_with_no_pass_refused_early() {
    let stages = [vec![PASS_SECRET], vec![OTHER_SECRET, PASS_SECRET], vec![OTHER_SECRET], vec![]];
    let builder = with_passes().instances(stages.len()).settings(move |stage, settings| {
        settings.pass_secrets = stages[stage].iter().map(|&secret| secret.into()).collect();
    });
    let app = open_drop(builder).await;
    let passes = [PASS_SECRET, OTHER_SECRET].map(|secret| sign(&claims("ann", "drop"), secret));

    for (stage, statuses) in [[200, 401], [200, 200], [401, 200], [401, 401]].iter().enumerate() {
        for (pass, status) in passes.iter().zip(statuses) {
            app.at(stage).with_bearer(pass).get("/me").await.expect(*status);
        }
    }
    app.at(3).browser_of("ann").get("/me").await.names("passes are off");
    app.finish().await;
}

#[tokio::test]
async fn a_short_secret_stops_the_start_and_is_not_quoted() {
    let app = TestApp::builder().instances(0).start().await;
    let mut serve = app.command(&["serve", "--listen", "127.0.0.1:0"]);
    serve.env(
        "FLASHSTOCK_PASS_SECRETS",
        ["x".repeat(32), "hush".to_owned() + &"x".repeat(27)].join(","),
    );

    let output = tokio::time::timeout(PATIENCE, serve.output()).await;

    let output = output.expect("it does not serve").unwrap();
    let said = String::from_utf8(output.stderr).unwrap();
    assert!(!output.status.success());
    assert!(said.contains("`pass_secrets`: secret number 2") && !said.contains("hush"), "{said}");
}

#[tokio::test]
async fn where_no_key_is_needed_a_pass_is_still_only_a_pass() {
    let app = open_drop(TestApp::builder().passes()).await;

    assert_eq!(app.browser_of("ann").send(buy("small")).await.expect(201)["status"], "held");
    app.browser_of("ann").get("/orders").await.refused(403, "forbidden");
    let forged = app.with_bearer(&sign(&claims("ann", "drop"), OTHER_SECRET));
    forged.send(buy("small")).await.refused(401, "unauthorized");
    app.finish().await;
}

#[tokio::test]
async fn passes_are_counted_and_appear_in_no_log() {
    let app = open_drop(TestApp::builder()).await;
    let secret = "hush-".repeat(8);
    let variables = [("FLASHSTOCK_LOG", "trace"), ("FLASHSTOCK_PASS_SECRETS", &secret)];
    let mut served = Served::start(&app, &variables).await;
    let expired = json!({"sub": "ann", "sale": "drop", "exp": unix_now() - 2});
    let good = sign(&claims("ann", "drop"), &secret);
    let passes = [sign(&claims("ann", "drop"), OTHER_SECRET), sign(&expired, &secret), good];

    for pass in &passes {
        for request in [buy("small"), get("/me"), get("/orders"), get("/stock/small")] {
            served.client.with_bearer(pass).send(request).await;
        }
    }

    for (result, count) in [("admitted", 2), ("forbidden", 1), ("invalid", 3), ("expired", 3)] {
        let series = format!("flashstock_passes_total{{result=\"{result}\"}}");
        assert_eq!(metric(&served.client, &series).await, count, "{result}");
    }
    served.process.wait_for_output("route=\"/metrics\"").await.unwrap();
    let log = served.process.output();
    assert!(log.contains("route=\"/me\""));
    for part in passes.iter().flat_map(|pass| pass.split('.')).chain(["hush"]) {
        assert!(!log.contains(part), "{part}");
    }
    app.finish().await;
}
