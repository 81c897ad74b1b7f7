"""From Bleach's arguments to a safe policy."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Mapping
from functools import lru_cache, partial
from typing import NamedTuple

from fumehood._native import BleachPolicy, FoundAttribute
from fumehood._policy import Policy
from fumehood._settings import Settings

AttributeTest = Callable[[str, str, str], object]
Attributes = Mapping[str, Iterable[str] | AttributeTest] | Iterable[str] | AttributeTest
Rule = frozenset[str] | AttributeTest

# The policy keeps SVG as whole figures, so these only come with `svg`.
_SVG_PARTS = frozenset(
    """circle clippath defs desc ellipse g line lineargradient marker mask metadata path pattern
    polygon polyline radialgradient rect stop symbol text textpath tspan use""".split()  # noqa: SIM905
)
# A function can keep only what the policy lists, so with one it lists these.
_ASKED_ABOUT = frozenset(
    """abbr align allowfullscreen alt axis bgcolor border cellpadding cellspacing checked cite class
    clear color cols colspan controls coords datetime decoding default dir disabled download face
    for frameborder headers height hidden high href hreflang hspace id itemprop itemscope itemtype
    kind label lang loading loop low max media min muted name nowrap open optimum placeholder
    playsinline poster preload readonly rel rev reversed role rows rowspan scope selected shape size
    sizes span src srclang srcset start summary target title translate type usemap valign value
    vspace width""".split()  # noqa: SIM905
)
_ARGUMENTS = {
    "set_tags": "tags",
    "set_url_schemes": "protocols",
    "allow_frame_hosts": "frame_hosts",
    "allow_style_properties": "css_sanitizer",
}
_NAME = re.compile("-?[a-z][a-z0-9_-]*")
_SCHEME = re.compile("[a-z][a-z0-9+.-]*")


class Lists(NamedTuple):
    """The arguments in a form that can be a key."""

    tags: frozenset[str]
    attributes: tuple[tuple[str, Rule], ...]
    protocols: frozenset[str]
    strips: bool
    keeps_comments: bool
    properties: frozenset[str]
    change_style: Callable[[str], str] | None
    frame_hosts: frozenset[str]
    #: Whether a link may have any safe attribute, since callbacks have written it.
    has_new_links: bool = False


def names(argument: str, given: Iterable[str]) -> frozenset[str]:
    """The names in `given`. `compile_policy` checks their type, once."""
    try:
        if not isinstance(given, str | bytes):
            return frozenset(given)
    except TypeError:
        pass
    raise TypeError(f"{argument} must be a collection of str, not {given!r}")


def rules(attributes: Attributes) -> tuple[tuple[str, Rule], ...]:
    """What each tag may have. `*` stands for every tag."""
    if not isinstance(attributes, Mapping):
        attributes = {"*": attributes}
    return tuple(
        (tag, _hashable(rule) if callable(rule) else names("attributes", rule))
        for tag, rule in attributes.items()
    )


def _hashable(test: AttributeTest) -> AttributeTest:
    return test if type(test).__hash__ else partial(test)  # type: ignore[truthy-function]


@lru_cache(maxsize=64)
def compile_policy(lists: Lists) -> BleachPolicy:
    """Programs pass equal lists with each body, so each is compiled once."""
    tags = _known("tags", lists.tags)
    protocols = _known("protocols", lists.protocols, _SCHEME)
    has_figures = "svg" in tags
    tags -= _SVG_PARTS | ({"svg", "title"} if has_figures else set())
    by_tag = {tag: rule for tag, rule in lists.attributes if tag == "*" or tag in tags}
    listed = {tag: _known("attributes", rule) for tag, rule in by_tag.items() if not callable(rule)}
    styled = [tag for tag, rule in by_tag.items() if callable(rule) or "style" in rule]
    asks = len(listed) < len(by_tag) or lists.has_new_links
    settings: Settings = {
        "clear_attributes": True,
        "allow_attribute_prefixes": ["aria-", "data-"] if asks else [],
        "allow_global_attributes": _ASKED_ABOUT if asks else [],
        "set_tags": tags - {"iframe"},
        "set_dropped_tags": [],
        "allow_attributes": {tag: own - {"style", "xmlns"} for tag, own in listed.items()},
        "allow_style_properties": dict.fromkeys(styled, _known("css_sanitizer", lists.properties)),
        "set_url_schemes": protocols - {"data"},
        "enable": ["InlineImages"] * ("data" in protocols) + ["InlineSvg"] * has_figures,
        "allow_any_frame": "iframe" in tags,
        "allow_frame_hosts": lists.frame_hosts if "iframe" in tags else [],
        "link_rel": None,
    }
    if asks or lists.change_style:
        settings["attribute_hook"] = partial(_decide, lists, by_tag)
    try:
        policy = Policy("empty", **settings)
    except ValueError as error:
        key, _, cause = str(error).partition(": ")
        argument = _ARGUMENTS.get(key.strip("`"), "attributes")
        raise ValueError(
            f"{argument}: {cause}. Take it off the list; or, for markup that you trust, "
            "call fumehood.clean, which can allow anything"
        ) from None
    keeps_paths = not protocols.isdisjoint({"http", "https"})
    return BleachPolicy(
        policy._compiled, lists.strips, lists.keeps_comments, keeps_paths, bool(styled)
    )


def _known(argument: str, given: frozenset[str], form: re.Pattern[str] = _NAME) -> frozenset[str]:
    """Leaves out such names as `data-*`, which match nothing in Bleach either."""
    for name in given:
        if not isinstance(name, str):
            raise TypeError(f"{argument} must hold only str, not {type(name).__name__}")
    return frozenset(filter(form.fullmatch, map(str.lower, given)))


def _decide(lists: Lists, by_tag: Mapping[str, Rule], found: FoundAttribute) -> bool | str:
    tag, name, value = found.tag, found.name, found.value
    if lists.has_new_links:
        return True
    for rule in (by_tag.get(tag), by_tag.get("*")):
        stays = bool(rule(tag, name, value)) if callable(rule) else name in (rule or ())
        if stays and name == "style" and lists.change_style:
            return lists.change_style(value)
        if stays or callable(rule):
            return stays
    return False
