"""URL patterns, such as `example.com/blog` or `*.example.com/*/print`."""

from __future__ import annotations

import re
from fnmatch import fnmatchcase
from functools import cache
from typing import NamedTuple
from urllib.parse import unquote

import ada_url

from smallprint import clean_address

EVERY_PAGE = "*"
_SCHEME = re.compile(r"(?:https?|\*)://", re.IGNORECASE)
_REGEX_SIGNS = re.compile(r"^\^|\\|\$$|/\.\*")


class _Address(NamedTuple):
    host: str
    port: str
    path: str
    query: str


def _split(url: str) -> _Address:
    """Patterns and addresses are normalised alike: case, Unicode hosts and percent-escapes."""
    parsed = ada_url.URL(url)
    host = parsed.hostname.rstrip(".")
    return _Address(host, parsed.port, unquote(parsed.pathname), unquote(parsed.search))


@cache
def parse_pattern(pattern: str) -> _Address:
    """Raises `ValueError`, with a remedy, if the pattern could match no address."""
    bare = pattern.strip()
    bare = bare[scheme.end() :] if (scheme := _SCHEME.match(bare)) else bare
    advice = "give a host and maybe a path, with * as the only wildcard, as in 'example.com/blog/*'"
    try:
        if _REGEX_SIGNS.search(bare) or bare.startswith(("/", ".")) or "://" in bare.split("?")[0]:
            raise ValueError
        # The page's address has lost its secrets, so the pattern must not ask for them.
        return _split(clean_address(f"https://{bare}"))
    except ValueError:
        raise ValueError(f"{pattern!r} is not a URL pattern; {advice}") from None


def matches(pattern: str, url: str | None) -> bool:
    """A host covers its subdomains, and a path whatever lies below it."""
    if pattern == EVERY_PAGE or url is None:
        return pattern == EVERY_PAGE
    wanted, given = parse_pattern(pattern), _split(url)
    host = wanted.host.removeprefix("*.")
    return (
        (_glob(given.host, host) or _glob(given.host, f"*.{host}"))
        and wanted.port in ("", given.port)
        and _glob(f"{given.path}/", f"{wanted.path.rstrip('/')}/*", f"{wanted.path}/")
        and all(_has_parameter(given.query, part) for part in wanted.query[1:].split("&") if part)
    )


def _has_parameter(query: str, pattern: str) -> bool:
    return any(_glob(parameter, pattern) for parameter in query[1:].split("&"))


def _glob(text: str, *patterns: str) -> bool:
    return any(fnmatchcase(text, re.sub(r"[?\[]", r"[\g<0>]", pattern)) for pattern in patterns)
