"""Which properties stay in a `style` attribute."""

from __future__ import annotations

from collections.abc import Iterable

from fumehood.bleach._settings import names

ALLOWED_CSS_PROPERTIES = frozenset(
    """azimuth background-color border-bottom-color border-collapse border-color border-left-color
    border-right-color border-top-color clear color cursor direction display elevation float font
    font-family font-size font-style font-variant font-weight height letter-spacing line-height
    overflow pause pause-after pause-before pitch pitch-range richness speak speak-header
    speak-numeral speak-punctuation speech-rate stress text-align text-decoration text-indent
    unicode-bidi vertical-align voice-family volume white-space width""".split()  # noqa: SIM905
)
ALLOWED_SVG_PROPERTIES = frozenset(
    """fill fill-opacity fill-rule stroke stroke-linecap stroke-linejoin stroke-opacity
    stroke-width""".split()  # noqa: SIM905
)


class CSSSanitizer:
    """The `css_sanitizer` of a `Cleaner`. A subclass can take more out in `sanitize_css`."""

    def __init__(
        self,
        allowed_css_properties: Iterable[str] = ALLOWED_CSS_PROPERTIES,
        allowed_svg_properties: Iterable[str] = ALLOWED_SVG_PROPERTIES,
    ) -> None:
        """A declaration stays if either list has its property."""
        self.allowed_css_properties = names("allowed_css_properties", allowed_css_properties)
        self.allowed_svg_properties = names("allowed_svg_properties", allowed_svg_properties)

    def sanitize_css(self, style: str) -> str:
        """The declarations of `style` that stay."""
        import html

        from fumehood.bleach.sanitizer import Cleaner

        own = CSSSanitizer(self.allowed_css_properties, self.allowed_svg_properties)
        cleaner = Cleaner(["p"], ["style"], css_sanitizer=own)
        return html.unescape(cleaner.clean(f'<p style="{html.escape(style)}">').split('"')[1])
