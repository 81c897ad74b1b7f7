"""Settings that cannot be unsafe."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, final

from fumehood._context import Context
from fumehood._native import Budget, CompiledPolicy, RefusedError
from fumehood._parallel import in_turns, to_list
from fumehood._sanitized import SanitizedHtml, from_body
from fumehood._settings import Hooks, Settings, to_json

if TYPE_CHECKING:
    from typing_extensions import Unpack

DEFAULT_BUDGET = Budget()

# A language, the settings written in it, the hooks and the budget.
_State = tuple[str, str, Mapping[str, object], Budget | None]


@final
class Policy:
    """What stays in a body. No policy can write markup that runs script.

    Make one once, and keep it. Threads can share it, and it can be pickled if its hooks can.
    """

    __slots__ = ("_budget", "_compiled", "_state")

    def __init__(
        self,
        preset: str = "default",
        *,
        budget: Budget | None = DEFAULT_BUDGET,
        **settings: Unpack[Settings],
    ) -> None:
        """Starts from a preset, and changes it.

        Args:
            preset: `"default"`, `"empty"`, `"broad"`, `"article"` or `"mail"`.
            budget: What one clean may cost, or `None` for no limit.
            **settings: The keys of a policy file, such as `allow_tags` and `proxy`, and the hooks.

        Raises:
            ValueError: If a setting is unknown, unsafe or of the wrong form.
        """
        keys = {"preset": preset, **settings}
        hooks = {name: keys.pop(name) for name in Hooks.__annotations__ if name in keys}
        self.__setstate__(("keywords", to_json(keys), hooks, budget))

    @classmethod
    def from_toml(
        cls, text: str, *, budget: Budget | None = DEFAULT_BUDGET, **hooks: Unpack[Hooks]
    ) -> Policy:
        """Reads the text of a policy file. A `ValueError` names the line of a mistake."""
        return cls._from_state(("toml", text, hooks, budget))

    @classmethod
    def from_json(
        cls, text: str, *, budget: Budget | None = DEFAULT_BUDGET, **hooks: Unpack[Hooks]
    ) -> Policy:
        """The same as `from_toml`, for JSON."""
        return cls._from_state(("json", text, hooks, budget))

    @classmethod
    def from_file(
        cls,
        path: str | PathLike[str],
        *,
        budget: Budget | None = DEFAULT_BUDGET,
        **hooks: Unpack[Hooks],
    ) -> Policy:
        """Reads a `.toml` or `.json` file in UTF-8. A pickle holds its text, not its path."""
        if not isinstance(path, str | PathLike):
            raise TypeError(f"path must be a str or a path, not {type(path).__name__}")
        language = Path(path).suffix.lower().removeprefix(".")
        if language not in ("toml", "json"):
            raise ValueError(f"path must end in .toml or .json: {path}")
        try:
            return cls._from_state((language, Path(path).read_text("utf-8"), hooks, budget))
        except ValueError as error:
            raise ValueError(f"{path}: {error}") from None

    def clean(self, html: str, **context: Unpack[Context]) -> SanitizedHtml:
        """Cleans a body. The keywords are those of `Context`.

        Raises:
            RefusedError: If the body passes a limit of the budget.
        """
        return from_body(self._compiled.clean(html, context, self._budget))

    def clean_many(
        self,
        bodies: Iterable[str],
        contexts: Iterable[Context] | None = None,
        *,
        threads: int | None = None,
    ) -> list[SanitizedHtml | RefusedError]:
        """Cleans bodies on all cores. A refused one has its `RefusedError` in its place.

        Args:
            bodies: Each has the whole budget.
            contexts: One for each body.
            threads: How many to use. By default, one for each core that the process may use.
        """
        rows = to_list("bodies", bodies)
        each = [] if contexts is None else to_list("contexts", contexts)
        if contexts is not None and len(each) != len(rows):
            raise ValueError(f"contexts has {len(each)} items, and bodies has {len(rows)}")

        def clean(turn: slice) -> list[SanitizedHtml | RefusedError]:
            done = self._compiled.clean_rows(turn.start, rows[turn], each[turn], self._budget)
            return [row if isinstance(row, RefusedError) else from_body(row) for row in done]

        return in_turns(clean, len(rows), threads)

    @classmethod
    def _from_state(cls, state: _State) -> Policy:
        policy = cls.__new__(cls)
        policy.__setstate__(state)
        return policy

    def __getstate__(self) -> _State:
        return self._state

    def __setstate__(self, state: _State) -> None:
        language, text, hooks, budget = state
        if not isinstance(budget, Budget | None):
            raise TypeError(f"budget must be a Budget or None, not {type(budget).__name__}")
        self._compiled = CompiledPolicy(language, text, hooks)
        self._budget = budget
        self._state = state
