"""Compares what two parsers make of a page. It compares text, since their locators differ."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate, groupby
from typing import Literal, NamedTuple

from rapidfuzz.distance import Levenshtein, Postfix, Prefix

from smallprint.accounting import Link
from smallprint.base import LimitError
from smallprint.pipeline import Pipeline
from smallprint.result import Result
from smallprint.sources import Snapshot

Kind = Literal[
    "refusal", "lost", "moved", "scope", "fate", "link", "rendering", "formatting", "structure"
]
# Where two sequences differ: a part of each, of which one can be empty.
Gap = tuple[slice, ...]

_CONTEXT = 40  # characters on each side of an excerpt
_LONGEST = 200  # characters of an excerpt


class Excerpt(NamedTuple):
    """What one parser has at the place."""

    parser: str
    text: str
    """Empty where this parser has nothing. Long text loses its middle."""
    before: str
    after: str
    xpath: str | None
    """In this parser's tree."""


class Difference(NamedTuple):
    kind: Kind
    message: str
    excerpts: tuple[Excerpt, ...] = ()

    @property
    def harmless(self) -> bool:
        """Whether a reader gets the same words, in the same order, with the same links."""
        return self.kind in ("formatting", "structure")


class Comparison(NamedTuple):
    results: tuple[Result, ...]
    """Of each parser that did not refuse the page."""
    differences: tuple[Difference, ...]
    """Causes come before their effects: text, scope, fates, links, rendering, then structure."""


def compare(snapshot: Snapshot, first: Pipeline, second: Pipeline) -> Comparison:
    """The pipelines should differ only in their parser. Raises `LimitError` if both refuse."""
    views: list[_View] = []
    refusals: list[Difference] = []
    for pipeline in (first, second):
        try:
            views.append(_View(pipeline, snapshot))
        except LimitError as error:
            if refusals:
                raise
            refusals.append(Difference("refusal", f"{pipeline.config.parser} refused: {error}"))
    return Comparison(tuple(view.result for view in views), tuple(refusals or _differences(views)))


class _View:
    """One parser's visible text, whatever its fate. Positions count its `letters`."""

    def __init__(self, pipeline: Pipeline, snapshot: Snapshot) -> None:
        self.page, self.result = pipeline.parse(snapshot), pipeline.run(snapshot)
        self.parser, prose = self.result.parser, self.page.atoms.prose
        self._pieces = [
            (word, piece)
            for piece in self.result.evidence.pieces
            if not piece.inert
            for word in "".join(prose[piece.start : piece.end]).split()
        ]
        self.words = [word for word, _ in self._pieces]
        self.letters, self._spaced = "".join(self.words), " ".join(self.words)
        self.fates = "".join(piece.fate[0] * len(word) for word, piece in self._pieces)
        self._starts = [0, *accumulate(map(len, self.words[:-1]))]

    def fate_at(self, position: int) -> str:
        piece = self._pieces[self._word_at(position)][1]
        return f"{piece.fate} ({piece.reason}) with {self.parser}"

    def words_at(self, letters: slice) -> list[str]:
        return self._spaced[self._with_spaces(letters)].split()

    def passage(self, letters: slice) -> Excerpt:
        is_empty = letters.start == letters.stop
        xpath = None if is_empty else self._pieces[self._word_at(letters.start)][1].xpath
        return self.excerpt(self._spaced, xpath, self._with_spaces(letters))

    def excerpt(self, source: str, xpath: str | None, part: slice = slice(None)) -> Excerpt:
        (start, end, _), text = part.indices(len(source)), source[part]
        if len(text) > _LONGEST:
            text = f"{text[: _LONGEST // 2]}…{text[-_LONGEST // 2 :]}"
        before, after = source[max(start - _CONTEXT, 0) : start], source[end : end + _CONTEXT]
        return Excerpt(self.parser, text, before, after, xpath)

    def _word_at(self, position: int) -> int:
        return bisect_right(self._starts, position) - 1

    def _with_spaces(self, letters: slice) -> slice:
        start = letters.start + self._word_at(letters.start)
        return slice(start, max(start, letters.stop + self._word_at(letters.stop - 1)))


def gaps_between(first: Sequence[str], second: Sequence[str]) -> Iterator[Gap]:
    """Where the characters of two sequences of words or lines differ, in order."""
    texts = "".join(first), "".join(second)
    ours, theirs = ([0, *accumulate(map(len, items))] for items in (first, second))
    # Few items differ, and the hint makes the time depend on their number.
    steps = Levenshtein.opcodes(first, second, score_hint=1)
    for is_equal, group in groupby(steps, lambda step: step.tag == "equal"):
        if not is_equal:
            run = list(group)
            one = slice(ours[run[0].src_start], ours[run[-1].src_end])
            other = slice(theirs[run[0].dest_start], theirs[run[-1].dest_end])
            if (pair := (texts[0][one], texts[1][other]))[0] != pair[1]:
                head = Prefix.similarity(*pair)
                tail = Postfix.similarity(pair[0][head:], pair[1][head:])
                yield tuple(slice(part.start + head, part.stop - tail) for part in (one, other))


def _differences(views: list[_View]) -> Iterator[Difference]:
    first, second = views
    for view, other in (views, views[::-1]):
        if view.result.held and not other.result.held:
            reason = view.result.review[0].message
            yield Difference("refusal", f"only {view.parser} held the page: {reason}")
    # Whitespace is the tree's business, so only letters count.
    gaps = [] if first.letters == second.letters else list(gaps_between(first.words, second.words))
    yield from _lost_and_moved(views, gaps)
    fates = list(_changed_fates(views, gaps))
    yield from _scopes(views, "scope" if fates else "structure")
    yield from fates
    yield from _links(views)
    yield from _renderings(views)
    yield from _structures(views)


def _passages(views: list[_View], gap: Iterable[slice]) -> tuple[Excerpt, ...]:
    return tuple(map(_View.passage, views, gap))


def _lost_and_moved(views: list[_View], gaps: list[Gap]) -> Iterator[Difference]:
    """Text has moved if the other parser has it, unaccounted for, at another place."""
    spare = [[word for gap in gaps for word in views[at].words_at(gap[at])] for at in (0, 1)]
    only_moved = Counter("".join(spare[0])) == Counter("".join(spare[1]))
    offered = Counter(spare[1]), Counter(spare[0])
    for gap in gaps:
        lacking = []
        for side, view in enumerate(views):
            wanted = Counter(view.words_at(gap[side]))
            if only_moved or all(offered[side][word] >= count for word, count in wanted.items()):
                offered[side].subtract(wanted)
            else:
                lacking.append(f"{views[1 - side].parser} lacks this text")
        messages = "the other parser has this text elsewhere", *lacking
        message = "each parser has text that the other lacks" if lacking[1:] else messages[-1]
        yield Difference("lost" if lacking else "moved", message, _passages(views, gap))


def _changed_fates(views: list[_View], gaps: list[Gap]) -> Iterator[Difference]:
    """Text that both parsers have in the same place, and treat differently."""
    (first, second), one, other = views, 0, 0
    for ours, theirs in (*gaps, (slice(None), slice(None))):
        fates = first.fates[one : ours.start], second.fates[other : theirs.start]
        for pair, letters in groupby(zip(*fates, strict=True)) if fates[0] != fates[1] else ():
            size = sum(1 for _ in letters)
            if pair[0] != pair[1]:
                excerpts = _passages(views, (slice(at, at + size) for at in (one, other)))
                message = f"{first.fate_at(one)}, but {second.fate_at(other)}"
                yield Difference("fate", message, excerpts)
            one, other = one + size, other + size
        one, other = ours.stop, theirs.stop


def _scopes(views: list[_View], kind: Kind) -> Iterator[Difference]:
    """Compares the words inside the scope's root, kept or not."""
    paths = [view.result.scope for view in views]
    texts = [
        (view.page.root if path == "/" else view.page.xpath(path)[0]).text if path else ""
        for view, path in zip(views, paths, strict=True)
    ]
    if Counter("".join(texts[0].split())) != Counter("".join(texts[1].split())):
        message = (
            f"the scope's root holds {len(texts[0]):,} characters with {views[0].parser},"
            f" and {len(texts[1]):,} with {views[1].parser}"
        )
        yield Difference(kind, message, tuple(map(_View.excerpt, views, texts, paths)))


def _links(views: list[_View]) -> Iterator[Difference]:
    """By address, since the standard repeats a link that spans blocks and libxml2 does not."""
    by_address: dict[str, tuple[list[Link], list[Link]]] = {}
    for side, view in enumerate(views):
        for link in view.result.links:
            if link.href is not None:
                by_address.setdefault(link.url or link.href, ([], []))[side].append(link)
    for address, sides in by_address.items():
        labels = [" ".join(" ".join(link.text for link in links).split()) for links in sides]
        if not all(sides):
            message = f"only {views[0 if sides[0] else 1].parser} has a link to {address}"
        elif labels[0].replace(" ", "") != labels[1].replace(" ", ""):
            message = f"the link to {address} covers different text"
        else:
            continue
        paths = (links[0].xpath if links else None for links in sides)
        yield Difference("link", message, tuple(map(_View.excerpt, views, labels, paths)))


def _renderings(views: list[_View]) -> Iterator[Difference]:
    results = [view.result for view in views]
    words = [(r.text.split(), " ".join(n.text for n in r.notices).split()) for r in results]
    kind: Kind = "formatting" if (same := words[0] == words[1]) else "rendering"
    message = "the same words are laid out differently" if same else "the Markdown differs"
    sources = [result.render() for result in results]
    for gap in gaps_between(*(source.splitlines(keepends=True) for source in sources)):
        yield Difference(kind, message, tuple(map(_View.excerpt, views, sources, (None,) * 2, gap)))


def _structures(views: list[_View]) -> Iterator[Difference]:
    """Only the first place, because one repair shifts all that follows."""
    rows, shapes, excerpts = [], [], []
    for nodes in (view.page.nodes for view in views):
        # Lexbor adds an empty `head` to any page.
        own = [r for r, tag in enumerate(nodes.tags) if tag != "head" or nodes.stops[r] > r + 1]
        rows.append(own)
        shapes.append([f"{nodes.depths[r]} {nodes.tags[r]} {nodes.classes[r]}" for r in own])
    if shapes[0] != shapes[1]:
        same = Prefix.similarity(shapes[0], shapes[1])
        for view, own in zip(views, rows, strict=True):
            node = view.page.node(own[min(same, len(own) - 1)])
            classes = f' class="{" ".join(node.classes)}"' if node.classes else ""
            excerpts.append(view.excerpt(f"<{node.tag}{classes}>{node.text}", node.xpath))
        yield Difference("structure", "the trees first differ here", tuple(excerpts))
