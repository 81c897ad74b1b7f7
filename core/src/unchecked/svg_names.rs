//! The names that the parser gives their mixed case back [in SVG]. Ours leaves them in lower case.
//!
//! [in SVG]: https://html.spec.whatwg.org/multipage/parsing.html#adjust-svg-attributes

use std::collections::{HashMap, HashSet};
use std::sync::LazyLock;

use crate::html::{Namespace, StartTag};
use crate::policy::SVG_NAMES;

const ELEMENTS: &str = "\
    altGlyph altGlyphDef altGlyphItem animateColor animateMotion animateTransform clipPath feBlend \
    feColorMatrix feComponentTransfer feComposite feConvolveMatrix feDiffuseLighting \
    feDisplacementMap feDistantLight feDropShadow feFlood feFuncA feFuncB feFuncG feFuncR \
    feGaussianBlur feImage feMerge feMergeNode feMorphology feOffset fePointLight \
    feSpecularLighting feSpotLight feTile feTurbulence foreignObject glyphRef linearGradient \
    radialGradient textPath";

const ATTRIBUTES: &str = "\
    attributeName attributeType baseFrequency baseProfile calcMode clipPathUnits diffuseConstant \
    edgeMode filterUnits glyphRef gradientTransform gradientUnits kernelMatrix kernelUnitLength \
    keyPoints keySplines keyTimes lengthAdjust limitingConeAngle markerHeight markerUnits \
    markerWidth maskContentUnits maskUnits numOctaves pathLength patternContentUnits \
    patternTransform patternUnits pointsAtX pointsAtY pointsAtZ preserveAlpha preserveAspectRatio \
    primitiveUnits refX refY repeatCount repeatDur requiredExtensions requiredFeatures \
    specularConstant specularExponent spreadMethod startOffset stdDeviation stitchTiles \
    surfaceScale systemLanguage tableValues targetX targetY textLength viewBox viewTarget \
    xChannelSelector yChannelSelector zoomAndPan";

type Spellings = LazyLock<HashMap<String, &'static str>>;

fn by_lowercase(names: &'static str) -> HashMap<String, &'static str> {
    (names.split(' '))
        .map(|name| (name.to_ascii_lowercase(), name))
        .collect()
}

/// The name of an element as ammonia's lists have it.
pub(super) fn of<'t>(tag: &StartTag<'t>) -> &'t str {
    static SPELLINGS: Spellings = LazyLock::new(|| by_lowercase(ELEMENTS));
    let spelling = (tag.namespace == Namespace::Svg).then(|| SPELLINGS.get(tag.name_text()));
    spelling.flatten().copied().unwrap_or(tag.name_text())
}

/// Whether ammonia takes `name` for that of an SVG element. It drops any other with its content.
pub(super) fn is_kept(name: &str) -> bool {
    static KEPT: LazyLock<HashSet<&str>> = LazyLock::new(|| {
        let names = [ELEMENTS, SVG_NAMES, "a script style title"]
            .into_iter()
            .flat_map(|list| list.split(' '));
        names
            .filter(|name| !name.to_ascii_lowercase().contains("glyph"))
            .collect()
    });
    KEPT.contains(name)
}

/// `None` for a name that stays in lower case.
pub(super) fn attribute(lowercase: &str) -> Option<&'static str> {
    static SPELLINGS: Spellings = LazyLock::new(|| by_lowercase(ATTRIBUTES));
    SPELLINGS.get(lowercase).copied()
}
