//! What a preset lets through, found by cleaning every name that a parser or a browser knows.

use std::collections::BTreeMap;

use fumehood_fixtures::browser::Browser;
use fumehood_fixtures::names;
use serde_json::json;

use crate::stage::sanitizer;

/// Parted by ` | ` and by lines. Each is tried on every property.
const VALUES: &str = include_str!("values.txt");

/// Values by property.
pub(crate) type Declarations = BTreeMap<String, Vec<String>>;

pub(crate) struct Vocabulary {
    pub(crate) preset: &'static str,
    /// With their attributes.
    pub(crate) tags: BTreeMap<&'static str, Vec<&'static str>>,
    pub(crate) declarations: Declarations,
}

impl Vocabulary {
    pub(crate) fn probe(preset: &'static str, known: &Declarations) -> Self {
        let sanitizer = sanitizer(preset);
        let clean = |body: String| {
            let html = sanitizer.clean(&body);
            html.map_or(String::new(), |html| html.as_str().to_owned())
        };
        let mut tags = BTreeMap::new();
        for tag in names::all() {
            let element = |attributes: &str| {
                let needed = "src=//a.example/ type=checkbox";
                clean(format!("{}<{tag} {attributes} {needed}>x", parents(tag)))
            };
            let bare = element("");
            if !bare.contains(&format!("<{tag}>")) && !bare.contains(&format!("<{tag} ")) {
                continue;
            }
            let mut attributes = Vec::new();
            for batch in names::all().chunks(32) {
                let html = element(&(batch.join("=9 ") + "=9"));
                let kept = batch
                    .iter()
                    .filter(|name| html.contains(&format!(" {name}=")));
                attributes.extend(kept.map(String::as_str));
            }
            tags.insert(tag.as_str(), attributes);
        }
        let mut declarations = known.clone();
        declarations.retain(|property, values| {
            let start = format!("<p style=\"{property}:");
            values.retain(|value| clean(format!("{start}{value}\">x")).contains(&start));
            !values.is_empty()
        });
        Self {
            preset,
            tags,
            declarations,
        }
    }
}

/// Every property that `browser` knows, with those of our values that it takes.
pub(crate) fn declarations(browser: &mut Browser) -> Declarations {
    let lines = VALUES.lines().filter(|line| !line.starts_with("/*"));
    let values = json!(lines.flat_map(|line| line.split(" | ")).collect::<Vec<_>>());
    let script = format!(
        "const found = {{}}, values = {values};
         for (const key in document.body.style) {{
             const name = key.replace(/^webkit|[A-Z]/g, start => '-' + start.toLowerCase());
             if (CSS.supports(name, 'inherit')) found[name] = values.filter(one => CSS.supports(name, one));
         }}
         return found"
    );
    serde_json::from_value(browser.evaluate(&script)).unwrap()
}

/// The start tags without which a parser would ignore `tag`, or a browser give it no meaning.
pub(crate) fn parents(tag: &str) -> &'static str {
    match tag {
        "caption" | "col" | "colgroup" | "tbody" | "tfoot" | "thead" | "tr" => "<table>",
        "td" | "th" => "<table><tr>",
        "rp" | "rt" | "rtc" => "<ruby>",
        "legend" => "<fieldset>",
        "summary" => "<details open>",
        "li" => "<ol>",
        "source" | "track" => "<video>",
        "main" | "map" | "mark" | "math" | "menu" => "",
        _ if tag.starts_with('m') => "<math>",
        _ => "",
    }
}
