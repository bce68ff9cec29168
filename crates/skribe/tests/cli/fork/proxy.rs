//! A proxy in front of a node, which lists the requests and spoils the replies that a test names.

use std::{
    net::{TcpListener, TcpStream},
    sync::{Arc, Mutex},
    thread,
    time::Duration,
};

use serde_json::{Value, json};

use super::{anvil::Anvil, http};

/// Part of every proxy's URL.
pub(super) const KEY: &str = "Zk9-secret_Key42";

#[derive(Clone, Copy, Debug)]
pub(super) enum Fault {
    Drop,
    /// With a page that quotes the key.
    Status(u16),
    /// With a JSON-RPC error whose code and words tell nothing.
    StatusOfError(u16),
    /// To this port of the same machine.
    Redirect(u16),
    Garbage,
    /// Replaces the node's reply, or a part of it.
    Edit(fn(&mut Value)),
    Delay(Duration),
}

#[derive(Clone, Debug)]
pub(super) struct Request {
    pub method: String,
    pub params: Value,
    pub headers: Vec<String>,
}

#[derive(Default)]
struct Shared {
    node: String,
    requests: Vec<Request>,
    /// For which method, and for how many more requests.
    fault: Option<(&'static str, Fault, usize)>,
}

pub(super) struct Proxy {
    pub url: String,
    pub port: u16,
    shared: Arc<Mutex<Shared>>,
}

impl Proxy {
    pub(super) fn before(node: &Anvil) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let url = format!("http://{}/v2/{KEY}", listener.local_addr().unwrap());
        let proxy = Self { url, port: listener.local_addr().unwrap().port(), shared: Arc::default() };
        proxy.lead_to(node);
        let shared = proxy.shared.clone();
        thread::spawn(move || {
            for stream in listener.incoming().flatten() {
                let shared = shared.clone();
                thread::spawn(move || serve(stream, &shared));
            }
        });
        proxy
    }

    pub(super) fn lead_to(&self, node: &Anvil) {
        self.shared.lock().unwrap().node = node.address.clone();
    }

    pub(super) fn spoil(&self, method: &'static str, fault: Fault, times: usize) {
        self.shared.lock().unwrap().fault = Some((method, fault, times));
    }

    /// The requests since the last call.
    pub(super) fn requests(&self) -> Vec<Request> {
        std::mem::take(&mut self.shared.lock().unwrap().requests)
    }

    /// How many of the requests since the last call were for `method`.
    pub(super) fn count(&self, method: &str) -> usize {
        self.requests().iter().filter(|request| request.method == method).count()
    }
}

fn serve(mut stream: TcpStream, shared: &Mutex<Shared>) {
    let Some((headers, request)) = http::receive(&stream) else { return };
    let method = request["method"].as_str().unwrap().to_owned();
    let (node, fault) = {
        let mut shared = shared.lock().unwrap();
        let due = shared.fault.as_mut().filter(|(spoilt, _, times)| *spoilt == method && *times > 0);
        let fault = due.map(|(_, fault, times)| {
            *times -= 1;
            *fault
        });
        shared.requests.push(Request { method, params: request["params"].clone(), headers });
        (shared.node.clone(), fault)
    };
    let mut reply = http::post(&node, &request);
    match fault {
        Some(Fault::Drop) => return,
        Some(Fault::Status(code)) => {
            return http::send(&mut stream, &format!("HTTP/1.1 {code} No"), &format!("not for {KEY}"));
        }
        Some(Fault::StatusOfError(code)) => {
            refuse(&mut reply);
            return http::send(&mut stream, &format!("HTTP/1.1 {code} No"), &reply.to_string());
        }
        Some(Fault::Redirect(port)) => {
            let start = format!("HTTP/1.1 307 Moved\r\nlocation: http://127.0.0.1:{port}/");
            return http::send(&mut stream, &start, "");
        }
        Some(Fault::Garbage) => return http::send(&mut stream, "HTTP/1.1 200 OK", &format!("<p>{KEY}")),
        Some(Fault::Edit(edit)) => edit(&mut reply),
        Some(Fault::Delay(time)) => thread::sleep(time),
        None => {}
    }
    http::send(&mut stream, "HTTP/1.1 200 OK", &reply.to_string());
}

/// Turns a reply into a JSON-RPC error that quotes the key.
pub(super) fn refuse(reply: &mut Value) {
    let error = json!({ "code": -32000, "message": format!("the key {KEY} has expired") });
    *reply = json!({ "jsonrpc": "2.0", "id": reply["id"], "error": error });
}
