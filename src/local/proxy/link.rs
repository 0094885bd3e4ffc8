//! One proxied connection. Each direction has a reader that stamps what comes and a writer that
//! sends it when due, so a delay adds latency and takes no throughput.

use std::{
    io::{self, Read, Write},
    net::{Shutdown, SocketAddr, TcpStream},
    sync::{Arc, Weak, mpsc},
    thread,
    time::Instant,
};

use super::{
    Shared,
    gate::{Side, Trap},
};

/// Bounds the memory of a direction that is held or slow.
const PARCELS_IN_FLIGHT: usize = 1024;
/// What is kept of earlier reads, so that a gate's bytes are found across two of them.
const OVERLAP: usize = 1024;

pub struct Link {
    client: TcpStream,
    server: TcpStream,
}

struct Parcel {
    bytes: Vec<u8>,
    due: Instant,
    traps: Vec<Trap>,
}

impl Link {
    pub fn open(
        client: TcpStream,
        upstream: SocketAddr,
        shared: &Shared,
    ) -> io::Result<Weak<Self>> {
        let server = TcpStream::connect(upstream)?;
        client.set_nodelay(true)?;
        server.set_nodelay(true)?;
        let link = Arc::new(Self { client, server });

        let (for_reply, awaiting_reply) = mpsc::channel();
        let (proxy, mut stream) = (shared.clone(), Vec::new());
        link.carry(Side::Request, shared, move |bytes| {
            stream.drain(..stream.len().saturating_sub(OVERLAP));
            let fresh = stream.len();
            stream.extend_from_slice(bytes);
            let traps = &mut proxy.state().traps;
            traps.retain(Trap::is_armed);
            let Some(first) = traps.iter().position(|trap| trap.matches(&stream, fresh)) else {
                return Vec::new();
            };
            let trap = traps.remove(first);
            if trap.side == Side::Request {
                return vec![trap];
            }
            let _ = for_reply.send(trap);
            Vec::new()
        })?;
        link.carry(Side::Reply, shared, move |_| awaiting_reply.try_iter().collect())?;
        Ok(Arc::downgrade(&link))
    }

    pub fn cut(&self) {
        let _ = self.client.shutdown(Shutdown::Both);
        let _ = self.server.shutdown(Shutdown::Both);
    }

    /// The source and the destination.
    fn ends(&self, side: Side) -> (&TcpStream, &TcpStream) {
        match side {
            Side::Request => (&self.client, &self.server),
            Side::Reply => (&self.server, &self.client),
        }
    }

    fn carry(
        self: &Arc<Self>,
        side: Side,
        shared: &Shared,
        mut traps_for: impl FnMut(&[u8]) -> Vec<Trap> + Send + 'static,
    ) -> io::Result<()> {
        let (sender, parcels) = mpsc::sync_channel(PARCELS_IN_FLIGHT);
        let (reader, writer, shared) = (self.clone(), self.clone(), shared.clone());
        thread::Builder::new().spawn(move || writer.deliver(side, &parcels))?;
        thread::Builder::new().spawn(move || {
            let mut buffer = vec![0; 64 * 1024];
            loop {
                let bytes = match reader.ends(side).0.read(&mut buffer) {
                    Ok(length @ 1..) => buffer[..length].to_vec(),
                    Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
                    _ => return,
                };
                let due = Instant::now() + shared.state().delay;
                if sender.send(Parcel { traps: traps_for(&bytes), bytes, due }).is_err() {
                    return;
                }
            }
        })?;
        Ok(())
    }

    fn deliver(&self, side: Side, parcels: &mpsc::Receiver<Parcel>) {
        let mut destination = self.ends(side).1;
        for Parcel { bytes, due, traps } in parcels {
            thread::sleep(due.saturating_duration_since(Instant::now()));
            if !traps.into_iter().all(Trap::hold) || destination.write_all(&bytes).is_err() {
                return self.cut();
            }
        }
        let _ = destination.shutdown(Shutdown::Write);
    }
}
