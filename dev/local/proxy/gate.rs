//! One-shot gates, with which a test stops one message at a known point instead of sleeping.

use std::sync::mpsc;

use tokio::sync::watch;

/// The caller's end. Dropping it lets the held bytes pass, or disarms it if none came.
#[must_use = "a dropped gate holds nothing"]
pub struct Gate {
    reached: watch::Receiver<bool>,
    cut: mpsc::Sender<()>,
}

impl Gate {
    /// Waits until the proxy has the message.
    pub async fn reached(&mut self) {
        if self.reached.wait_for(|reached| *reached).await.is_err() {
            // Its connection closed first, so it never will.
            std::future::pending().await
        }
    }

    pub fn release(self) {}

    /// Loses the held bytes and closes their connection.
    pub fn cut(self) {
        let _ = self.cut.send(());
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Side {
    Request,
    Reply,
}

/// The proxy's end.
pub struct Trigger {
    pub side: Side,
    bytes: Vec<u8>,
    cuts: bool,
    reached: watch::Sender<bool>,
    cut: mpsc::Receiver<()>,
}

impl Trigger {
    pub fn new(bytes: &[u8], side: Side, cuts: bool) -> (Self, Gate) {
        let (reached, watcher) = watch::channel(false);
        let (cutter, cut) = mpsc::channel();
        let trigger = Self { side, bytes: bytes.to_vec(), cuts, reached, cut };
        (trigger, Gate { reached: watcher, cut: cutter })
    }

    pub fn is_armed(&self) -> bool {
        !self.reached.is_closed()
    }

    /// Whether its bytes end in the part of `stream` from `fresh` on.
    pub fn matches(&self, stream: &[u8], fresh: usize) -> bool {
        let length = self.bytes.len();
        length == 0
            || stream[fresh.saturating_sub(length - 1)..].windows(length).any(|w| w == self.bytes)
    }

    /// Blocks until the gate's owner decides. Returns whether the bytes may pass.
    pub fn hold(self) -> bool {
        let watched = self.reached.send(true).is_ok();
        !(self.cuts && watched) && self.cut.recv().is_err()
    }
}
