"""Addresses, parsed by the WHATWG URL standard."""

import ipaddress
from functools import lru_cache

import ada_url

from smallprint.base._patterns import lazy_pattern

# After parsing, an `@` before the first slash of the path can only end credentials.
_WEB = lazy_pattern(r"https?://[^/@]+/")
_HOST = lazy_pattern(r"https?://(?:\[([^]]+)\]|([^/:]+))")
_IGNORED = lazy_pattern(r"[\x00-\x1f\x7f-\x9f]")
_LOCAL_SUFFIXES = (".localhost", ".local", ".internal", ".lan", ".home.arpa")

IPAddress = ipaddress.IPv4Address | ipaddress.IPv6Address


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


def is_url(text: str) -> bool:
    """Whether what a user gave as a page is an http or https URL, and not a file or markup."""
    return text[:8].lower().startswith(("http://", "https://"))


def is_private(url: str) -> bool:
    """Whether a parsed web address points into the reader's own machine or network."""
    match = _HOST.match(url)
    return _is_private_host((match[1] or match[2]).rstrip(".") if match else "")


@lru_cache(maxsize=64)
def _is_private_host(host: str) -> bool:
    try:
        return not parse_ip(host).is_global
    except ValueError:
        return "." not in host or host.endswith(_LOCAL_SUFFIXES)


def parse_ip(text: str) -> IPAddress:
    """An IP address, with a mapped IPv4 one unwrapped. Raises `ValueError` for anything else."""
    address = ipaddress.ip_address(text)
    return getattr(address, "ipv4_mapped", None) or address


def relative_address(href: str) -> str | None:
    """A relative address as written, for a page with no base. `None` if it could be more."""
    written = _IGNORED.sub("", href).strip()
    if not written or parse_address(written) or not web_address(written, "https://base.invalid/"):
        return None
    return written
