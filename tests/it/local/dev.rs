//! `flashstock dev`, as the real binary.

use std::{
    fs,
    net::TcpListener,
    os::unix::{
        fs::{PermissionsExt, chown, symlink},
        process::CommandExt,
    },
    path::{Path, PathBuf},
    process::Command,
    time::Duration,
};

use flashstock::internals::local::{Process, Scratch};
use nix::{
    sys::signal::Signal,
    unistd::{User, geteuid},
};
use serde_json::{Value, json};

use crate::{
    servers::scratch,
    support::{BINARY, isolated},
};

/// An empty folder to run the binary in.
struct Desk {
    folder: Scratch,
    binary: PathBuf,
    user: Option<User>,
}

impl Desk {
    fn new() -> Self {
        let desk = Self { folder: scratch(), binary: BINARY.into(), user: None };
        // Like root's home: closed to the user that Postgres runs as.
        fs::create_dir(desk.home()).unwrap();
        fs::set_permissions(desk.home(), fs::Permissions::from_mode(0o700)).unwrap();
        desk
    }

    /// Under root, the other tests show what root gets, and this shows what everyone else does.
    fn of_an_ordinary_user() -> Self {
        let mut desk = Self::new();
        if geteuid().is_root() {
            let user = User::from_name("nobody").unwrap().unwrap();
            chown(desk.home(), Some(user.uid.as_raw()), None).unwrap();
            // The build folder may be closed to that user. A copy made by a child process leaves
            // no descriptor open here for another test's fork to keep it busy with.
            let copy = desk.folder.path().join("flashstock");
            assert!(Command::new("cp").args([&desk.binary, &copy]).status().unwrap().success());
            (desk.binary, desk.user) = (copy, Some(user));
        }
        desk
    }

    fn home(&self) -> PathBuf {
        self.folder.path().join("my shop")
    }

    fn command(&self, listen: &str) -> Command {
        let mut command = isolated(&self.binary);
        command.args(["dev", "--listen", listen]).current_dir(self.home());
        if let Some(user) = &self.user {
            command.uid(user.uid.as_raw()).gid(user.gid.as_raw()).env("HOME", self.home());
            // Where root keeps the servers that it has installed.
            command.env("XDG_CACHE_HOME", "/var/cache");
        }
        command
    }

    fn spawn(&self, command: Command) -> Process {
        let log = self.folder.path().join(format!("{}.log", rand::random::<u32>()));
        Process::spawn(command, &log).unwrap()
    }

    async fn start(&self) -> Dev {
        let mut process = self.spawn(self.command("127.0.0.1:0"));
        process.wait_for_output("curl ").await.unwrap();
        let output = process.output();
        let url = output.split("flashstock is on ").nth(1).unwrap().split(' ').next().unwrap();
        let data = self.home().join(".flashstock");
        let servers = [server_pid(&data, "postgres"), server_pid(&data, "redis")];
        Dev { url: url.into(), process, servers }
    }

    async fn failure(&self, command: Command) -> String {
        let mut process = self.spawn(command);
        assert_eq!(process.wait().await.unwrap().code(), Some(1), "{}", process.output());
        process.output()
    }
}

/// Redis starts each line of its log with its pid, and Postgres its pid file.
fn server_pid(data: &Path, server: &str) -> u32 {
    let text = |file| fs::read_to_string(data.join(server).join(file)).unwrap();
    let line = match server {
        "postgres" => text("postmaster.pid").lines().next().map(String::from),
        _ => text("redis.log").lines().rfind(|line| line.contains("Ready to")).map(String::from),
    };
    line.unwrap().split(':').next().unwrap().parse().unwrap()
}

struct Dev {
    process: Process,
    url: String,
    servers: [u32; 2],
}

impl Dev {
    async fn buy(&self) {
        let order = http().post(format!("{}/orders", self.url)).json(&json!({ "sku": "sneaker" }));
        assert_eq!(order.send().await.unwrap().status(), 201);
    }

    async fn get(&self, path: &str) -> Value {
        let answer = http().get(format!("{}{path}", self.url)).send().await.unwrap();
        answer.error_for_status().unwrap().json().await.unwrap()
    }

    async fn stock(&self) -> Value {
        self.get("/stock/sneaker?fresh=true").await["stock"].take()
    }

    fn servers_running(&self) -> usize {
        // An orphan that has ended stays a zombie until something reaps it.
        let runs = |pid: &&u32| {
            let ps = Command::new("ps").args(["-o", "stat=", "-p", &pid.to_string()]).output();
            ps.unwrap().stdout.trim_ascii().first().is_some_and(|state| *state != b'Z')
        };
        self.servers.iter().filter(runs).count()
    }

    async fn press_ctrl_c(mut self) {
        assert_eq!(self.servers_running(), 2);
        self.process.signal(Signal::SIGINT);
        assert!(self.process.wait().await.unwrap().success(), "{}", self.process.output());
        assert_eq!(self.servers_running(), 0);
    }
}

fn http() -> reqwest::Client {
    reqwest::Client::builder().no_proxy().build().unwrap()
}

async fn keeps_its_data_through_ctrl_c_and_kill_9(desk: Desk) {
    let dev = desk.start().await;
    assert_eq!(dev.stock().await, 100);
    assert!(dev.get("/lab/strategies").await["strategies"][0].is_object());
    dev.buy().await;
    dev.press_ctrl_c().await;

    let killed = desk.start().await;
    assert_eq!(killed.stock().await, 99);
    killed.buy().await;
    killed.process.signal(Signal::SIGKILL);
    let servers_end = async {
        while killed.servers_running() > 0 {
            tokio::time::sleep(Duration::from_millis(20)).await;
        }
    };
    tokio::time::timeout(Duration::from_secs(60), servers_end).await.expect("the servers end");

    let dev = desk.start().await;
    assert_eq!(dev.stock().await, 98);
    assert_eq!(dev.get("/audit").await["ok"], true);
    dev.press_ctrl_c().await;
}

#[tokio::test]
async fn it_keeps_its_data_and_leaves_no_server_behind() {
    keeps_its_data_through_ctrl_c_and_kill_9(Desk::new()).await;
}

#[tokio::test]
async fn it_does_the_same_for_an_ordinary_user() {
    keeps_its_data_through_ctrl_c_and_kill_9(Desk::of_an_ordinary_user()).await;
}

#[tokio::test]
async fn a_taken_data_folder_is_named_and_its_owner_sells_on() {
    let desk = Desk::new();
    let first = desk.start().await;
    let error = desk.failure(desk.command("127.0.0.1:0")).await;
    assert!(error.contains("is using the data folder .flashstock"), "{error}");
    first.buy().await;
    first.press_ctrl_c().await;
}

#[tokio::test]
async fn a_taken_port_is_named_before_anything_is_made() {
    let (desk, taken) = (Desk::new(), TcpListener::bind("127.0.0.1:0").unwrap());
    let addr = taken.local_addr().unwrap().to_string();
    let error = desk.failure(desk.command(&addr)).await;
    assert!(error.contains(&addr) && error.contains("in use"), "{error}");
    assert_eq!(fs::read_dir(desk.home()).unwrap().count(), 0);
}

#[tokio::test]
async fn a_data_folder_that_is_a_file_is_named() {
    let desk = Desk::new();
    fs::write(desk.home().join(".flashstock"), "").unwrap();
    let error = desk.failure(desk.command("127.0.0.1:0")).await;
    assert!(error.contains("cannot use .flashstock as the data folder"), "{error}");
}

#[tokio::test]
async fn a_data_folder_that_another_user_made_is_named() {
    let desk = Desk::new();
    let lock = desk.home().join(".flashstock/dev.lock");
    fs::create_dir(lock.parent().unwrap()).unwrap();
    if geteuid().is_root() {
        fs::write(&lock, "").unwrap();
        chown(&lock, Some(1), None).unwrap();
    } else {
        // Only root can give a file away, but anyone can point at one of root's.
        symlink("/", &lock).unwrap();
    }
    let error = desk.failure(desk.command("127.0.0.1:0")).await;
    assert!(error.contains("another user made the data folder .flashstock"), "{error}");
}

#[tokio::test]
async fn with_no_server_and_no_installer_it_prints_the_command() {
    let desk = Desk::new();
    let mut command = desk.command("127.0.0.1:0");
    command.env("PATH", desk.home()).env("FLASHSTOCK_TOOLS", desk.home());
    let error = desk.failure(command).await;
    assert!(error.contains("found no ") && error.contains(" install postgresql"), "{error}");
}

#[tokio::test]
async fn it_prints_webhook_deliveries_if_asked() {
    let desk = Desk::new();
    let mut command = desk.command("127.0.0.1:0");
    command.arg("--print-webhooks");

    let mut process = desk.spawn(command);

    process.wait_for_output(r#""type": "sku.created""#).await.unwrap();
    for text in ["webhook-signature: v1,", r#""actor": "flashstock dev""#] {
        assert!(process.output().contains(text), "{}", process.output());
    }
    assert!(process.terminate().await.unwrap().success());
}

#[tokio::test]
async fn the_commands_that_it_prints_make_a_hold_with_its_pass() {
    let desk = Desk::new();
    let mut dev = desk.start().await;
    dev.process.wait_for_output("$PASS").await.unwrap();
    let output = dev.process.output();
    let is_command = |line: &&str| line.starts_with("  curl ") || line.starts_with("  PASS=");
    let script = Vec::from_iter(output.lines().filter(is_command)).join("\n");

    let mut shell = tokio::process::Command::new("sh");
    shell.args(["-ec", &script]).env("no_proxy", "*").output().await.unwrap();

    let holds = dev.get("/orders?buyer=ann&status=held").await;
    assert_eq!(holds["orders"][0]["items"][0]["sku"], "demo-cap");
    dev.press_ctrl_c().await;
}
