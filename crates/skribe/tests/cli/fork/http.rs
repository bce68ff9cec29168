//! As much HTTP as a JSON-RPC request on loopback needs.

use std::{
    io::{BufRead, BufReader, Read, Write},
    net::TcpStream,
};

use serde_json::Value;

pub(super) fn post(address: &str, request: &Value) -> Value {
    let mut stream = TcpStream::connect(address).unwrap();
    send(&mut stream, &format!("POST / HTTP/1.1\r\nhost: {address}"), &request.to_string());
    receive(&stream).expect("the node did not answer").1
}

pub(super) fn send(stream: &mut TcpStream, start: &str, body: &str) {
    let headers = format!("content-type: application/json\r\ncontent-length: {}", body.len());
    // The other side is free to have given up.
    _ = stream.write_all(format!("{start}\r\nconnection: close\r\n{headers}\r\n\r\n{body}").as_bytes());
}

/// The first line and the headers of a message, and its body.
pub(super) fn receive(stream: &TcpStream) -> Option<(Vec<String>, Value)> {
    let mut reader = BufReader::new(stream);
    let head: Vec<_> = (&mut reader).lines().map_while(Result::ok).take_while(|it| !it.is_empty()).collect();
    let length = head.iter().find_map(|line| line.strip_prefix("content-length: ")?.parse().ok())?;
    let body = serde_json::from_reader(reader.take(length)).ok()?;
    Some((head, body))
}
