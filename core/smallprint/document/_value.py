"""Equality and `repr` for the model's classes."""

from __future__ import annotations

from typing import Any

import attrs


class Value:
    """As attrs would write them for each class, which more than doubles the time to import it."""

    __slots__ = ()

    def __eq__(self, other: object) -> bool:
        return _values(self) == _values(other) if type(other) is type(self) else NotImplemented

    def __hash__(self) -> int:
        return hash((type(self).__name__, *_values(self)))

    def __repr__(self) -> str:
        kind: Any = type(self)
        shown = (field.name for field in attrs.fields(kind) if field.repr)
        fields = ", ".join(f"{name}={getattr(self, name)!r}" for name in shown)
        return f"{kind.__name__}({fields})"


def _values(value: Any) -> list[object]:
    return [getattr(value, name) for name in value.__match_args__]
