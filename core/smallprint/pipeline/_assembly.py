"""Turns what the components said into fates, content, notices and the review."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from itertools import groupby

import attrs

from smallprint.accounting import (
    CORE,
    REVIEWER,
    Cause,
    Decision,
    Fate,
    Fates,
    Hold,
    NoticeKind,
    ReviewItem,
    Span,
)
from smallprint.base import Limits
from smallprint.building import (
    BuildContext,
    MediaReader,
    build_content,
    build_excerpt,
    with_headline,
)
from smallprint.caveats import Caveat, Placed
from smallprint.document import Document, inline_text, mark_hidden
from smallprint.metadata import read_title
from smallprint.page import Node, Page
from smallprint.pipeline._links import Links
from smallprint.pipeline._offering import with_offer
from smallprint.pipeline._settling import Findings, MediaReaders, Settled, settle, whole_table
from smallprint.result import Notice

_EXCERPT_LENGTH = 160
_HIDDEN_NOTICE = "This notice has text that the page hides. No script was run."


@attrs.frozen
class Parts:
    fates: Fates
    review: tuple[ReviewItem, ...]
    holds: tuple[Hold, ...] = ()
    document: Document = attrs.Factory(Document)
    notices: tuple[Notice, ...] = ()
    settled: Settled | None = None
    """`None` if the page is held."""

    def placed_caveats(self) -> Sequence[Placed]:
        return self.settled.tying.placed if self.settled else ()

    def caveats(self) -> tuple[Caveat, ...]:
        return tuple(placed.caveat for placed in self.placed_caveats())


def assemble(
    page: Page,
    findings: Findings,
    links: Links,
    images: Mapping[str, tuple[str, bytes]],
    limits: Limits,
) -> Parts:
    scope = findings.scope
    if scope is None or findings.holds:
        return held(page, findings.holds)
    settled = settle(page, scope, findings, media_readers(page, links, images, limits))
    fates, tying = settled.fates, settled.tying
    context = BuildContext(fates, settled.meanings, settled.media, links.address)
    runs = settled.before_replacing.runs([Fate.CONTENT])
    document = build_content(context, _content_root(fates, scope.root), runs)
    if not document.blocks:
        message = "Nothing readable is left in the scope; check the scope and the exclusions."
        return held(page, [Hold("no-content", message, scope.root.xpath)])
    document = with_headline(document, fates, lambda: read_title(page, scope))
    notices = tying.tie_notices(list(_notices(context, settled.before_replacing)), document)
    document = with_offer(document, fates, is_scope_given=findings.selector == REVIEWER)
    decisions = [*findings.decisions, *settled.keeps]
    decided = sorted([*decisions, *findings.verdicts], key=lambda decision: decision.start)
    review = (
        *scope.review,
        *_page_doubts(page),
        *(item for decision in decided if (item := _review_item(fates, decision))),
        *_overruled(fates, decisions),
        *(ReviewItem("hidden", _HIDDEN_NOTICE, n.xpath) for n in notices if n.hidden),
        *context.review,
        *settled.media.review,
        *tying.ties.unmatched(),
    )
    return Parts(fates, review, document=document, notices=notices, settled=settled)


def media_readers(
    page: Page, links: Links, images: Mapping[str, tuple[str, bytes]], limits: Limits
) -> MediaReaders:
    return partial(MediaReader, page, links.address, images, limits)


def _content_root(fates: Fates, root: Node) -> int:
    """A reviewer may restore content that lies outside the scope's root."""
    first, last = fates.of.find(Fate.CONTENT), fates.of.rfind(Fate.CONTENT)
    while root.parent and first >= 0 and not root.start <= first <= last < root.end:
        root = root.parent
    return whole_table(root).index


def held(page: Page, holds: list[Hold]) -> Parts:
    review = tuple(ReviewItem(hold.code, hold.message, hold.xpath) for hold in holds)
    return Parts(Fates.all_omitted(page, Cause("held", CORE)), review, tuple(holds))


def _notices(context: BuildContext, fates: Fates) -> Iterator[tuple[Span, Notice]]:
    if Fate.NOTICE not in fates.of:
        return
    for index, group in groupby(list(fates.runs([Fate.NOTICE])), key=lambda run: run.cause):
        runs, cause = list(group), fates.causes[index]
        if inlines := build_excerpt(context, runs):
            xpath, tail_of = fates.page.origin(runs[0].start, runs[-1].end)
            text = inline_text(inlines).strip()
            kind: NoticeKind = cause.kind or "limitation"
            notice = Notice(kind, text, xpath, inlines, cause.reason, cause.component, tail_of)
            yield Span(runs[0].start, runs[-1].end), notice


def _page_doubts(page: Page) -> Iterator[ReviewItem]:
    for element, code, message in page.markup.offer.doubts if page.markup.offer else ():
        yield ReviewItem(code, message, page.locator(element.index))
    if page.prose_in_noscript:
        message = "The page has little text outside noscript, so its noscript content was read."
        yield ReviewItem("noscript-content", message, page.find("noscript")[0].xpath)
    if page.base.error == "unsupported_base":
        message = "The base address is unusable, so relative links were not resolved."
        yield ReviewItem("unsupported-base", message, page.base.chosen)


def _overruled(fates: Fates, decisions: list[Decision]) -> Iterator[ReviewItem]:
    """Policies cannot see each other, so only here does a removal of small print show."""
    page = fates.page
    keeps = [decision for decision in decisions if decision.action == "keep" and decision.kind]
    components = (decision.component for decision in decisions if decision.action == "set_aside")
    removers = [
        _removals(page, [decision for decision in decisions if decision.component == component])
        for component in dict.fromkeys(components if keeps else ())
    ]
    for keep in keeps:
        atoms = range(keep.start, keep.end)
        kept = [atom for atom in atoms if fates.of[atom] and not page.atoms.texts[atom].isspace()]
        if removal := next(filter(None, (by[atom] for by in removers for atom in kept)), None):
            message = (
                f"{removal.component} ({removal.reason}) would remove this {keep.kind},"
                f" which was kept: {_excerpt(page, keep)}"
            )
            xpath = page.origin(keep.start, keep.end)[0]
            yield ReviewItem("would-remove-small-print", message, xpath)


def _removals(page: Page, own: list[Decision]) -> list[Decision | None]:
    """For each atom, the decision by which one component would remove it if left to itself."""
    by_atom: list[Decision | None] = [None] * len(page.atoms.texts)
    for action in ("set_aside", "keep"):
        for decision in own:
            if decision.action == action:
                removal = None if action == "keep" else decision
                by_atom[decision.start : decision.end] = [removal] * (decision.end - decision.start)
    return by_atom


def _excerpt(page: Page, decision: Decision) -> str:
    text = " ".join(decision.words) or page.text(decision.start, decision.end)
    text = mark_hidden(text, page.has_hidden_text(decision.start, decision.end))
    return text if len(text) <= _EXCERPT_LENGTH else text[:_EXCERPT_LENGTH] + "…"


def _review_item(fates: Fates, decision: Decision) -> ReviewItem | None:
    page, start, end = fates.page, decision.start, decision.end
    if decision.action == "flag":
        code, message = decision.reason, decision.message
    elif decision.action != "keep" or start == end:
        return None
    elif decision.component == REVIEWER and not any(fates.of[start:end]):
        code, message = "decision-not-applied", "The reviewer kept this, but no exit can show it: "
    elif decision.kind is None:
        return None
    elif fates.of.find(Fate.CONTENT, start, end) >= 0:
        code, message = "small-print", f"{decision.kind.capitalize()} in the content: "
    elif fates.of.find(Fate.NOTICE, start, end) < 0:
        code, message = "small-print-removed", f"This {decision.kind} was removed: "
    else:
        return None
    if decision.action == "keep":
        message += _excerpt(page, decision)
    if decision.node is not None:
        return ReviewItem(code, message, page.locator(decision.node))
    return ReviewItem(code, message, page.origin(start, end)[0] if start < end else None)
