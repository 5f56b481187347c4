//! XML, an element at a time.

use quick_xml::Reader;
use quick_xml::events::{BytesStart, Event};
use std::collections::BTreeMap;

pub struct Xml<'a> {
    text: &'a str,
    reader: Reader<&'a [u8]>,
    /// The byte at which the latest element begins, or at which the text is at fault.
    at: usize,
    /// The text that the latest call of [`Self::child`] passed over.
    pub content: String,
}

pub struct Element {
    pub name: String,
    pub attributes: BTreeMap<String, String>,
}

impl<'a> Xml<'a> {
    pub fn new(text: &'a str) -> Self {
        let mut reader = Reader::from_str(text);
        reader.expand_empty_elements(true);
        Self { text, reader, at: 0, content: String::new() }
    }

    pub fn line(&self) -> usize {
        self.text.bytes().take(self.at).filter(|&byte| byte == b'\n').count() + 1
    }

    pub fn root(&mut self, name: &str) -> Result<Element, String> {
        self.child()?.filter(|root| root.name == name).ok_or(format!("expected <{name}>"))
    }

    /// Enters the next child of the open element, or else leaves that element.
    pub fn child(&mut self) -> Result<Option<Element>, String> {
        self.content.clear();
        loop {
            let before = self.reader.buffer_position();
            match self.next()? {
                Event::Start(start) => {
                    self.at = before;
                    return Element::read(&start).map(Some).map_err(invalid);
                }
                Event::End(_) => return Ok(None),
                Event::Text(text) => self.content += &text.unescape().map_err(invalid)?,
                Event::CData(text) => self.content += &String::from_utf8_lossy(&text),
                _ => {}
            }
        }
    }

    /// Leaves the open element, whatever it holds.
    pub fn skip(&mut self) -> Result<(), String> {
        let mut depth = 1usize;
        while depth > 0 {
            match self.next()? {
                Event::Start(_) => depth += 1,
                Event::End(_) => depth -= 1,
                _ => {}
            }
        }
        Ok(())
    }

    fn next(&mut self) -> Result<Event<'a>, String> {
        let fault = match self.reader.read_event() {
            Ok(Event::Eof) => "the file ends too soon".to_owned(),
            Ok(event) => return Ok(event),
            Err(error) => invalid(error),
        };
        self.at = self.reader.buffer_position().min(self.text.trim_end().len());
        Err(fault)
    }
}

impl Element {
    fn read(start: &BytesStart) -> quick_xml::Result<Self> {
        let name = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        let mut attributes = BTreeMap::new();
        // The check for repeats takes the square of their number.
        for attribute in start.attributes().with_checks(false) {
            let attribute = attribute?;
            attributes.insert(name(attribute.key.0), attribute.unescape_value()?.into_owned());
        }
        Ok(Self { name: name(start.name().0), attributes })
    }

    /// Empty where it is absent.
    pub fn text(&self, key: &str) -> &str {
        self.attributes.get(key).map_or("", String::as_str)
    }

    pub fn number(&self, key: &str, least: i64, most: i64) -> Result<i64, String> {
        let text = self.text(key);
        let number = text.parse().ok().filter(|number| (least..=most).contains(number));
        number.ok_or_else(|| format!("`{key}` must be from {least} to {most}, not `{text:.40}`"))
    }
}

fn invalid(error: quick_xml::Error) -> String {
    format!("this is not valid XML: {:.200}", error.to_string())
}
