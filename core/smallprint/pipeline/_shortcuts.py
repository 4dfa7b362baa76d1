"""One call for one page, with no pipeline to build."""

from __future__ import annotations

import os
from collections.abc import Iterable
from functools import lru_cache
from typing import TYPE_CHECKING, Any

import attrs

from smallprint.accounting import Decisions
from smallprint.base import ConfigError
from smallprint.config import Config, is_profile
from smallprint.pipeline._pipeline import Pipeline
from smallprint.result import Result
from smallprint.sources import Snapshot

if TYPE_CHECKING:
    from smallprint.locating import Location


def extract(
    raw: bytes | str | Snapshot,
    url: str | None = None,
    profile: str | os.PathLike[str] = "auto",
    parser: str | None = None,
    scope: str | None = None,
    exclude: Iterable[str] = (),
    *,
    encoding: str | None = None,
    decisions: Decisions | None = None,
) -> Result:
    """Extract one page from its HTML, its saved bytes or its `Snapshot`. Nothing is fetched.

    `profile` is `auto`, `reference` or the path of a configuration file, and `parser` defaults to
    the profile's, which is `lxml`. `scope` and each of `exclude` is an XPath of one element.
    Raises a `SmallprintError` for bad input; a page that cannot be read comes back `held`.
    """
    excluded = (exclude,) if isinstance(exclude, str) else tuple(exclude)
    # A file may change between calls, and a built-in profile cannot.
    if isinstance(profile, str) and is_profile(profile):
        pipeline = _cached_pipeline(profile, parser, scope, excluded)
    else:
        pipeline = _pipeline(profile, parser, scope, excluded)
    if not isinstance(raw, Snapshot):
        snapshot = Snapshot.from_bytes(raw, url, encoding=encoding, limits=pipeline.config.limits)
    elif encoding:
        raise ConfigError("a Snapshot has its encoding; give another to Snapshot.from_file")
    else:
        snapshot = attrs.evolve(raw, url=url) if url else raw
    return pipeline.run(snapshot, decisions=decisions)


def locate(raw: bytes | str | Snapshot, quote: str, **options: Any) -> Location:
    """Trace a quote to its place in a saved page. The options are those of `extract`."""
    return extract(raw, **options).locate(quote)


def _pipeline(
    profile: str | os.PathLike[str], parser: str | None, scope: str | None, exclude: tuple[str, ...]
) -> Pipeline:
    return Pipeline(Config.load(profile).override(parser=parser, scope=scope, exclude=exclude))


_cached_pipeline = lru_cache(maxsize=16)(_pipeline)
