"""Addresses, parsed by the WHATWG URL standard."""

from __future__ import annotations

import ipaddress
import re

import ada_url

# After parsing, an `@` before the first slash of the path can only end credentials.
_WEB = re.compile(r"https?://[^/@]+/")
_HOST = re.compile(r"https?://(?:\[([^]]+)\]|([^/:]+))")
_LOCAL_SUFFIXES = (".localhost", ".local", ".internal", ".lan", ".home.arpa")


def parse_address(href: str, base: str | None = None) -> str | None:
    """The absolute form of an address of any scheme, or `None` if it has none."""
    try:
        return ada_url.join_url(base, href) if base else ada_url.normalize_url(href)
    except ValueError:
        return None


def web_address(href: str, base: str | None = None) -> str | None:
    """The absolute form of an http or https address without credentials, otherwise `None`."""
    url = parse_address(href, base)
    return url if url and _WEB.match(url) else None


def is_private(url: str) -> bool:
    """Whether a parsed web address points into the reader's own machine or network."""
    match = _HOST.match(url)
    host = (match[1] or match[2]).rstrip(".") if match else ""
    if host[-1:].isalpha() and ":" not in host:
        return "." not in host or host.endswith(_LOCAL_SUFFIXES)
    try:
        address = ipaddress.ip_address(host)
    except ValueError:
        return "." not in host
    return not (getattr(address, "ipv4_mapped", None) or address).is_global
