//! One request and one answer a connection, with a bound on all that a client can make it hold.
//!
//! The small server crates cap neither a request's head nor what they skip of its body.

use std::fmt::Display;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{Shutdown, TcpStream};
use std::time::Duration;

/// Browsers send along the cookies of every other server on this machine.
const LARGEST_HEAD: u64 = 256 << 10;
const MOST_HEADERS: usize = 100;
const LARGEST_BODY: u64 = 1 << 20;
const LARGEST_SKIPPED: u64 = 16 << 20;
/// For each read and each write.
const PATIENCE: Duration = Duration::from_secs(30);

pub struct Request<'a> {
    pub method: &'a str,
    pub url: &'a str,
    headers: &'a [httparse::Header<'a>],
    rest: &'a mut dyn Read,
}

impl<'a> Request<'a> {
    pub fn header(&self, name: &str) -> Option<&'a str> {
        let found = self.headers.iter().find(|header| header.name.eq_ignore_ascii_case(name));
        found.map(|header| str::from_utf8(header.value).unwrap_or_default())
    }

    pub fn body(self) -> Result<Vec<u8>, Response> {
        let length = self.header("Content-Length").and_then(|length| length.parse::<u64>().ok());
        let length = length.ok_or_else(|| Response::refusal(411, "the request gives no length"))?;
        if length > LARGEST_BODY {
            return Err(Response::refusal(413, "the request is larger than the limit of 1 MiB"));
        }
        let mut body = vec![0; length as usize];
        self.rest.read_exact(&mut body).map_err(|cause| Response::refusal(400, cause))?;
        Ok(body)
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
}

pub fn exchange(
    mut stream: &TcpStream,
    answer: impl FnOnce(Request) -> Result<Response, Response>,
) -> io::Result<()> {
    stream.set_read_timeout(Some(PATIENCE))?;
    stream.set_write_timeout(Some(PATIENCE))?;
    let mut reader = BufReader::new(stream);
    let head = read_head(&mut reader)?;
    let mut headers = [httparse::EMPTY_HEADER; MOST_HEADERS];
    let mut parsed = httparse::Request::new(&mut headers);
    let response = match (parsed.parse(&head), parsed.method.zip(parsed.path)) {
        (Ok(httparse::Status::Complete(_)), Some((method, url))) => {
            answer(Request { method, url, headers: parsed.headers, rest: &mut reader })
        }
        (Err(cause), _) => Err(Response::refusal(400, cause)),
        _ => Err(Response::refusal(431, "the headers do not end within the limit of 256 KiB")),
    };
    let (Ok(Response { status, kind, body }) | Err(Response { status, kind, body })) = response;
    let length = body.len();
    let text = format!(
        "HTTP/1.1 {status} \r\n\
         Content-Type: {kind}; charset=utf-8\r\n\
         Content-Length: {length}\r\n\
         Connection: close\r\n\
         Cache-Control: no-store\r\n\
         Referrer-Policy: same-origin\r\n\
         X-Content-Type-Options: nosniff\r\n\
         X-Frame-Options: DENY\r\n\r\n{body}"
    );
    stream.write_all(text.as_bytes())?;
    // Closing over unread bytes resets the connection, and the client may then lose the answer.
    stream.shutdown(Shutdown::Write)?;
    io::copy(&mut reader.take(LARGEST_SKIPPED), &mut io::sink()).map(drop)
}

/// Up to the first empty line, or as much as is allowed.
fn read_head(reader: &mut impl BufRead) -> io::Result<Vec<u8>> {
    let (mut reader, mut head) = (reader.take(LARGEST_HEAD), Vec::new());
    while reader.read_until(b'\n', &mut head)? > "\r\n".len() {}
    Ok(head)
}
