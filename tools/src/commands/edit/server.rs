//! The page at `/`, and its requests at `/api`. No address names a file.

use super::api;
use super::desk::Desk;
use super::draft::Draft;
use super::forms;
use super::guard::Guard;
use super::http::{self, Request, Response};
use crate::io::failure::Failure;
use crate::io::{interrupt, output};
use crate::pages::web::{self, Page};
use std::fmt::Display;
use std::net::{Ipv4Addr, TcpListener};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread;
use std::time::Duration;

const PAUSE: Duration = Duration::from_millis(50);

const FILES: &[web::File] = web::files![
    "editor/alerts.js",
    "editor/boxes.js",
    "editor/definitions.js",
    "editor/editor.css",
    "editor/entries.js",
    "editor/fields.js",
    "editor/form.js",
    "editor/inspector.js",
    "editor/keys.js",
    "editor/library.js",
    "editor/line.js",
    "editor/main.js",
    "editor/outcome.js",
    "editor/preview.js",
    "editor/renew.js",
    "editor/scene.js",
    "editor/setup.js",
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
    desk: Mutex<Desk>,
}

impl Server {
    /// Port 0 is any free one.
    pub fn bind(port: u16, draft: Draft) -> Result<Self, Failure> {
        let cannot = |cause: &dyn Display| {
            Failure::bad_input(format!("cannot listen on 127.0.0.1:{port}: {cause}"))
        };
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port)).map_err(|e| cannot(&e))?;
        let guard = Guard::new(listener.local_addr().map_err(|e| cannot(&e))?.port())?;
        let title = format!("{} - Fracas editor", draft.root);
        let page = Page { title: &title, files: FILES, entry: "editor/main.js", served: true };
        let page = page.render(&forms::tables()).map_err(Failure::bad_input)?;
        let desk = Mutex::new(Desk::new(draft));
        Ok(Self { listener, site: Arc::new(Site { guard, page, desk }) })
    }

    /// Until Ctrl-C, and then says what becomes of the unsaved edits.
    pub fn serve(self) -> Result<(), Failure> {
        let (_deferral, site) = (interrupt::defer(), Arc::clone(&self.site));
        output::print(site.guard.url())?;
        output::note("Open this address in a browser. Ctrl-C stops the editor.");
        thread::Builder::new().spawn(move || self.listen()).map_err(Failure::bad_input)?;
        while interrupt::check().is_ok() {
            thread::sleep(PAUSE);
        }
        let desk = site.desk.lock().unwrap_or_else(PoisonError::into_inner);
        let (files, kept_in) = (desk.draft.unsaved().join(", "), desk.draft.kept_in().display());
        match &desk.draft.unkept {
            _ if files.is_empty() => {}
            Some(cause) => output::warn(format!("the unsaved edits to {files} are lost: {cause}")),
            None => output::note(format!(
                "The unsaved edits to {files} are kept in `{kept_in}`, for the next `fracas edit`."
            )),
        }
        // No call may begin to write while the process ends.
        std::mem::forget(desk);
        interrupt::check()
    }

    /// A connection that fails, as when no more files can be opened, does not end the editor.
    fn listen(self) {
        let mut was_failing = false;
        loop {
            let site = Arc::clone(&self.site);
            // A client that stalls must not hold up the others, and one that has gone needs no answer.
            let served = self.listener.accept().and_then(|(stream, _)| {
                let exchange = move || http::exchange(stream, async |it| site.answer(it).await);
                thread::Builder::new().spawn(exchange)
            });
            if let Err(cause) = &served {
                if !was_failing {
                    output::warn(format!("cannot take a connection, and will try again: {cause}"));
                }
                thread::sleep(PAUSE);
            }
            was_failing = served.is_err();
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
        Ok(api::answer(call, &self.desk).to_string())
    }
}
