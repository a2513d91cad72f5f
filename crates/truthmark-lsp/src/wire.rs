//! Messages on standard input and output.

use std::fmt::Display;
use std::io::{self, BufRead, Read};
use std::sync::mpsc::{self, Receiver};

use lsp_server::{Message, Notification};
use lsp_types::notification::{self, LogMessage, ShowMessage};
use lsp_types::{LogMessageParams, MessageType, ShowMessageParams};

const HEADER: &[u8] = b"content-length:";
const MAX_MESSAGE_BYTES: usize = 64 << 20;

/// Reads until the input ends. `lsp_server::Connection` would stop at the first bad message.
pub fn listen() -> Receiver<io::Result<Message>> {
    let (sender, receiver) = mpsc::channel();
    std::thread::spawn(move || {
        let mut input = io::stdin().lock();
        while let Some(message) = read(&mut input)
            && sender.send(message).is_ok()
        {}
    });
    receiver
}

/// Whatever stands before the next header is skipped, so one bad frame does not spoil the rest.
fn read(input: &mut impl BufRead) -> Option<io::Result<Message>> {
    let mut matched = 0;
    while matched < HEADER.len() {
        let byte = input.bytes().next()?.ok()?.to_ascii_lowercase();
        matched =
            if byte == HEADER[matched] { matched + 1 } else { usize::from(byte == HEADER[0]) };
    }
    let mut length = Vec::new();
    input.read_until(b'\n', &mut length).ok()?;
    match String::from_utf8_lossy(&length).trim().parse() {
        Ok(length @ ..=MAX_MESSAGE_BYTES) => {
            let header = format!("Content-Length: {length}\r\n");
            Message::read(&mut header.as_bytes().chain(input)).transpose()
        }
        _ => Some(Err(io::Error::other("its length is no number, or is over 64 MiB"))),
    }
}

/// If the client has gone, the input ends too.
pub fn send(message: impl Into<Message>) {
    let _ = message.into().write(&mut io::stdout().lock());
}

pub fn notify<N: notification::Notification>(params: N::Params) {
    send(Notification::new(N::METHOD.to_owned(), params));
}

pub fn warn(message: &str) {
    let message = format!("truthmark: {message}");
    notify::<ShowMessage>(ShowMessageParams { typ: MessageType::WARNING, message });
}

/// The cause may quote the whole message.
pub fn skipped(cause: impl Display) {
    let message = format!("skipped a message: {:.300}", cause.to_string());
    notify::<LogMessage>(LogMessageParams { typ: MessageType::WARNING, message });
}
