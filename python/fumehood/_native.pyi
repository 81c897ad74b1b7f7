from collections.abc import Callable, Mapping, Sequence
from collections.abc import Set as AbstractSet
from typing import Any, Literal, TypeAlias, final

__all__ = [
    "ALLOWED_ATTRIBUTES",
    "ALLOWED_TAGS",
    "ALLOWED_URL_SCHEMES",
    "CLEAN_CONTENT_TAGS",
    "AddressFinder",
    "BleachLinker",
    "BleachPolicy",
    "Body",
    "Budget",
    "CleanedMessage",
    "Cleaner",
    "CompiledPolicy",
    "File",
    "FoundAttribute",
    "FoundLink",
    "FoundUrl",
    "MessageError",
    "Operation",
    "RefusedError",
    "Supervisor",
    "__version__",
    "check_job",
    "clean",
    "clean_rows",
    "clean_text",
    "escape",
    "is_html",
    "plain_text_to_html",
]

__version__: str
ALLOWED_TAGS: set[str]
ALLOWED_ATTRIBUTES: dict[str, set[str]]
ALLOWED_URL_SCHEMES: set[str]
CLEAN_CONTENT_TAGS: set[str]

_Names: TypeAlias = AbstractSet[str]
_UrlRelative: TypeAlias = (
    Literal["pass_through", "deny"]
    | tuple[Literal["rewrite_with_base"], str]
    | tuple[Literal["rewrite_with_root"], str, str]
    | Callable[[str], str | None]
)

@final
class Cleaner:
    """Cleans HTML with settings that are checked and compiled once.

    Threads can share one, and it can be pickled if its callbacks can. Nothing stops you from
    allowing `script` or `onclick`. `None` stands for the default.

    Args:
        tags: The elements that stay. Of any other, the content stays. Default: `ALLOWED_TAGS`.
        clean_content_tags: The elements that go with their content. Default:
            `CLEAN_CONTENT_TAGS`.
        attributes: The attributes that stay, by tag. Default: `ALLOWED_ATTRIBUTES`. Those under
            `"*"` stay on every tag; without that key, they are `lang` and `title`.
        attribute_filter: Takes an attribute's tag, name and value, and returns the value to
            write, unchecked, or `None` to remove it. If it raises or returns anything else,
            the attribute goes and the error is given to `sys.unraisablehook`.
        strip_comments: Whether comments go.
        link_rel: The `rel` of every link, or `None` to add none.
        generic_attribute_prefixes: Attributes that start with one of these stay on every tag.
        tag_attribute_values: By tag and attribute, the values with which the attribute stays.
        set_tag_attribute_values: By tag, attributes that it gets whatever the author wrote.
        url_schemes: The schemes that a URL may have. Default: `ALLOWED_URL_SCHEMES`.
        allowed_classes: By tag, the classes that stay. Leave `class` out of `attributes`.
        filter_style_properties: The properties that stay in a `style` that `attributes` allows.
        url_relative: `"pass_through"` (the default), `"deny"`, `("rewrite_with_base", base)`,
            `("rewrite_with_root", root, path)`, or a function from a relative URL to the one
            to write, which is treated as `attribute_filter` is.
        id_prefix: Put in front of every `id` that `attributes` allows.
        budget: What one clean may cost. By default there is no limit, as in nh3.

    Raises:
        ValueError: If the settings contradict each other.
    """

    def __new__(
        cls,
        tags: _Names | None = None,
        clean_content_tags: _Names | None = None,
        attributes: Mapping[str, _Names] | None = None,
        attribute_filter: Callable[[str, str, str], str | None] | None = None,
        strip_comments: bool = True,
        link_rel: str | None = "noopener noreferrer",
        generic_attribute_prefixes: _Names | None = None,
        tag_attribute_values: Mapping[str, Mapping[str, _Names]] | None = None,
        set_tag_attribute_values: Mapping[str, Mapping[str, str]] | None = None,
        url_schemes: _Names | None = None,
        allowed_classes: Mapping[str, _Names] | None = None,
        filter_style_properties: _Names | None = None,
        url_relative: _UrlRelative | None = None,
        id_prefix: str | None = None,
        *,
        budget: Budget | None = None,
    ) -> Cleaner: ...
    def clean(self, html: str) -> str:
        """Cleans a fragment of HTML.

        Raises:
            RefusedError: If there is a budget, and the body passes one of its limits.
        """

def clean(
    html: str,
    tags: _Names | None = None,
    clean_content_tags: _Names | None = None,
    attributes: Mapping[str, _Names] | None = None,
    attribute_filter: Callable[[str, str, str], str | None] | None = None,
    strip_comments: bool = True,
    link_rel: str | None = "noopener noreferrer",
    generic_attribute_prefixes: _Names | None = None,
    tag_attribute_values: Mapping[str, Mapping[str, _Names]] | None = None,
    set_tag_attribute_values: Mapping[str, Mapping[str, str]] | None = None,
    url_schemes: _Names | None = None,
    allowed_classes: Mapping[str, _Names] | None = None,
    filter_style_properties: _Names | None = None,
    url_relative: _UrlRelative | None = None,
    id_prefix: str | None = None,
    *,
    budget: Budget | None = None,
) -> str:
    """Cleans a fragment of HTML. The keywords are those of `Cleaner`.

    Raises:
        ValueError: If the settings contradict each other.
        RefusedError: If there is a budget, and the body passes one of its limits.
    """

def clean_text(html: str, tags: _Names | None = None) -> str:
    """Escapes `html` so that it stays text in an element, or in an attribute's value.

    With `tags`, it cleans instead: those tags stay, with no attributes but `lang` and `title`.
    """

def escape(html: str, tags: _Names | None = None) -> str:
    """Another name for `clean_text`."""

def is_html(html: str) -> bool:
    """Whether a parser would find a tag, a comment, a doctype or a NUL in `html`."""

@final
class Budget:
    """The limits on one clean. Past any of them it raises `RefusedError`. `None` lifts a limit.

    The defaults admit any ordinary body of up to 2 MiB.
    """

    def __new__(
        cls,
        *,
        input_bytes: int | None = ...,
        cpu_seconds: float | None = ...,
        output_bytes: int | None = ...,
        tree_bytes: int | None = ...,
        tree_depth: int | None = ...,
        host_steps: int | None = ...,
        work: int | None = ...,
    ) -> Budget: ...
    def __eq__(self, other: object, /) -> bool: ...
    def __hash__(self) -> int: ...
    @property
    def input_bytes(self) -> int | None:
        """The length of the input, as UTF-8."""
    @property
    def cpu_seconds(self) -> float | None:
        """The CPU time of the cleaning thread, callbacks included."""
    @property
    def output_bytes(self) -> int | None:
        """The length of the output, as UTF-8."""
    @property
    def tree_bytes(self) -> int | None:
        """The weight of the parse tree."""
    @property
    def tree_depth(self) -> int | None:
        """It limits only ammonia, which this package never runs."""
    @property
    def host_steps(self) -> int | None:
        """The work on international host names and long URL paths."""
    @property
    def work(self) -> int | None:
        """The counted work of all passes, in steps of about a nanosecond."""

class RefusedError(ValueError):
    """The body passed a limit of its `Budget`, whose name is in `limit`."""

    limit: str

class MessageError(ValueError):
    """The bytes are no mail message, or pass a limit on reading one."""

@final
class FoundUrl:
    """A URL about to be written: resolved, in its normal form, and of an allowed scheme."""

    @property
    def url(self) -> str:
        """It is relative only if there is no base."""
    @property
    def scheme(self) -> str | None:
        """Without its colon. `None` for a relative URL."""
    @property
    def host(self) -> str | None:
        """With no port or user name. `None` for a relative URL, and for schemes like `mailto`."""
    @property
    def role(self) -> Literal["link", "image", "media", "frame"]:
        """What the page would do with it."""
    @property
    def is_scheme_relative(self) -> bool:
        """Whether its author wrote it as `//host/x`."""
    @property
    def values(self) -> dict[str, str]:
        """The `values` of the body's context."""

@final
class FoundAttribute:
    """An allowed attribute of an allowed element, about to be written."""

    @property
    def tag(self) -> str: ...
    @property
    def name(self) -> str: ...
    @property
    def value(self) -> str:
        """Decoded. An id has its prefix."""
    @property
    def values(self) -> dict[str, str]:
        """The `values` of the body's context."""

@final
class FoundLink:
    """An address in text, about to become a link."""

    @property
    def url(self) -> str:
        """Where it would lead. Text with no scheme gets `https://` or `mailto:`."""
    @property
    def text(self) -> str:
        """The address as it was typed."""
    @property
    def values(self) -> dict[str, str]:
        """The `values` of the body's context."""

@final
class Body:
    def html(self) -> str: ...
    def to_text(self) -> str: ...
    def snippet(self) -> str: ...
    def new_text(self) -> str: ...
    def has_quote(self) -> bool: ...
    def folded(self, label: str) -> str: ...
    def blocked_resources(self) -> int: ...
    def is_simplified(self) -> bool: ...
    def excerpt(self, max_chars: int) -> tuple[Body, str, bool]: ...
    def lead_image(self) -> tuple[str, str, int | None, int | None] | None: ...

@final
class CompiledPolicy:
    def __new__(cls, language: str, text: str, hooks: Mapping[str, object]) -> CompiledPolicy: ...
    def clean(self, html: str, context: Mapping[str, object], budget: Budget | None) -> Body: ...
    def clean_rows(
        self,
        first: int,
        bodies: list[str],
        contexts: Sequence[Mapping[str, object]],
        budget: Budget | None,
    ) -> list[Body | RefusedError]: ...

@final
class CleanedMessage:
    def __new__(
        cls,
        source: bytes,
        policy: CompiledPolicy,
        budget: Budget | None,
        context: Mapping[str, object],
        attachment_urls: str | None,
        charset: str | None,
    ) -> CleanedMessage: ...
    def parts(self) -> list[Body]: ...
    def attachments(self) -> list[File]: ...
    def headers(self) -> dict[str, Any]: ...
    def addresses(self) -> dict[str, Any]: ...
    def date(self) -> str | None: ...
    def snippet(self) -> str: ...
    def text(self) -> str: ...
    def new_text(self) -> str: ...

@final
class File:
    @staticmethod
    def find(source: bytes, number: int) -> File | None: ...
    def fields(self) -> dict[str, Any]: ...
    def read(self) -> bytes: ...

@final
class Supervisor:
    def __new__(cls, keywords: Mapping[str, object]) -> Supervisor: ...
    def render(self, job: object, context: str) -> Operation: ...
    def render_each(self, job: object, contexts: list[str]) -> Operation: ...
    def validate(self, job: object) -> Operation: ...
    def check(self) -> Operation: ...
    def shutdown(self) -> Operation: ...

@final
class Operation:
    def open_socket(self) -> int: ...
    def poll(self) -> dict[str, Any] | None: ...
    def close(self) -> None: ...

def check_job(job: object) -> None: ...
def clean_rows(cleaner: Cleaner, first: int, bodies: list[str]) -> list[str | RefusedError]: ...
def plain_text_to_html(text: str, flowed: bool, delete_space: bool) -> str: ...

@final
class BleachPolicy:
    def __new__(
        cls,
        origin: CompiledPolicy,
        strips: bool,
        keeps_comments: bool,
        keeps_paths: bool,
        keeps_styles: bool,
    ) -> BleachPolicy: ...
    def clean(self, text: str, budget: Budget | None) -> str: ...

@final
class BleachLinker:
    def __new__(cls, recognized: Sequence[str] | None) -> BleachLinker: ...
    def linkify(
        self,
        text: str,
        callbacks: Sequence[object],
        skipped: Sequence[str],
        urls: object,
        mailboxes: object | None,
    ) -> str: ...

@final
class AddressFinder:
    """Finds addresses under some top-level domains. It takes the place of a pattern of Bleach's."""

    def __new__(cls, endings: Sequence[str], schemes: Sequence[str] | None) -> AddressFinder: ...
