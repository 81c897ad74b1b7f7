//! The element names of SVG and MathML.
//!
//! ammonia drops an element, with its content, when its name does not fit its namespace, so even in
//! plain HTML `<g>text</g>` leaves nothing. It keeps its lists private; a test holds these to its
//! behaviour. Left out are the names that HTML shares, and SVG's mixed-case names, which no HTML
//! element can have.

use std::sync::LazyLock;

use foldhash::HashMap;

pub(super) fn is_foreign(name: &str) -> bool {
    IS_MATHML.contains_key(name)
}

pub(super) fn is_mathml(name: &str) -> bool {
    IS_MATHML.get(name) == Some(&true)
}

static IS_MATHML: LazyLock<HashMap<&str, bool>> = LazyLock::new(|| {
    let svg = SVG_NAMES.split(' ').map(|name| (name, false));
    svg.chain(MATHML_NAMES.split(' ').map(|name| (name, true)))
        .collect()
});

pub(crate) const SVG_NAMES: &str = "\
    animate circle defs desc discard ellipse filter g image line marker mask metadata mpath path \
    pattern polygon polyline rect set stop svg switch symbol text tspan use view";

const MATHML_NAMES: &str = "\
    abs and annotation annotation-xml apply approx arccos arccosh arccot arccoth arccsc arccsch \
    arcsec arcsech arcsin arcsinh arctan arctanh arg bind bvar card cartesianproduct cbytes \
    ceiling cerror ci cn codomain complexes compose condition conjugate cos cosh cot coth cs csc \
    csch csymbol curl declare degree determinant diff divergence divide domain \
    domainofapplication emptyset eq equivalent eulergamma exists exp exponentiale factorial \
    factorof false floor fn forall gcd geq grad gt ident image imaginary imaginaryi implies in \
    infinity int integers intersect interval inverse lambda laplacian lcm leq limit list ln log \
    logbase lowlimit lt maction maligngroup malignmark math matrix matrixrow max mean median \
    menclose merror mfenced mfrac mglyph mi min minus mlabeledtr mlongdiv mmultiscripts mn mo \
    mode moment momentabout mover mpadded mphantom mprescripts mroot mrow ms mscarries mscarry \
    msgroup msline mspace msqrt msrow mstack mstyle msub msubsup msup mtable mtd mtext mtr \
    munder munderover naturalnumbers neq none not notanumber notin notprsubset notsubset or \
    otherwise outerproduct partialdiff pi piece piecewise plus power primes product prsubset \
    quotient rationals real reals reln rem root scalarproduct sdev sec sech selector semantics \
    sep set setdiff share sin sinh subset sum tan tanh tendsto times transpose true union \
    uplimit variance vector vectorproduct xor";

#[cfg(test)]
mod tests {
    use super::*;

    /// Elements of some version of SVG or MathML that ammonia may come to list.
    const UNLISTED: &str = "animation color-profile cursor definition-src font-face \
        font-face-format font-face-name font-face-src font-face-uri glyph handler hatch hatchpath \
        hkern listener malignscope mesh meshgradient meshpatch meshrow mfraction missing-glyph \
        prefetch solidcolor tbreak tref unknown vkern";

    /// Our names, the unlisted ones, and every name of two letters. Left out are the names with a
    /// rule of their own in the parser, whose text can go for other reasons.
    fn candidates() -> impl Iterator<Item = String> {
        let words = [SVG_NAMES, MATHML_NAMES, UNLISTED].map(|list| list.split(' '));
        let short = ('a'..='z').flat_map(|a| ('a'..='z').map(move |b| format!("{a}{b}")));
        (words.into_iter().flatten().map(str::to_owned))
            .chain(short)
            .filter(|name| {
                !is_in(
                    "br dd dl dt em hr image li math ol svg td th tr tt ul",
                    name,
                )
            })
    }

    fn is_in(list: &str, name: &str) -> bool {
        list.split(' ').any(|listed| listed == name)
    }

    /// Whether ammonia keeps the text of an element `name` inside an allowed `parent`.
    fn keeps_text(parent: &str, name: &str) -> bool {
        let html = ammonia::Builder::default()
            .add_tags([parent])
            .clean(&format!("<{parent}><{name}>TEXT"));
        html.to_string().contains("TEXT")
    }

    #[test]
    fn in_html_ammonia_drops_exactly_the_listed_names() {
        for name in candidates() {
            let is_listed = is_in(SVG_NAMES, &name) || is_in(MATHML_NAMES, &name);
            assert_eq!(keeps_text("div", &name), !is_listed, "{name}");
        }
    }

    #[test]
    fn in_each_namespace_ammonia_keeps_exactly_its_listed_names() {
        for name in candidates().chain(["image", "math", "svg"].map(str::to_owned)) {
            for (root, list) in [("svg", SVG_NAMES), ("math", MATHML_NAMES)] {
                let is_listed = is_in(list, &name);
                assert_eq!(keeps_text(root, &name), is_listed, "{name} in {root}");
            }
        }
    }
}
