//! Puts the files under `web/` and some data into one page that needs nothing else.
//!
//! Scripts stay the modules that they are on disk. Each becomes a `data:` address in the page's
//! import map, under the name by which the others import it: `#web/` and its path.

use base64::prelude::{BASE64_STANDARD, Engine};
use serde::Serialize;
use std::collections::BTreeMap;

/// A style sheet or a module.
#[derive(Clone, Copy)]
pub struct File {
    pub path: &'static str,
    pub text: &'static str,
}

/// Embeds files, given by their paths under `web/`.
macro_rules! files {
    ($($path:literal),* $(,)?) => {
        &[$($crate::pages::web::File {
            path: $path,
            text: include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/web/", $path)),
        }),*]
    };
}
pub(crate) use files;

const SHARED: &[File] = files![
    "shared/base.css",
    "shared/camera.js",
    "shared/crowd.js",
    "shared/dom.js",
    "shared/dots.js",
    "shared/looks.js",
    "shared/shapes.js",
    "shared/stamps.js",
    "shared/surface.js",
    "shared/theme.js",
    "shared/viewport.js",
];

const REPORT: &[File] = files![
    "report/address.js",
    "report/attacks.js",
    "report/chart.js",
    "report/costs.js",
    "report/field.js",
    "report/frames.js",
    "report/gate.js",
    "report/ground.js",
    "report/kinds.js",
    "report/legend.js",
    "report/marks.js",
    "report/measures.js",
    "report/outcomes.js",
    "report/overlays.js",
    "report/panel.js",
    "report/parts.js",
    "report/player.js",
    "report/plot.js",
    "report/replay.js",
    "report/report.css",
    "report/run.js",
    "report/seeker.js",
    "report/steps.js",
    "report/sweep.js",
    "report/tick.js",
    "report/toolbar.js",
    "report/unit.js",
    "report/verdicts.js",
    "report/words.js",
    "report/worst.js",
];

/// No address on any network, and no string taken as markup.
const POLICY: &str = "default-src 'none'; script-src 'unsafe-inline' data:; \
    style-src 'unsafe-inline'; img-src data:; base-uri 'none'; form-action 'none'; \
    require-trusted-types-for 'script'";

pub struct Page<'a> {
    pub title: &'a str,
    /// Those beyond `shared/`.
    pub files: &'a [File],
    /// The path of the module that builds the page.
    pub entry: &'a str,
    /// It may fetch from the server that sent it.
    pub served: bool,
}

impl Page<'_> {
    /// The scripts get `data` from `pageData()`.
    pub fn render(&self, data: &impl Serialize) -> serde_json::Result<String> {
        let ending_in =
            |end| SHARED.iter().chain(self.files).filter(move |file| file.path.ends_with(end));
        let styles: String = ending_in(".css").map(|file| file.text).collect();
        let modules: BTreeMap<_, _> = ending_in(".js").map(import).collect();
        let imports = embedded(&BTreeMap::from([("imports", modules)]))?;
        let title = self.title.replace('&', "&amp;").replace('<', "&lt;");
        let connect = if self.served { "; connect-src 'self'" } else { "" };
        let (entry, data) = (self.entry, embedded(data)?);
        Ok(format!(
            r##"<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="{POLICY}{connect}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{title}</title>
<link rel="icon" href="data:,">
<style>{styles}</style>
<script type="importmap">{imports}</script>
</head>
<body>
<noscript>This page needs JavaScript.</noscript>
<script type="application/json" id="data">{data}</script>
<script type="module">import "#web/{entry}";</script>
</body>
</html>
"##
        ))
    }
}

/// The page that `web/report/COMMAND.js` makes of `data`.
pub fn report(command: &str, subject: &str, data: &impl Serialize) -> String {
    let (title, entry) = (&format!("{subject} - Fracas report"), &format!("report/{command}.js"));
    Page { title, files: REPORT, entry, served: false }.render(data).expect("it is plain data")
}

fn import(File { path, text }: &File) -> (String, String) {
    let source = BASE64_STANDARD.encode(format!("{text}//# sourceURL={path}\n"));
    (format!("#web/{path}"), format!("data:text/javascript;base64,{source}"))
}

/// JSON that cannot end the script element that it stands in.
fn embedded(value: &impl Serialize) -> serde_json::Result<String> {
    Ok(serde_json::to_string(value)?.replace('<', "\\u003c"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn users_text_cannot_become_markup() {
        let text = "</title></script><b>x<!--";
        let page = Page { title: text, files: &[], entry: "shared/dom.js", served: false };
        let html = page.render(&text).unwrap();
        assert!(!html.contains("<b>") && !html.contains("<!--") && !html.contains("connect-src"));
        let data = html.split(r#"id="data">"#).nth(1).and_then(|it| it.split("</script>").next());
        assert_eq!(serde_json::from_str::<String>(data.unwrap()).unwrap(), text);
    }
}
