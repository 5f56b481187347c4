//! Each format holds the verdict or the figures, and a user's text stays text.

use crate::support::Folder;
use serde_json::{Value, json};

const NAME: &str = "<b>\"a|b\" & `c`\u{1b}";

#[test]
fn every_format_is_written_even_when_the_gate_fails() {
    let folder = Folder::with_mocks("[ \"$scenario\" = calm ] || ai=1500");
    let line = "gate --base base --head head --markdown md --junit xml --bmf-v0 v0 --bmf-v1 v1 \
                --github-benchmark github calm";
    let args: Vec<_> = line.split_whitespace().chain([NAME]).collect();
    assert!(!folder.fracas_with(&args).exits(1).stdout.contains('\u{1b}'));

    let markdown = folder.read("md");
    assert!(markdown.starts_with("## Performance gate: slower\n"));
    assert!(markdown.contains(r#"| \<b\>"a\|b" \& \`c\`\\u{1b} | slower | same |"#), "{markdown}");

    let xml = folder.read("xml");
    assert!(xml.contains(r#"tests="2" failures="1" errors="0" skipped="0""#));
    assert!(xml.contains(r#"name="&#60;b&#62;&#34;a|b&#34; &#38; `c`\u{1b}"><failure"#), "{xml}");

    let read = |name| serde_json::from_str::<Value>(&folder.read(name)).unwrap();
    let latency = json!({ "value": 10500, "lower_value": 10500.0, "upper_value": 10500.0 });
    assert_eq!(read("v0")[NAME]["latency"], latency);
    assert_eq!(read("v1")[NAME][0]["measures"]["latency"], latency);
    let [time, paths] = [10000, 100].map(|value| json!({ "value": value }));
    let measures = json!({ "latency": time, "tail-latency": time, "paths": paths });
    assert_eq!(read("v1")["calm"], json!([{ "parameters": {}, "measures": measures }]));
    let entry = json!({
        "name": format!("{NAME} latency"), "unit": "ns", "value": 10500,
        "range": "± 0", "extra": "+5.0% against the base",
    });
    assert_eq!(read("github")[3], entry);
}

#[test]
fn an_undecided_scenario_is_a_skipped_test() {
    let ran = Folder::with_mocks("").gate_mocks("--time-limit 1ns --junit -").exits(3);
    assert!(ran.prints("<skipped message=").stdout.ends_with("</testsuites>\n"));
}
