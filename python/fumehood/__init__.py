"""An HTML sanitizer with the API and the output of nh3: `import fumehood as nh3`.

`clean` and `Cleaner` take nh3's settings and give a plain `str`. A `Policy` cannot be unsafe, and
gives a `SanitizedHtml`, which templates print unescaped; so do `clean_article`, `clean_mail` and
`clean_message`. A `Budget` stops a body that costs too much. `fumehood.templates` renders
strangers' templates.
"""

from fumehood._context import Context
from fumehood._message import (
    Address,
    Attachment,
    Headers,
    Message,
    clean_message,
    message_attachment,
)
from fumehood._native import (
    ALLOWED_ATTRIBUTES,
    ALLOWED_TAGS,
    ALLOWED_URL_SCHEMES,
    CLEAN_CONTENT_TAGS,
    Budget,
    Cleaner,
    FoundAttribute,
    FoundLink,
    FoundUrl,
    MessageError,
    RefusedError,
    __version__,
    clean,
    clean_text,
    escape,
    is_html,
)
from fumehood._parallel import clean_many
from fumehood._policy import Policy
from fumehood._presets import clean_article, clean_mail, plain_text_to_html
from fumehood._sanitized import Excerpt, LeadImage, PrintableHtml, SanitizedHtml

__all__ = [
    "ALLOWED_ATTRIBUTES",
    "ALLOWED_TAGS",
    "ALLOWED_URL_SCHEMES",
    "CLEAN_CONTENT_TAGS",
    "Address",
    "Attachment",
    "Budget",
    "Cleaner",
    "Context",
    "Excerpt",
    "FoundAttribute",
    "FoundLink",
    "FoundUrl",
    "Headers",
    "LeadImage",
    "Message",
    "MessageError",
    "Policy",
    "PrintableHtml",
    "RefusedError",
    "SanitizedHtml",
    "__version__",
    "clean",
    "clean_article",
    "clean_mail",
    "clean_many",
    "clean_message",
    "clean_text",
    "escape",
    "is_html",
    "message_attachment",
    "plain_text_to_html",
]
