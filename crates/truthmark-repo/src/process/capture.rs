//! Collects what a program prints, up to a limit.

use std::io::Read;
use std::sync::mpsc::{self, Receiver};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Instant;
use std::{mem, thread};

use crate::MAX_FILE_BYTES;

/// The size of one read, and all that is kept of a flood.
const CHUNK_BYTES: usize = 64 << 10;

/// One output stream, read on a thread of its own so that a full pipe never stalls the program.
pub struct Capture {
    printed: Arc<Mutex<Printed>>,
    /// Disconnects when the stream ends.
    reading: Receiver<()>,
}

#[derive(Default)]
struct Printed {
    bytes: Vec<u8>,
    is_flood: bool,
}

impl Capture {
    pub fn start(stream: Option<impl Read + Send + 'static>) -> Self {
        let (sender, reading) = mpsc::channel();
        let printed = Arc::<Mutex<Printed>>::default();
        let shared = printed.clone();
        thread::spawn(move || {
            let (_sender, Some(mut stream)) = (sender, stream) else { return };
            let mut chunk = vec![0; CHUNK_BYTES];
            while let Ok(length @ 1..) = stream.read(&mut chunk) {
                let mut printed = lock(&shared);
                if (printed.bytes.len() + length) as u64 > MAX_FILE_BYTES {
                    let bytes = printed.bytes[..CHUNK_BYTES].to_vec();
                    *printed = Printed { bytes, is_flood: true };
                    return;
                }
                printed.bytes.extend_from_slice(&chunk[..length]);
            }
        });
        Self { printed, reading }
    }

    pub fn is_flooded(&self) -> bool {
        lock(&self.printed).is_flood
    }

    /// The text, and whether it is only the start of a flood.
    pub fn finish(self, deadline: Instant) -> (String, bool) {
        let _ = self.reading.recv_timeout(deadline.saturating_duration_since(Instant::now()));
        let Printed { bytes, is_flood } = mem::take(&mut *lock(&self.printed));
        let text = String::from_utf8(bytes)
            .unwrap_or_else(|error| String::from_utf8_lossy(error.as_bytes()).into_owned());
        (text, is_flood)
    }
}

fn lock(printed: &Mutex<Printed>) -> MutexGuard<'_, Printed> {
    printed.lock().unwrap_or_else(PoisonError::into_inner)
}
