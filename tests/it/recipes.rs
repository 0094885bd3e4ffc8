//! The commands in the recipes run as they are printed, and print what the page says.

use std::{env, path::Path};

use tokio::process::Command;

use crate::support::{BINARY, TestApp, isolated};

const PRINTED_URL: &str = "http://127.0.0.1:8080";

/// The commands as one script that echoes each, and the page's own transcript.
fn script_and_transcript(page: &str) -> (String, String) {
    let blocks = page.split("```console\n").skip(1).map(|rest| rest.split_once("```").unwrap().0);
    let transcript = String::from_iter(blocks);
    let commands = transcript.lines().filter_map(|line| line.strip_prefix("$ "));
    let echoed = commands.map(|command| format!("cat <<'END'\n$ {command}\nEND\n{command}\n"));
    (echoed.collect(), transcript)
}

/// Ids and the times that the service gives differ in every run.
fn without_ids_and_times(text: &str) -> Vec<String> {
    let varies = |word: &str| {
        word.len() == 36 && word.matches('-').count() == 4
            || word.ends_with('Z') && word.contains('T') && word.contains('.')
    };
    let mask = |line: &str| {
        Vec::from_iter(line.split(['"', ',']).map(|word| if varies(word) { "…" } else { word }))
            .join("|")
    };
    text.lines().map(mask).collect()
}

async fn follow(heading: &str) {
    let mut recipes = include_str!("../../docs/sales.md").split("\n## ");
    let page = recipes.find(|recipe| recipe.starts_with(heading)).unwrap();
    let app = TestApp::start().await;
    let (script, transcript) = script_and_transcript(&page.replace(PRINTED_URL, app.url()));
    assert!(script.matches("curl").count() > 10);

    let path =
        format!("{}:{}", Path::new(BINARY).parent().unwrap().display(), env::var("PATH").unwrap());
    let mut shell = Command::from(isolated("bash"));
    let output = shell
        .args(["-euo", "pipefail", "-c", &script])
        .envs([("no_proxy", "*"), ("PATH", &path)])
        .output()
        .await
        .unwrap();

    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let [printed, expected] =
        [str::from_utf8(&output.stdout).unwrap(), &transcript].map(without_ids_and_times);
    printed.iter().zip(&expected).for_each(|(printed, expected)| assert_eq!(printed, expected));
    assert_eq!(printed.len(), expected.len());
    app.finish().await;
}

#[tokio::test]
async fn the_drop() {
    follow("A drop").await;
}

#[tokio::test]
async fn the_till() {
    follow("A till beside a drop").await;
}

#[tokio::test]
async fn the_concert() {
    follow("A concert").await;
}

#[tokio::test]
async fn the_raffle() {
    follow("A raffle").await;
}
