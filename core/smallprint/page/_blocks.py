"""Blocks of declarations, and which declaration wins where several apply to one element."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import Any

from smallprint.page._declarations import (
    FACTS,
    REVERT,
    REVERT_LAYER,
    Fact,
    Unresolved,
    read_declarations,
)
from smallprint.page._views import EVERY_VIEW, VIEWS

# Where declarations come from, weakest first.
BROWSER, SHEET, INLINE = range(3)

Source = tuple[int, tuple[int, ...]]
"""A block's origin, and the rank of its layer."""

_LONGEST_REMEMBERED = 2000  # characters; a longer block embeds a picture
_BITS = {name: 2 << index for index, name in enumerate(FACTS)}
SINGLE = 1
"""The bit of a property that is read by itself, as a custom one is."""


def bits(names: Iterable[str]) -> int:
    """A set of facts as an integer."""
    return sum({_BITS.get(name, SINGLE) for name in names})


# With another value than the initial one, each of these facts needs the others beside it.
_NEEDS = {
    **dict.fromkeys(("far_left", "far_right", "far_top"), bits(("movable", "positioned"))),
    "clipped": bits(("positioned",)),
    "width": bits(("height", "overflow")),
}
# These say nothing by themselves.
_DEPENDENT = frozenset({"movable", "height", "overflow"})
# These undo what an element inherits, so even their initial value says something.
_INHERITED = frozenset({"bold", "italic", "invisible"})


class Declarations:
    """The facts of a rule's body. Equal facts share one object, which compares by identity."""

    def __init__(self, facts: tuple[Fact, ...]) -> None:
        self.facts = facts
        self.names = self.unresolved = 0
        self.active = 0
        """The facts that it makes worth asking for. The rest, such as `position: static`, matter
        only if they override another rule."""
        for name, value, _, _ in facts:
            bit = _BITS.get(name, SINGLE)
            self.names |= bit
            if name not in _DEPENDENT and (value or (value is False and name in _INHERITED)):
                self.active |= bit | _NEEDS.get(name, 0)
                self.unresolved |= bit if isinstance(value, Unresolved) else 0


shared_declarations = lru_cache(maxsize=4096)(Declarations)


def declarations_of(body: str, single: str = "") -> Declarations:
    return (_remembered if len(body) <= _LONGEST_REMEMBERED else _read)(body, single)


def _read(body: str, single: str) -> Declarations:
    return shared_declarations(read_declarations(body, single))


_remembered = lru_cache(maxsize=2048)(_read)

Block = tuple[Declarations, Source, int]
"""Declarations that apply to an element, their source, and the views in which they apply."""


def winners(blocks: tuple[Block, ...]) -> tuple[Mapping[str, Any], ...]:
    """The value of each fact in each view. It is `None` or absent where nothing sets it.

    Blocks of one source come in the order of their specificity and position.
    """
    ranked: list[Any] = []
    common = EVERY_VIEW
    for declarations, source, views in blocks:
        origin, layer = source
        for fact in declarations.facts:
            # Among important declarations, the earlier layer wins.
            tier = (origin, tuple([-rank for rank in layer])) if fact.important else source
            ranked.append((fact.important, tier, len(ranked), source, fact, views & fact.views))
            common &= views & fact.views
    ranked.sort(reverse=True)
    if common == EVERY_VIEW:
        return (_values(ranked, EVERY_VIEW),) * len(VIEWS)
    return tuple([_values(ranked, view) for view in VIEWS])


def _values(ranked: list[Any], view: int) -> dict[str, Any]:
    values: dict[str, Any] = {}
    reverted: dict[str, Source] = {}
    for _, _, _, source, (name, value, _, _), views in ranked:
        if not views & view or name in values or (name in reverted and source >= reverted[name]):
            continue
        if value == REVERT:
            reverted[name] = SHEET, ()
        elif value == REVERT_LAYER:
            reverted[name] = source
        else:
            values[name] = value
    return values
