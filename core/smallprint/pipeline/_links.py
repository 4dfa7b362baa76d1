"""Link evidence, and the address that a reader may be shown for each link."""

from __future__ import annotations

from collections.abc import Sequence

from smallprint.accounting import Link, Resolution, Scope, Span
from smallprint.base import Limits, parse_address, relative_address, web_address
from smallprint.hooks import Component, LinkResolver
from smallprint.page import Page


class Links:
    """Reads each `a` once and asks the resolvers. They cannot touch the evidence."""

    def __init__(
        self, page: Page, resolvers: Sequence[Component[LinkResolver]], limits: Limits
    ) -> None:
        self._page, self._resolvers, self._limits = page, resolvers, limits
        self._repeated = 0
        self._known: dict[int, Link] = {}

    def in_scope(self, scope: Scope) -> tuple[Link, ...]:
        nodes, root = self._page.nodes, scope.root.index
        return tuple(
            self._read(row)
            for row in self._page.rows("a")
            if root <= row < nodes.stops[root]
            and scope.overlaps(Span(nodes.starts[row], nodes.ends[row]))
        )

    def address(self, row: int) -> str | None:
        """Where the link leads in a reading exit, or `None` to show its label as text."""
        link = self._read(row)
        if link.url:
            return web_address(link.url)
        if link.href is None:
            return None
        if (url := parse_address(link.href)) and url.startswith("mailto:"):
            return url
        if link.resolution is None or self._page.base.url is None:
            return web_address(link.href) or relative_address(link.href)
        return None

    def _read(self, row: int) -> Link:
        if row not in self._known:
            page = self._page
            text = "".join(page.atoms.prose[page.nodes.starts[row] : page.nodes.ends[row]])
            # Nested links share their text, and all links share the base.
            self._repeated += len(text) + len(page.base.url or "")
            self._limits.check("repeated_characters", self._repeated)
            evidence = (
                page.locator(row),
                page.attribute(row, "href"),
                text,
                page.attribute(row, "id"),
            )
            self._known[row] = Link(*evidence, self._resolve(Link(*evidence)))
        return self._known[row]

    def _resolve(self, link: Link) -> Resolution | None:
        for resolver in self._resolvers:
            try:
                answer = resolver.instance.resolve(self._page, link)
                if isinstance(answer, Resolution):
                    return answer
                if answer is not None:
                    raise TypeError(f"it returned {type(answer).__name__}, not a Resolution")
            except (Exception, SystemExit) as error:
                raise resolver.blame(error) from error
        return None
