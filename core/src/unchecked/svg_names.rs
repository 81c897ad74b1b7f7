//! The names that the parser gives their mixed case back [in SVG]. Ours leaves them in lower case,
//! since it never writes them.
//!
//! [in SVG]: https://html.spec.whatwg.org/multipage/parsing.html#adjust-svg-attributes

use std::collections::HashMap;
use std::sync::LazyLock;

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

pub(super) fn element(lowercase: &str) -> &str {
    static SPELLINGS: Spellings = LazyLock::new(|| by_lowercase(ELEMENTS));
    SPELLINGS.get(lowercase).copied().unwrap_or(lowercase)
}

/// `None` for a name that stays in lower case.
pub(super) fn attribute(lowercase: &str) -> Option<&'static str> {
    static SPELLINGS: Spellings = LazyLock::new(|| by_lowercase(ATTRIBUTES));
    SPELLINGS.get(lowercase).copied()
}
