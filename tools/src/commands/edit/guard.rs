//! Which requests are answered: only those of the page that this start handed out.

use super::http::Request;
use crate::io::failure::Failure;

pub struct Guard {
    port: u16,
    token: String,
}

impl Guard {
    pub fn new(port: u16) -> Result<Self, Failure> {
        let mut bytes = [0; 16];
        getrandom::fill(&mut bytes)
            .map_err(|cause| Failure::bad_input(format!("cannot make a token: {cause}")))?;
        Ok(Self { port, token: format!("{:032x}", u128::from_le_bytes(bytes)) })
    }

    pub fn url(&self) -> String {
        format!("http://127.0.0.1:{}/?token={}", self.port, self.token)
    }

    /// The request's path, or why it is refused.
    pub fn admit<'a>(&self, request: &'a Request) -> Result<&'a str, &'static str> {
        // A site whose name is made to resolve to this machine still sends its own name.
        let host = request.header("Host").filter(|host| self.is_own(host));
        let host = host.ok_or("the Host header is not the editor's address")?;
        let from_own_page = match request.header("Origin") {
            Some(origin) => origin.strip_prefix("http://") == Some(host),
            None => request.method() == "GET",
        };
        if !from_own_page {
            return Err("the Origin header is not the editor's address");
        }
        match request.url().split_once("?token=") {
            Some((path, token)) if self.is_token(token) => Ok(path),
            _ => Err("the token is missing or wrong; open the address that `fracas edit` printed"),
        }
    }

    fn is_own(&self, host: &str) -> bool {
        let (name, port) = host.split_once(':').unwrap_or((host, "80"));
        ["127.0.0.1", "localhost"].contains(&name) && port.parse() == Ok(self.port)
    }

    /// Looks at every byte, so that the time taken does not tell how much of a guess is right.
    fn is_token(&self, given: &str) -> bool {
        let difference = given.bytes().zip(self.token.bytes()).fold(0, |all, (a, b)| all | (a ^ b));
        given.len() == self.token.len() && difference == 0
    }
}
