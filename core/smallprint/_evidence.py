"""The raw evidence of a live result, as flat values. Exits read it and never see the tree."""

from __future__ import annotations

from functools import cached_property
from typing import Literal

import attrs

from smallprint._audit import Audit, audit_scope
from smallprint._components import Hold, NoticeKind
from smallprint._fates import CORE, Fates
from smallprint.page._page import Node
from smallprint.page._prose import inert_texts

_FATE_NAMES: tuple[Literal["omitted", "content", "notice"], ...] = ("omitted", "content", "notice")


@attrs.frozen(kw_only=True)
class Piece:
    """A line of the page, or the part of one that shares a fate."""

    text: str
    fate: Literal["omitted", "content", "notice"]
    reason: str
    component: str
    xpath: str
    tail_of: str | None = None
    kind: NoticeKind | None = None
    hidden: bool = False
    inert: bool = False
    """Never prose, as a script is, so no decision can keep it."""
    tag: str
    """The tag of the nearest block, such as `h2` or `li`."""
    start: int
    end: int


class Evidence:
    """Worked out on first use, since most runs never ask."""

    def __init__(
        self, fates: Fates, root: Node | None, excluded: list[Node], holds: tuple[Hold, ...]
    ) -> None:
        self._fates, self._root, self._excluded = fates, root, excluded
        self.holds = holds

    @cached_property
    def audit(self) -> Audit:
        """The scope's children as parsed, less what the reviewer excluded."""
        return audit_scope(self._root, self._excluded) if self._root else Audit()

    @cached_property
    def pieces(self) -> tuple[Piece, ...]:
        """All the page's text in document order, each piece with its fate."""
        fates, page = self._fates, self._fates.page
        pieces = [
            Piece(
                text=text,
                fate="omitted",
                reason=reason,
                component=CORE,
                xpath=page.locator(node),
                inert=True,
                tag=page.nodes.tags[node],
                start=start,
                end=end,
            )
            for (start, end, node, reason), text in inert_texts(page.nodes, page.atoms, page.inert)
        ]
        for run in fates.runs():
            if (text := fates.text(run)) is not None:
                cause = fates.causes[run.cause]
                xpath, tail_of = page.origin(run.start, run.end)
                pieces.append(
                    Piece(
                        text=text,
                        fate=_FATE_NAMES[run.fate],
                        reason=cause.reason,
                        component=cause.component,
                        xpath=xpath,
                        tail_of=tail_of,
                        kind=cause.kind,
                        hidden=page.hidden_atoms.find(0, run.start, run.end) < 0,
                        tag=page.nodes.tags[page.lines[run.line].block],
                        start=run.start,
                        end=run.end,
                    )
                )
        return tuple(sorted(pieces, key=lambda piece: piece.start))
