//! Finds the links whose text names another host than the one that they lead to.

use url::Url;

use crate::budget::{Meter, Stop};
use crate::html::{Attribute, RawName, Spelling, StartTag};
use crate::policy::urls;
use crate::text::has_no_width;

/// So much of a link's text is read.
const TEXT_MAX_BYTES: usize = 512;
const WORK_PER_PARSED_BYTE: usize = 16;
const WORK_PER_PARSE: usize = 500;

/// With any of two letters, the endings that make a host of a bare word.
const DOMAINS: [&str; 13] = [
    "app", "bank", "biz", "com", "dev", "edu", "example", "gov", "info", "net", "online", "org",
    "shop",
];
/// Two letters that more often end the name of a file.
const EXTENSIONS: [&str; 10] = ["cc", "cs", "db", "gz", "js", "md", "py", "rs", "sh", "ts"];

/// The link that is open.
#[derive(Default)]
pub(super) struct Link {
    /// Its number among the elements.
    element: Option<usize>,
    href: String,
    is_plain: bool,
    text: String,
}

impl Link {
    pub(super) fn open(&mut self, tag: &StartTag<'_>, element: usize, meter: &Meter<'_>) {
        let Some(href) = tag.attributes.iter().find(|own| own.name.is_named("href")) else {
            return;
        };
        meter.note_work(href.text.len() / 8);
        (self.element, self.is_plain) = (Some(element), href.spelling == Spelling::Plain);
        href.text.clone_into(&mut self.href);
        self.text.clear();
    }

    #[inline]
    pub(super) fn text(&mut self, escaped: &str) {
        if self.element.is_some() {
            // Padding must not push the host out of sight.
            let own = escaped.chars().filter(|own| !has_no_width(*own));
            for character in own.map(|own| if own.is_whitespace() { ' ' } else { own }) {
                if self.text.len() >= TEXT_MAX_BYTES {
                    break;
                } else if character != ' ' || !self.text.ends_with(' ') {
                    self.text.push(character);
                }
            }
        }
    }

    /// If `element` is the link and its text misleads, the host that it leads to.
    pub(super) fn close(
        &mut self,
        element: usize,
        base: Option<&Url>,
        meter: &Meter<'_>,
    ) -> Result<Option<String>, Stop> {
        if self.element.take_if(|own| *own == element).is_none() || !self.text.contains('.') {
            return Ok(None);
        }
        let text = self.text.replace("&nbsp;", " ").to_lowercase();
        let Some(named) = text.split([' ', ';', '(']).find_map(named_host) else {
            return Ok(None);
        };
        let host_of = |url: &str, base| {
            meter.work(WORK_PER_PARSE + url.len() * WORK_PER_PARSED_BYTE)?;
            let url = urls::parse(url, base, meter)?;
            let url = url.filter(|url| matches!(url.scheme(), "http" | "https"));
            Ok::<_, Stop>(
                url.and_then(|url| Some(url.host_str()?.trim_end_matches('.').to_owned())),
            )
        };
        let href = Attribute {
            name: RawName::new("href"),
            text: &self.href,
            spelling: if self.is_plain {
                Spelling::Plain
            } else {
                Spelling::Source
            },
        };
        let href = href.value();
        let scheme = if urls::is_scheme_relative(&href) {
            "https:"
        } else {
            ""
        };
        let target = host_of(&[scheme, urls::trim(&href)].concat(), base)?;
        let (Some(target), Some(named)) = (target, host_of(&["https://", named].concat(), None)?)
        else {
            return Ok(None);
        };
        // Whoever has a domain has the hosts under it.
        let above = target.strip_suffix(named.strip_prefix("www.").unwrap_or(&named));
        let is_honest = above.is_some_and(|rest| rest.is_empty() || rest.ends_with('.'));
        Ok((!is_honest).then_some(target))
    }
}

/// `word` is in lower case. Of `https://a.example@b.example`, a reader takes the first.
fn named_host(word: &str) -> Option<&str> {
    let word = word.trim_matches(|own: char| !own.is_alphanumeric());
    let after_scheme = word
        .strip_prefix("https://")
        .or(word.strip_prefix("http://"));
    let rest = after_scheme.unwrap_or(word);
    let end = rest.find(|own: char| !own.is_alphanumeric() && !matches!(own, '.' | '-'));
    let (host, after) = rest.split_at(end.unwrap_or(rest.len()));
    let (_, ending) = host.rsplit_once('.')?;
    let is_country = ending.len() == 2 && ending.bytes().all(|byte| byte.is_ascii_lowercase());
    let is_domain = DOMAINS.contains(&ending) || (is_country && !EXTENSIONS.contains(&ending));
    let is_bare_host = (is_domain || host.starts_with("www.")) && !after.contains('@');
    (after_scheme.is_some() || is_bare_host).then_some(host)
}
