//! A private, standalone ZooKeeper.

use std::{
    fs,
    net::SocketAddr,
    path::{Path, PathBuf},
    process::{Command, Stdio},
    time::Duration,
};

use anyhow::Context;
use flashstock::internals::local::{Process, free_port, loopback, on_path, until};
use tokio::{
    io::{AsyncReadExt, AsyncWriteExt},
    net::TcpStream,
};

pub struct ZooKeeper {
    _process: Process,
    addr: SocketAddr,
}

impl ZooKeeper {
    /// Unlike a stock server, it grants sessions as short as a test's lease.
    pub async fn start(folder: &Path) -> anyhow::Result<Self> {
        let addr = loopback(free_port()?);
        fs::create_dir_all(folder)?;
        let folder = folder.canonicalize()?;
        let config = folder.join("zoo.cfg");
        let settings = format!(
            "dataDir={}\nclientPortAddress={}\nclientPort={}\nadmin.enableServer=false\n\
             tickTime=200\nmaxSessionTimeout=120000\nmaxClientCnxns=0\n",
            folder.display(),
            addr.ip(),
            addr.port(),
        );
        fs::write(&config, settings)?;

        let mut command = Command::new(program()?);
        command.arg("start-foreground").arg(config).current_dir(&folder).stdin(Stdio::null());
        // JMX would listen on every interface.
        command.env("JMXDISABLE", "true").env("ZOO_LOG_DIR", &folder);
        let mut process = Process::spawn(command, &folder.join("zookeeper.log"))?;
        process.wait_for_port(addr).await?;
        // It listens before it serves, and may leave an early question unanswered.
        until("ZooKeeper serves", || async {
            let report = tokio::time::timeout(Duration::from_secs(1), report(addr)).await;
            Ok(matches!(report, Ok(Ok(report)) if report.contains("Mode: standalone")))
        })
        .await?;
        Ok(Self { _process: process, addr })
    }

    pub fn addr(&self) -> SocketAddr {
        self.addr
    }
}

async fn report(addr: SocketAddr) -> std::io::Result<String> {
    let mut stream = TcpStream::connect(addr).await?;
    stream.write_all(b"srvr").await?;
    let mut report = String::new();
    stream.read_to_string(&mut report).await?;
    Ok(report)
}

fn program() -> anyhow::Result<PathBuf> {
    let debian = || Some(PathBuf::from("/usr/share/zookeeper/bin/zkServer.sh"));
    let found = ["zkServer.sh", "zkServer"].into_iter().find_map(on_path).or_else(debian);
    found
        .filter(|file| file.is_file())
        .context("found no ZooKeeper; install the package `zookeeper`, or put zkServer.sh on PATH")
}
