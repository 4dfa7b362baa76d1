"""Link evidence, and the address that a reader may be shown for each link."""

from __future__ import annotations

from bisect import bisect_left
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
        self._prose, self._starts, self._ends = page.atoms.prose, page.nodes.starts, page.nodes.ends
        self._known: dict[int, Link] = {}
        self._checked: set[int] = set()
        """The links that a built-in resolver answered, whose address needs no second parse."""
        self._base_length = len(page.base.url or "")

    def in_scope(self, scope: Scope) -> tuple[Link, ...]:
        nodes, root, links = self._page.nodes, scope.root.index, self._page.rows("a")
        inside = links[bisect_left(links, root) : bisect_left(links, nodes.stops[root])]
        return tuple(
            self._read(row)
            for row in inside
            if scope.overlaps(Span(nodes.starts[row], nodes.ends[row]))
        )

    def address(self, row: int) -> str | None:
        """Where the link leads in a reading exit, or `None` to show its label as text."""
        link = self._read(row)
        if url := link.url:
            return url if row in self._checked else web_address(url)
        if link.href is None:
            return None
        if (url := parse_address(link.href)) and url.startswith("mailto:"):
            return url
        if link.resolution is None or self._page.base.url is None:
            return web_address(link.href) or relative_address(link.href)
        return None

    def _read(self, row: int) -> Link:
        if (link := self._known.get(row)) is None:
            page = self._page
            text = "".join(self._prose[self._starts[row] : self._ends[row]])
            # Nested links share their text, and all links share the base.
            self._repeated += len(text) + self._base_length
            if self._repeated > self._limits.repeated_characters:
                self._limits.check("repeated_characters", self._repeated)
            href, identity = page.attribute(row, "href"), page.attribute(row, "id")
            link = self._known[row] = Link(page.locator(row), href, text, identity)
            # Only resolvers have seen the link, so it is finished in place and not built again.
            object.__setattr__(link, "resolution", self._resolve(row, link))
        return link

    def _resolve(self, row: int, link: Link) -> Resolution | None:
        for resolver in self._resolvers:
            try:
                answer = resolver.instance.resolve(self._page, link)
                if isinstance(answer, Resolution):
                    if resolver.offer.package == "smallprint":
                        self._checked.add(row)
                    return answer
                if answer is not None:
                    raise TypeError(f"it returned {type(answer).__name__}, not a Resolution")
            except (Exception, SystemExit) as error:
                raise resolver.blame(error) from error
        return None
