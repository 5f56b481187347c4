//! The page at `/`, and its requests at `/api`. No address names a file.

use super::api;
use super::draft::Draft;
use super::guard::Guard;
use super::http::{self, Request, Response};
use crate::commands::schema::json_schema;
use crate::io::failure::Failure;
use crate::pages::web::{self, Page};
use std::fmt::Display;
use std::net::{Ipv4Addr, TcpListener};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread;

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

pub struct Server {
    listener: TcpListener,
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
        let title = format!("{} - Fracas editor", draft.root());
        let page = Page { title: &title, files: FILES, entry: "editor/main.js", served: true };
        let page = page.render(&json_schema()).map_err(Failure::bad_input)?;
        Ok(Self { listener, site: Arc::new(Site { guard, page, draft: Mutex::new(draft) }) })
    }

    pub fn url(&self) -> String {
        self.site.guard.url()
    }

    /// Returns only if the socket fails.
    pub fn serve(self) -> Result<(), Failure> {
        let stopped = |cause| Failure::bad_input(format!("the editor stopped: {cause}"));
        loop {
            let (stream, _) = self.listener.accept().map_err(stopped)?;
            let site = Arc::clone(&self.site);
            // A client that stalls must not hold up the others, and one that has gone needs no answer.
            let exchange =
                move || http::exchange(stream, async |request| site.answer(request).await);
            thread::Builder::new().spawn(exchange).map_err(stopped)?;
        }
    }
}

impl Site {
    async fn answer(&self, request: Request) -> Result<Response, Response> {
        let path = self.guard.admit(&request).map_err(|cause| Response::refusal(403, cause))?;
        let (kind, body) = match (request.method(), path) {
            ("GET", "/") => ("text/html", self.page.clone()),
            ("POST", "/api") => ("application/json", self.call(&request.body().await?)?),
            _ => return Err(Response::refusal(404, "there is no such page")),
        };
        Ok(Response { status: 200, kind, body })
    }

    fn call(&self, body: &[u8]) -> Result<String, Response> {
        let call = serde_json::from_slice(body).map_err(|cause| Response::refusal(400, cause))?;
        let mut draft = self.draft.lock().unwrap_or_else(PoisonError::into_inner);
        Ok(api::answer(call, &mut draft).to_string())
    }
}
