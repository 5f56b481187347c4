//! One request and one answer a connection, with a bound on all that a client can make it hold.

use http_body_util::BodyExt;
use hyper::body::Incoming;
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper_util::rt::{TokioIo, TokioTimer};
use std::fmt::Display;
use std::io;
use std::time::Duration;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::time::timeout;

/// Browsers send along the cookies of every other server on this machine.
const LARGEST_HEAD: usize = 256 << 10;
const MOST_HEADERS: usize = 100;
const LARGEST_BODY: u64 = 1 << 20;
const LARGEST_SKIPPED: u64 = 16 << 20;
/// For a request's head, for its body, and for the client to hang up.
const PATIENCE: Duration = Duration::from_secs(30);

pub struct Request(hyper::Request<Incoming>);

impl Request {
    pub fn method(&self) -> &str {
        self.0.method().as_str()
    }

    pub fn url(&self) -> &str {
        self.0.uri().path_and_query().map_or("", |url| url.as_str())
    }

    pub fn header(&self, name: &str) -> Option<&str> {
        self.0.headers().get(name).map(|value| value.to_str().unwrap_or_default())
    }

    pub async fn body(self) -> Result<Vec<u8>, Response> {
        let length = self.header("Content-Length").and_then(|length| length.parse::<u64>().ok());
        let length = length.ok_or_else(|| Response::refusal(411, "the request gives no length"))?;
        if length > LARGEST_BODY {
            return Err(Response::refusal(413, "the request is larger than the limit of 1 MiB"));
        }
        let read = timeout(PATIENCE, self.0.into_body().collect()).await;
        let body = read.map_err(|cause| Response::refusal(400, cause))?;
        Ok(body.map_err(|cause| Response::refusal(400, cause))?.to_bytes().into())
    }
}

pub struct Response {
    pub status: u16,
    pub kind: &'static str,
    pub body: String,
}

impl Response {
    pub fn refusal(status: u16, cause: impl Display) -> Self {
        Self { status, kind: "text/plain", body: format!("{cause}\n") }
    }

    fn with_headers(self) -> hyper::http::Result<hyper::Response<String>> {
        hyper::Response::builder()
            .status(self.status)
            .header("Content-Type", format!("{}; charset=utf-8", self.kind))
            .header("Cache-Control", "no-store")
            .header("Referrer-Policy", "same-origin")
            .header("X-Content-Type-Options", "nosniff")
            .header("X-Frame-Options", "DENY")
            .body(self.body)
    }
}

/// Blocks until the connection is done with. So may `answer`, since the thread serves no other.
pub fn exchange(
    stream: std::net::TcpStream,
    answer: impl AsyncFn(Request) -> Result<Response, Response>,
) -> io::Result<()> {
    let respond = async |request: hyper::Request<Incoming>| {
        let (Ok(response) | Err(response)) = match request.headers().len() {
            ..=MOST_HEADERS => answer(Request(request)).await,
            _ => Err(Response::refusal(400, "too many headers")),
        };
        response.with_headers()
    };
    stream.set_nonblocking(true)?;
    tokio::runtime::Builder::new_current_thread().enable_all().build()?.block_on(async {
        let mut stream = tokio::net::TcpStream::from_std(stream)?;
        let served = http1::Builder::new()
            .keep_alive(false)
            .half_close(true)
            .title_case_headers(true)
            .max_buf_size(LARGEST_HEAD)
            .max_headers(10 * MOST_HEADERS)
            .timer(TokioTimer::new())
            .header_read_timeout(PATIENCE)
            .serve_connection(TokioIo::new(&mut stream), service_fn(&respond));
        // A request that hyper cannot read has had its answer, and a client that stalls needs none.
        let _ = timeout(4 * PATIENCE, served).await;
        // Closing over unread bytes resets the connection, and the client may then lose the answer.
        stream.shutdown().await?;
        let (mut rest, mut nowhere) = (stream.take(LARGEST_SKIPPED), tokio::io::sink());
        timeout(PATIENCE, tokio::io::copy(&mut rest, &mut nowhere)).await?.map(drop)
    })
}
