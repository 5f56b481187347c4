//! HTTP: the page at `/`, and its requests at `/api`. No address names a file.

use super::api;
use super::draft::Draft;
use super::guard::Guard;
use crate::failure::Failure;
use crate::keys::Keys;
use crate::web::{self, Page};
use std::fmt::Display;
use std::io::{Cursor, Read};
use std::net::{Ipv4Addr, TcpListener};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread;
use tiny_http::{Header, Method, Request};

const LARGEST_BODY: usize = 1 << 20;
/// tiny_http skips an unread body by allocating all that the request declares.
const LARGEST_SKIPPED_BODY: usize = 16 << 20;

const FILES: &[web::File] = web::files![
    "editor/editor.css",
    "editor/form.js",
    "editor/inspector.js",
    "editor/main.js",
    "editor/preview.js",
    "editor/store.js",
    "editor/timeline.js",
    "editor/windows.js",
];

type Response = tiny_http::Response<Cursor<Vec<u8>>>;

pub struct Server {
    http: tiny_http::Server,
    site: Arc<Site>,
}

struct Site {
    guard: Guard,
    page: String,
    draft: Mutex<Draft>,
}

impl Server {
    /// Port 0 is any free one.
    pub fn bind(port: u16, draft: Draft) -> Result<Self, Failure> {
        let cannot = |cause: &dyn Display| {
            Failure::bad_input(format!("cannot listen on 127.0.0.1:{port}: {cause}"))
        };
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port)).map_err(|e| cannot(&e))?;
        let guard = Guard::new(listener.local_addr().map_err(|e| cannot(&e))?.port())?;
        let http = tiny_http::Server::from_listener(listener, None).map_err(|e| cannot(&e))?;
        let title = format!("{} - Fracas editor", draft.root());
        let page = Page { title: &title, files: FILES, entry: "editor/main.js", served: true };
        let page = page.render(&Keys::load().json_schema()).map_err(Failure::bad_input)?;
        Ok(Self { http, site: Arc::new(Site { guard, page, draft: Mutex::new(draft) }) })
    }

    pub fn url(&self) -> String {
        self.site.guard.url()
    }

    /// Returns only if the socket fails.
    pub fn serve(self) -> Result<(), Failure> {
        let stopped = |cause| Failure::bad_input(format!("the editor stopped: {cause}"));
        loop {
            let (request, site) = (self.http.recv().map_err(stopped)?, Arc::clone(&self.site));
            // A client that stalls must not hold up the others.
            thread::Builder::new().spawn(move || site.handle(request)).map_err(stopped)?;
        }
    }
}

impl Site {
    fn handle(&self, mut request: Request) {
        let response = self.answer(&mut request);
        if request.body_length().is_some_and(|length| length > LARGEST_SKIPPED_BODY) {
            // The one way to answer and leave the body alone.
            std::mem::forget(request.upgrade("none", response));
        } else {
            // A client that has gone needs no answer.
            let _ = request.respond(response);
        }
    }

    fn answer(&self, request: &mut Request) -> Response {
        let path = match self.guard.admit(request) {
            Ok(path) => path.to_owned(),
            Err(cause) => return refusal(403, cause),
        };
        match (request.method().clone(), path.as_str()) {
            (Method::Get, "/") => response(200, "text/html", self.page.clone()),
            (Method::Post, "/api") => self.call(request).unwrap_or_else(|refusal| *refusal),
            _ => refusal(404, "there is no such page"),
        }
    }

    fn call(&self, request: &mut Request) -> Result<Response, Box<Response>> {
        let too_large = || refusal(413, "the request is larger than the limit of 1 MiB");
        if request.body_length().is_some_and(|length| length > LARGEST_BODY) {
            return Err(too_large().into());
        }
        let mut body = Vec::new();
        let mut reader = request.as_reader().take(LARGEST_BODY as u64 + 1);
        reader.read_to_end(&mut body).map_err(|cause| refusal(400, cause))?;
        if body.len() > LARGEST_BODY {
            return Err(too_large().into());
        }
        let call = serde_json::from_slice(&body).map_err(|cause| refusal(400, cause))?;
        let mut draft = self.draft.lock().unwrap_or_else(PoisonError::into_inner);
        Ok(response(200, "application/json", api::answer(call, &mut draft).to_string()))
    }
}

fn refusal(status: u16, cause: impl Display) -> Response {
    response(status, "text/plain", format!("{cause}\n"))
}

fn response(status: u16, kind: &str, body: String) -> Response {
    let kind = format!("{kind}; charset=utf-8");
    let headers = [
        ("Content-Type", kind.as_str()),
        ("Cache-Control", "no-store"),
        ("Referrer-Policy", "same-origin"),
        ("X-Content-Type-Options", "nosniff"),
        ("X-Frame-Options", "DENY"),
    ];
    let headers = headers.map(|(name, value)| Header::from_bytes(name, value).expect("ASCII"));
    let plain = Response::from_data(body).with_status_code(status);
    headers.into_iter().fold(plain.with_chunked_threshold(usize::MAX), Response::with_header)
}
