"""An HTML sanitizer with the API and the output of nh3: `import fumehood as nh3`.

`clean` and `Cleaner` take nh3's settings and give a plain `str`. `clean_article` and
`clean_mail` have settings that cannot be unsafe, and give a `SanitizedHtml`, which templates print
unescaped. A `Budget` stops a body that costs too much.
"""

from fumehood._native import (
    ALLOWED_ATTRIBUTES,
    ALLOWED_TAGS,
    ALLOWED_URL_SCHEMES,
    CLEAN_CONTENT_TAGS,
    Budget,
    Cleaner,
    RefusedError,
    __version__,
    clean,
    clean_text,
    escape,
    is_html,
)
from fumehood._policies import clean_article, clean_mail, plain_text_to_html
from fumehood._sanitized import Excerpt, LeadImage, SanitizedHtml

__all__ = [
    "ALLOWED_ATTRIBUTES",
    "ALLOWED_TAGS",
    "ALLOWED_URL_SCHEMES",
    "CLEAN_CONTENT_TAGS",
    "Budget",
    "Cleaner",
    "Excerpt",
    "LeadImage",
    "RefusedError",
    "SanitizedHtml",
    "__version__",
    "clean",
    "clean_article",
    "clean_mail",
    "clean_text",
    "escape",
    "is_html",
    "plain_text_to_html",
]
