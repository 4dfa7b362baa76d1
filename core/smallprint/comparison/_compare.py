"""Runs two pipelines on a snapshot, and lists where they part."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from itertools import accumulate

import attrs

from smallprint.accounting import Link
from smallprint.base import LimitError
from smallprint.comparison._align import Gap, align, narrow
from smallprint.comparison._difference import Difference, Excerpt, Kind
from smallprint.comparison._text import changed_fates, lost_and_moved, text_gaps
from smallprint.comparison._view import View
from smallprint.pipeline import Pipeline
from smallprint.result import Result
from smallprint.sources import Snapshot


@attrs.frozen
class Comparison:
    results: tuple[Result, ...]
    """Of each parser that did not refuse the page."""
    differences: tuple[Difference, ...]
    """Causes come before their effects: text, scope, fates, links, rendering, then structure."""

    @property
    def harmless(self) -> bool:
        return all(difference.harmless for difference in self.differences)


def compare(snapshot: Snapshot, first: Pipeline, second: Pipeline) -> Comparison:
    """The pipelines should differ only in their parser. Raises `LimitError` if both refuse."""
    views: list[View] = []
    refusals: list[Difference] = []
    for pipeline in (first, second):
        try:
            views.append(View(pipeline.parse(snapshot), pipeline.run(snapshot)))
        except LimitError as error:
            if refusals:
                raise
            refusals.append(Difference("refusal", f"{pipeline.config.parser} refused: {error}"))
    results = tuple(view.result for view in views)
    return Comparison(results, tuple(refusals or _differences(*views)))


def _differences(first: View, second: View) -> Iterator[Difference]:
    for view, other in ((first, second), (second, first)):
        if view.result.held and not other.result.held:
            reason = view.result.review[0].message
            yield Difference("refusal", f"only {view.parser} held the page: {reason}")
    gaps = text_gaps(first, second)
    yield from lost_and_moved(first, second, gaps)
    fates = list(changed_fates(first, second, gaps))
    yield from _scopes(first, second, changes_fates=bool(fates))
    yield from fates
    yield from _links(first, second)
    yield from _renderings(first, second)
    yield from _structures(first, second)


def _scopes(first: View, second: View, *, changes_fates: bool) -> Iterator[Difference]:
    views = first, second
    words = [view.scope_words() for view in views]
    if Counter("".join(words[0])) != Counter("".join(words[1])):
        texts = [" ".join(some) for some in words]
        yield Difference(
            "scope" if changes_fates else "structure",
            f"the scope's root holds {len(texts[0]):,} characters with {first.parser},"
            f" and {len(texts[1]):,} with {second.parser}",
            tuple(
                Excerpt.cut(view.parser, text, 0, len(text), view.result.scope)
                for view, text in zip(views, texts, strict=True)
            ),
        )


def _links(first: View, second: View) -> Iterator[Difference]:
    """By address, since the standard repeats a link that spans blocks and libxml2 does not."""
    ours, theirs = _by_address(first.result), _by_address(second.result)
    for address in ours | theirs:
        sides = ours.get(address, []), theirs.get(address, [])
        labels = [" ".join(" ".join(link.text for link in links).split()) for links in sides]
        if not all(sides):
            message = f"only {(first if sides[0] else second).parser} has a link to {address}"
        elif labels[0].replace(" ", "") != labels[1].replace(" ", ""):
            message = f"the link to {address} covers different text"
        else:
            continue
        excerpts = (
            Excerpt.cut(view.parser, label, 0, len(label), links[0].xpath if links else None)
            for view, label, links in zip((first, second), labels, sides, strict=True)
        )
        yield Difference("link", message, tuple(excerpts))


def _by_address(result: Result) -> dict[str, list[Link]]:
    links: dict[str, list[Link]] = {}
    for link in result.links:
        if link.href is not None:
            links.setdefault(link.url or link.href, []).append(link)
    return links


def _renderings(first: View, second: View) -> Iterator[Difference]:
    views = first, second
    sources = [view.result.render() for view in views]
    if sources[0] == sources[1]:
        return
    same_words = _reading(first.result) == _reading(second.result)
    kind: Kind = "formatting" if same_words else "rendering"
    message = "the same words are laid out differently" if same_words else "the Markdown differs"
    lines = [source.splitlines(keepends=True) for source in sources]
    starts = [[0, *accumulate(map(len, some))] for some in lines]
    for gap in align(*lines):
        spans = (range(at[span.start], at[span.stop]) for at, span in zip(starts, gap, strict=True))
        narrowed = narrow(sources[0], sources[1], Gap(*spans))
        excerpts = (
            Excerpt.cut(view.parser, source, span.start, span.stop)
            for view, source, span in zip(views, sources, narrowed, strict=True)
        )
        yield Difference(kind, message, tuple(excerpts))


def _reading(result: Result) -> list[list[str]]:
    return [result.text.split(), " ".join(notice.text for notice in result.notices).split()]


def _structures(first: View, second: View) -> Iterator[Difference]:
    """Only the first place, because one repair shifts all that follows."""
    shapes = [_shape(view) for view in (first, second)]
    keys = [[key for key, _ in shape] for shape in shapes]
    if keys[0] == keys[1]:
        return
    gap = narrow(keys[0], keys[1], Gap(range(len(keys[0])), range(len(keys[1]))))
    excerpts = []
    for view, shape, span in zip((first, second), shapes, gap, strict=True):
        node = view.page.node(shape[min(span.start, len(shape) - 1)][1])
        classes = f' class="{" ".join(node.classes)}"' if node.classes else ""
        text = f"<{node.tag}{classes}>{node.text}"
        excerpts.append(Excerpt.cut(view.parser, text, 0, len(text), node.xpath))
    yield Difference("structure", "the trees first differ here", tuple(excerpts))


def _shape(view: View) -> list[tuple[str, int]]:
    """Each node's depth, tag and class, and its row. Lexbor adds an empty `head` to any page."""
    nodes = view.page.nodes
    return [
        (f"{nodes.depths[row]} {tag} {nodes.classes[row]}", row)
        for row, tag in enumerate(nodes.tags)
        if tag != "head" or nodes.stops[row] > row + 1
    ]
