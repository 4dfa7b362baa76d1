"""Resolves links as a browser would, and offers only plain web addresses as candidates."""

import ada_url
import attrs

from smallprint import Link, Page, Resolution


@attrs.frozen
class WhatwgResolver:
    """Only http and https without credentials become candidates. Nothing is fetched."""

    def resolve(self, page: Page, link: Link) -> Resolution | None:
        base = page.base
        if base.declared is None and base.claimed is None:
            return None
        if base.url is None:
            return Resolution("withheld_base")
        if link.href is None:
            return Resolution("no_href")
        try:
            url = ada_url.join_url(base.url, link.href)
        except ValueError:
            return Resolution("invalid_url")
        if not url.startswith(("http://", "https://")):
            return Resolution("non_http_scheme")
        # A parsed web address always has a path, and never a default port.
        origin = url[: url.index("/", len("https://")) + 1]
        if "@" in origin:
            return Resolution("credentials_not_supported")
        return Resolution(
            "candidate", url, base.declared.startswith(origin) if base.declared else None
        )
