"""Regular expressions that are compiled when first used."""

import re
from functools import cached_property
from typing import Any, AnyStr, cast


def lazy_pattern(source: AnyStr, flags: int = 0) -> re.Pattern[AnyStr]:
    """As `re.compile`, for a pattern at the top of a module. Only its own methods take it.

    Compiling every pattern would be a quarter of the command's time, and a page needs few.
    """
    return cast("re.Pattern[AnyStr]", _LazyPattern(source, flags))


def _method(name: str) -> Any:
    # Once looked up, the compiled pattern's own method is called with nothing in between.
    return cached_property(lambda self: getattr(re.compile(self.pattern, self._flags), name))


class _LazyPattern:
    def __init__(self, pattern: str | bytes, flags: int) -> None:
        self.pattern, self._flags = pattern, flags

    search, match, fullmatch = map(_method, ("search", "match", "fullmatch"))
    findall, finditer, split = map(_method, ("findall", "finditer", "split"))
    sub, subn = map(_method, ("sub", "subn"))
