//! Makes links of bare URLs, and leads links to the article's own address within the page. Both take a
//! compact draft.

use fumehood_gate::unescape;
use percent_encoding::percent_decode_str;

use super::bare_urls;
use crate::article::draft::{Draft, Element, Event};
use crate::article::open_elements::BARS_LINKS;
use crate::article::store::Span;
use crate::budget::{Meter, Stop};
use crate::hashing::HashSet;
use crate::html::{StartTag, escape_text, tag};
use crate::policy::{AttributeFilter, Check, FoundLink, LinkVerdict, UrlUse};

const HYPERLINK: Check = Check::Url(UrlUse::Hyperlink);

pub(in crate::article) fn link_bare_urls<'p>(
    draft: &mut Draft<'p>,
    filter: AttributeFilter<'p>,
    meter: &Meter<'_>,
) -> Result<(), Stop> {
    let rule = filter.element(&StartTag::new(tag::a, &[]));
    let Some(href) = rule.attribute("href") else {
        return Ok(());
    };
    let (mut texts, links_hosts) = (Vec::new(), filter.lists.options.links_bare_hosts());
    let bars_links = |element: Element| match &filter.lists.unlinked_tags {
        Some(tags) => {
            matches!(element.name(), tag::a | tag::math) || tags.contains(draft.name_text(element))
        }
        None => BARS_LINKS.contains(element.name()),
    };
    // The depth of the element whose text is left alone, while there is one.
    let (mut depth, mut barred_at) = (0, None);
    for (index, event) in draft.events.iter().enumerate() {
        match *event {
            Event::Open(element) => {
                depth += 1;
                barred_at = barred_at.or(bars_links(element).then_some(depth));
            }
            Event::Close => {
                barred_at = barred_at.filter(|&barred| barred < depth);
                depth -= 1;
            }
            Event::Text(span)
                if barred_at.is_none() && (links_hosts || draft.has_url_sign(span)) =>
            {
                texts.push((index, span));
            }
            Event::Text(_) | Event::Gone => {}
        }
    }
    if texts.is_empty() {
        return Ok(());
    }
    meter.add_tree_bytes(2 * size_of_val(&*draft.events))?;
    let (mut events, mut copied) = (Vec::with_capacity(draft.events.len() + 16), 0);
    for (index, span) in texts {
        events.extend_from_slice(&draft.events[copied..index]);
        copied = index + 1;
        let (start, mut rest) = (span.range().start, span.range());
        meter.work_per_byte(4, rest.len())?;
        for mut url in bare_urls::find(draft.text_of(span), &filter, meter)? {
            meter.work_on_tokens(3)?;
            let mut other_text = String::new();
            if let Some(hook) = &filter.lists.link_hook {
                meter.check_clock()?;
                let text = &unescape(&draft.text_of(span)[url.place.clone()]);
                match hook.ask(&FoundLink {
                    url: &url.href,
                    text,
                    context: filter.context,
                }) {
                    LinkVerdict::Keep => {}
                    LinkVerdict::Replace { url: href, text } => {
                        escape_text(&text, |escaped| other_text.push_str(escaped));
                        meter.add_copied_bytes(href.len() + other_text.len())?;
                        url.href = href;
                    }
                    LinkVerdict::Drop => continue,
                }
            }
            if filter
                .filter(rule, HYPERLINK, url.href.as_str().into(), meter)?
                .is_none()
            {
                continue;
            }
            let place = start + url.place.start..start + url.place.end;
            if rest.start < place.start {
                events.push(Event::Text(Span::new(rest.start..place.start)));
            }
            rest.start = place.end;
            let first_attribute = draft.attributes.count();
            draft.attributes.add(href, &url.href);
            let link = draft.element(rule, first_attribute);
            let text = match other_text.replace(['\0', '\r'], "") {
                other if other.is_empty() => Span::new(place),
                other => draft.text.put(&other),
            };
            events.extend([Event::Open(link), Event::Text(text), Event::Close]);
        }
        events.extend((!rest.is_empty()).then(|| Event::Text(Span::new(rest))));
    }
    events.extend_from_slice(&draft.events[copied..]);
    draft.events = events;
    Ok(())
}

/// Many feeds make `#note-1` absolute. It leads within the page again if the note is there; a summary
/// that lacks it still links to the site. `own` has the article's address, and `filter` its base.
pub(in crate::article) fn lead_within_page(
    draft: &mut Draft<'_>,
    filter: AttributeFilter<'_>,
    own: AttributeFilter<'_>,
    meter: &Meter<'_>,
) -> Result<(), Stop> {
    if !(draft.attributes.may_have("id") || draft.attributes.may_have("name")) {
        return Ok(());
    }
    let rule = filter.element(&StartTag::new(tag::a, &[]));
    let mut links = Vec::new();
    for place in 0..draft.attributes.count() {
        let Some(href) = draft.attributes.named(place, "href") else {
            continue;
        };
        let href = href.value();
        if memchr::memchr(b'#', href.as_bytes()).is_some_and(|at| at > 0)
            && let Some(url) = filter.filter(rule, HYPERLINK, href, meter)?
            && let Some(fragment) = own.fragment_of_base(&url, meter)?
        {
            links.push((place, filter.prefixed(fragment).into_owned()));
        }
    }
    if links.is_empty() {
        return Ok(());
    }
    let ids = draft.events.iter().filter_map(|event| match *event {
        Event::Open(element) if !element.attributes.is_empty() => Some(element),
        _ => None,
    });
    let ids = ids.flat_map(|element| [draft.get(element, "id"), draft.get(element, "name")]);
    let ids: HashSet<_> = ids
        .flatten()
        .filter(|id| !id.is_empty())
        .map(|id| filter.prefixed(&id).into_owned())
        .collect();
    for (place, id) in links {
        if ids.contains(&id) || ids.contains(&*percent_decode_str(&id).decode_utf8_lossy()) {
            draft.attributes.replace(place, &format!("#{id}"));
        }
    }
    Ok(())
}
