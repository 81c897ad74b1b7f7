"""The base of our markup: Django's safe string where Django is installed, and otherwise `str`.

Django's filters keep a value safe only if it is an instance of Django's own class.
"""

from typing import TYPE_CHECKING

if TYPE_CHECKING:

    class _Base(str):
        __slots__ = ()

else:
    try:
        from django.utils.safestring import SafeString as _Base
    except ImportError:
        _Base = str


class SafeForDjango(_Base):
    __slots__ = ()

    def __add__(self, other: str, /) -> str:
        # Django's own `+` gives markupsafe's `Markup` no turn, and the sum would be escaped.
        if hasattr(other, "__html__") and hasattr(other, "__radd__"):
            return NotImplemented
        return super().__add__(other)
