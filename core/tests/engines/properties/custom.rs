//! Policies of a service's own, drawn at random.

use fumehood_core::{FoundUrl, Policy, UrlRole, UrlVerdict};
use fumehood_fixtures::generated::Choices;

use super::allowed::{Allowed, FRAME_HOST};

const TAGS: &str = "a b p div span li ul pre br img table tbody tr td tfoot caption colgroup \
    section font nobr button input label select option marquee listing dialog video source math \
    mi mtext mrow x-y ruby rb keygen th dl optgroup mtable mtr";
const ATTRIBUTES: &str = "id name class title lang href src srcset cite poster hidden type width \
    color headers data-src value dir";
const SCHEMES: &str = "http https mailto gemini";

pub(super) fn policy(choices: &mut Choices<'_>) -> (Policy, Allowed) {
    let (preset, allowed) = match choices.below(2) {
        0 => (Policy::default(), Allowed::ammonia()),
        _ => (Policy::article(), Allowed::article().clone()),
    };
    changed(choices, preset, allowed)
}

pub(super) fn changed(
    choices: &mut Choices<'_>,
    preset: Policy,
    mut allowed: Allowed,
) -> (Policy, Allowed) {
    let mut builder = preset.into_builder();
    for _ in 0..choices.below(10) {
        let (tag, attribute) = (choices.word(TAGS), choices.word(ATTRIBUTES));
        builder = match choices.below(12) {
            0..=2 => {
                allowed.tags.insert(tag);
                builder.allow_tags([tag])
            }
            3 => {
                allowed.tags.remove(tag);
                builder.remove_tags([tag])
            }
            4 => {
                allowed.attributes.insert(attribute);
                builder.allow_attributes(tag, [attribute])
            }
            5 => {
                allowed.attributes.insert(attribute);
                builder.allow_global_attributes([attribute])
            }
            6 => builder.remove_attributes(tag, [attribute]),
            7 => {
                allowed.attributes.remove(attribute);
                allowed.attributes.insert("type");
                builder.remove_global_attributes([attribute])
            }
            8 => {
                let scheme = choices.word(SCHEMES);
                if allowed.schemes.remove(scheme) {
                    builder.remove_url_schemes([scheme])
                } else {
                    allowed.schemes.insert(scheme);
                    builder.allow_url_schemes([scheme])
                }
            }
            9 => builder.link_rel(choices.pick(&[None, Some("nofollow"), Some("\"<&>")])),
            10 if allowed.is_article => {
                allowed.tags.insert("iframe");
                builder.allow_frame_hosts([FRAME_HOST])
            }
            _ => builder.url_hook(careless_hook),
        };
    }
    (builder.build().unwrap(), allowed)
}

/// Keeps, drops and replaces, sometimes with a URL that must not pass.
fn careless_hook(url: &FoundUrl<'_>) -> UrlVerdict {
    match (url.as_str().len() % 5, url.role()) {
        (0, _) => UrlVerdict::Drop,
        (1, _) => UrlVerdict::Replace(" JavaScript:alert(1)".into()),
        (2, UrlRole::Image) => UrlVerdict::Replace(format!("/proxy?\"u, {}", url.as_str())),
        (2, _) => UrlVerdict::Replace("data:image/png,x".into()),
        _ => UrlVerdict::Keep,
    }
}
