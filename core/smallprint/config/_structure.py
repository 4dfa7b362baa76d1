"""Strict conversion of what users write (configuration, decisions) into attrs classes.

cattrs is imported late, since a run with a built-in profile has nothing to convert.
"""

from __future__ import annotations

from collections.abc import Collection
from typing import Any, TypeVar

from smallprint.base import ConfigError

T = TypeVar("T")


def structure(data: object, cls: type[T], path: str = "", top: Collection[str] = ()) -> T:
    """Convert parsed TOML or JSON, or raise a `ConfigError` with the path of each wrong key."""
    import cattrs

    from smallprint.config._converter import describe, strict_converter

    try:
        return strict_converter().structure(data, cls)
    except (cattrs.BaseValidationError, TypeError, ValueError) as error:
        raise ConfigError("; ".join(describe(error, path, top))) from None


def unstructure(value: object) -> Any:
    """The plain data that `structure` would make this value from."""
    from smallprint.config._converter import strict_converter

    return strict_converter().unstructure(value)
