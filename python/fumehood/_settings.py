"""The keywords of `Policy`. They are the keys of a policy file, and are checked as one."""

import json
from collections.abc import Callable, Collection, Iterable, Mapping
from collections.abc import Set as AbstractSet
from typing import Literal, TypeAlias, TypedDict

from fumehood._native import FoundAttribute, FoundLink, FoundUrl

_Names: TypeAlias = Collection[str]
_NamesByTag: TypeAlias = Mapping[str, _Names]


class Hooks(TypedDict, total=False):
    """Each returns `True` to keep what it is shown, `False` to drop it, or its replacement."""

    url_hook: Callable[[FoundUrl], bool | str] | None
    attribute_hook: Callable[[FoundAttribute], bool | str] | None
    link_hook: Callable[[FoundLink], bool | tuple[str, str]] | None


class Settings(Hooks, total=False):
    """These types are for editors. A key that is not listed here still reaches the reader."""

    enable: _Names
    disable: _Names
    use_context: bool
    id_prefix: str | None
    link_rel: str | None
    relative_urls: Literal["keep", "deny", "context"] | Mapping[str, str]
    proxy: Mapping[str, str]
    set_url_schemes: _Names
    allow_url_schemes: _Names
    remove_url_schemes: _Names
    set_tags: _Names
    allow_tags: _Names
    remove_tags: _Names
    set_dropped_tags: _Names
    drop_tags: _Names
    allow_frame_hosts: _Names
    allow_any_frame: bool
    set_unlinked_tags: _Names
    clear_attributes: bool
    allow_global_attributes: _Names
    remove_global_attributes: _Names
    allow_attribute_prefixes: _Names
    set_attributes: _NamesByTag
    allow_attributes: _NamesByTag
    remove_attributes: _NamesByTag
    allow_classes: _NamesByTag
    allow_class_prefixes: _NamesByTag
    allow_style_properties: _NamesByTag
    allow_attribute_values: Mapping[str, _NamesByTag]
    force_attribute: Mapping[str, Mapping[str, str | None]]


def to_json(settings: Mapping[str, object]) -> str:
    """The policy file that has these keys."""
    members = []
    for key, value in settings.items():
        try:
            text = json.dumps(value, default=_to_plain, ensure_ascii=False, allow_nan=False)
            text.encode()
        except (TypeError, ValueError) as error:
            kind = TypeError if isinstance(error, TypeError) else ValueError
            raise kind(f"{key}: {error}") from None
        members.append(f"{json.dumps(key)}:{text}")
    return f"{{{','.join(members)}}}"


def _to_plain(value: object) -> object:
    if isinstance(value, Mapping):
        return dict(value)
    # In order, so that a policy has the same pickle in every process, as Dask's keys need.
    if isinstance(value, AbstractSet):
        return sorted(value)
    if isinstance(value, Iterable) and not isinstance(value, bytes | bytearray):
        return list(value)
    raise TypeError(f"expected str, bool, a list or a dict, not {type(value).__name__}")
