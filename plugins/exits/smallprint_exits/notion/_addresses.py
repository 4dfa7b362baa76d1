"""Notion's IDs and the API's address, as users paste them."""

from __future__ import annotations

import re
from uuid import UUID

import ada_url

from smallprint import ConfigError, lazy_pattern

_ID = r"[0-9a-f]{8}(?:-?[0-9a-f]{4}){3}-?[0-9a-f]{12}"
# A page opened beside a database is `?p=`. Otherwise the ID ends the path: `?v=` is only a view.
_ID_IN_LINK = lazy_pattern(rf"[?&]p=({_ID})|^(?![^#]*[?&]p={_ID})[^?#]*({_ID})/?(?:[?#]|$)", re.I)
_LOOPBACK = lazy_pattern(r"localhost|127(?:\.\d+){3}|\[::1\]")


def parent_id(pasted: str) -> str:
    """The ID in a link. A bare one stays as it is, for Notion to judge."""
    text = pasted.strip().strip("<>{}\"'")
    if (match := _ID_IN_LINK.search(text)) and (found := match[1] or match[2]) != text:
        return str(UUID(found))
    if re.fullmatch(r"[\w-]+", text, re.ASCII) and not text.startswith(("ntn_", "secret_")):
        return text
    raise ConfigError("--parent needs the ID or the link of a Notion page or data source")


def api_root(base_url: str) -> str:
    """The address without `/v1`, which the client adds."""
    try:
        url = ada_url.URL(base_url)
    except ValueError:
        raise ConfigError("--base-url needs a whole address, starting with https://") from None
    if url.protocol != "https:" and not (
        url.protocol == "http:" and _LOOPBACK.fullmatch(url.hostname)
    ):
        raise ConfigError("--base-url must use https, or http on this machine, to guard the token")
    return url.origin + url.pathname.rstrip("/").removesuffix("/v1")
