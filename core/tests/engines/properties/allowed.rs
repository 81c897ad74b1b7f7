//! What a browser may find when it parses the output, written down apart from the policies.

use std::collections::HashSet;
use std::sync::LazyLock;

use html5ever::tendril::TendrilSink;
use html5ever::{Attribute, ParseOpts, QualName, local_name, ns, parse_fragment};
use markup5ever_rcdom::{NodeData, RcDom};
use url::Url;

const ARTICLE_TAGS: &str = "address audio input main picture section source tfoot track video";
const FORMULA_TAGS: &str = "math menclose merror mfenced mfrac mi mlabeledtr mmultiscripts mn mo \
    mover mpadded mphantom mprescripts mroot mrow ms mspace msqrt mstyle msub msubsup msup mtable \
    mtd mtext mtr munder munderover none";
const ARTICLE_ATTRIBUTES: &str = "accent accentunder allowfullscreen alttext checked class close \
    columnalign columnlines columnspacing columnspan controls default depth dir disabled display \
    displaystyle fence form frame id kind label largeop linethickness loading loop lspace \
    mathvariant maxsize media minsize movablelimits muted name notation open playsinline poster \
    reversed rowalign rowlines rowspacing rspace sandbox scriptlevel separator separators sizes \
    srclang srcset stretchy style symmetric type value voffset";
const FIGURE_TAGS: &str = "circle clipPath defs ellipse g image line linearGradient path pattern polygon \
    polyline radialGradient rect stop svg text tspan use";

/// The one host whose frames a generated policy may keep.
pub(super) const FRAME_HOST: &str = "video.example";

#[derive(Clone)]
pub(super) struct Allowed {
    pub(super) tags: HashSet<&'static str>,
    pub(super) attributes: HashSet<&'static str>,
    pub(super) schemes: HashSet<&'static str>,
    pub(super) is_article: bool,
}

impl Allowed {
    pub(super) fn ammonia() -> Self {
        let builder = ammonia::Builder::default();
        let on_some_tag = builder.clone_tag_attributes().into_values().flatten();
        Self {
            tags: builder.clone_tags(),
            attributes: (on_some_tag.chain(builder.clone_generic_attributes()))
                .chain(["rel"])
                .collect(),
            schemes: builder.clone_url_schemes(),
            is_article: false,
        }
    }

    pub(super) fn article() -> &'static Self {
        static ARTICLE: LazyLock<Allowed> = LazyLock::new(|| {
            let mut allowed = Allowed::ammonia();
            allowed.is_article = true;
            (allowed.tags).extend(ARTICLE_TAGS.split(' ').chain(FORMULA_TAGS.split(' ')));
            allowed.attributes.extend(ARTICLE_ATTRIBUTES.split(' '));
            allowed
        });
        &ARTICLE
    }

    pub(super) fn assert_holds_in(&self, html: &str, raw: &str) {
        let parent = QualName::new(None, ns!(html), local_name!("div"));
        let dom = parse_fragment(RcDom::default(), ParseOpts::default(), parent, vec![], true);
        let dom = dom.one(html);
        let top = dom.document.children.borrow()[0].children.borrow().clone();
        let mut nodes: Vec<_> = top.into_iter().map(|node| (node, false)).collect();
        while let Some((node, mut is_in_layout)) = nodes.pop() {
            let children = node.children.borrow();
            let is_allowed = match &node.data {
                NodeData::Text { .. } => true,
                NodeData::Element { name, attrs, .. } => {
                    let attributes = attrs.borrow();
                    is_in_layout |= attributes.iter().any(|own| &*own.value == "katex-html");
                    let is_katex =
                        is_in_layout || matches!(&attributes[..], [only] if is_katex_class(only));
                    (self.admits(name, &attributes)
                        || (self.is_article && is_katex && is_layout(name, &attributes)))
                        && (&*name.local != "iframe" || children.is_empty())
                }
                _ => false,
            };
            assert!(is_allowed, "{:?}\nin {html:?}\nfrom {raw:?}", node.data);
            nodes.extend(children.iter().map(|child| (child.clone(), is_in_layout)));
        }
    }

    fn admits(&self, name: &QualName, attributes: &[Attribute]) -> bool {
        let tag = &*name.local;
        if name.ns == ns!(svg) {
            return self.is_article
                && FIGURE_TAGS.split(' ').any(|own| own == tag)
                && attributes.iter().all(|own| is_static(tag, own));
        }
        let is_formula = FORMULA_TAGS.split(' ').any(|formula| formula == tag);
        let has = |wanted: &str| attributes.iter().any(|found| &*found.name.local == wanted);
        // The parser supplies these to a table that lacks them.
        let is_implied = matches!(tag, "colgroup" | "tbody" | "tr");
        (self.tags.contains(tag) || is_implied)
            && name.ns == if is_formula { ns!(mathml) } else { ns!(html) }
            && (tag != "iframe" || has("sandbox"))
            && attributes.iter().all(|Attribute { name, value }| {
                name.ns == ns!() && self.admits_attribute(tag, &name.local, value)
            })
    }

    fn admits_attribute(&self, tag: &str, name: &str, value: &str) -> bool {
        self.attributes.contains(name)
            && match name {
                "cite" | "href" | "poster" | "src" => self.admits_url(tag, value),
                // A candidate's URL holds no white space, and a descriptor is a relative URL.
                "srcset" => (value.split_ascii_whitespace())
                    .all(|word| self.admits_url(tag, word.trim_matches(','))),
                "style" => value.starts_with("text-align:") && !value.contains(['(', ';']),
                _ => true,
            }
    }

    fn admits_url(&self, tag: &str, url: &str) -> bool {
        match Url::parse(url) {
            Ok(url) if tag == "iframe" => {
                url.scheme() == "https" && url.host_str() == Some(FRAME_HOST)
            }
            Ok(url) if url.scheme() == "data" => {
                let kind = url.path().to_ascii_lowercase();
                self.is_article
                    && tag == "img"
                    && kind.starts_with("image/")
                    && !kind.starts_with("image/svg")
            }
            Ok(url) => self.schemes.contains(url.scheme()),
            Err(error) => error == url::ParseError::RelativeUrlWithoutBase && tag != "iframe",
        }
    }
}

/// Whether it is the class of a span around a formula, which is written whatever the policy's lists say.
fn is_katex_class(Attribute { name, value }: &Attribute) -> bool {
    let own = ["katex", "katex-display", "katex-mathml", "fleqn", "leqno"];
    &*name.local == "class" && value.split(' ').all(|class| own.contains(&class))
}

/// Whether an element only lays out a part of a formula, and names nothing outside the body.
fn is_layout(name: &QualName, attributes: &[Attribute]) -> bool {
    let reaches_out = ["\\", "url(", "var(", "position:fixed"];
    matches!(&*name.local, "span" | "rp")
        && attributes.iter().all(|Attribute { name, value }| {
            let value = value.to_ascii_lowercase();
            matches!(&*name.local, "aria-hidden" | "class" | "style")
                && !reaches_out.iter().any(|word| value.contains(word))
        })
}

/// Whether an attribute in a figure runs nothing, and names nothing outside the body.
fn is_static(tag: &str, Attribute { name, value }: &Attribute) -> bool {
    let value = value.to_ascii_lowercase();
    match &*name.local {
        _ if name.ns != ns!() || name.local.starts_with("on") => false,
        "aria-label" => true,
        "href" if tag == "image" => {
            value.starts_with("data:image/") && !value.starts_with("data:image/svg")
        }
        "href" => tag == "use" && value.starts_with('#'),
        _ => !value.contains('\\') && !value.replace("url(#", "").contains("url("),
    }
}
