"""Recovers text that a page holds only in JSON or in an `iframe`'s `srcdoc`. No script is run."""

from __future__ import annotations

import html
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from itertools import accumulate, islice, pairwise
from typing import TYPE_CHECKING, NamedTuple

from smallprint.accounting import ReviewItem
from smallprint.base import lazy_pattern
from smallprint.page import HEADINGS, SOURCE_CODE, Page, PageEdit, inert_texts
from smallprint.text import letters, split_sentences, utf8_length

if TYPE_CHECKING:
    from smallprint.pipeline._embedded import EmbeddedText

# Sizes are those of `utf8_length`.
_SENTENCE = 80  # a shorter line may be a label or a link
_MOST_SENTENCES = 600  # a page that shows more has content of its own
_ARTICLE = 1500  # a shorter text in a busy page's state may be a teaser
_LEAST_TEXT = 120  # of a body that is worth recovering
_LEAST_SHORT_TEXT = 12  # of an answer whose question the page does not show
_PROBE = 20  # letters, which are unlikely to be in a page by chance
_PROBES = 5  # for each text, of which most must be found
_MOST_SHOWINGS = 3  # of a question, since a table of contents repeats it
_ANSWER_LINES = 4  # after a question, in which its answer is sought
_REWORDED = 0.35  # the share of an answer's spelling that a rewording keeps
_MOST_SEARCHES = 200  # past which one pass over the page is quicker
_FEWEST_TRIES = 100  # frames and JSON-LD texts that are read in a page of any size
_MOST_TRIES = 2000  # in a small page, since each is parsed by itself
_MOST_SEARCHED = 30_000_000  # the page's letters times the tries, which bounds the time
_ARTICLE_KEY = lazy_pattern(r'"(?:body|content|html|articleBody)\\?": ?\\?"')
_JSON_LD_KEYS = frozenset({"articleBody", "acceptedAnswer", "recipeInstructions"})
_TAG = lazy_pattern(r"<[^<>]*>")
_CLOSED_BLOCKS = HEADINGS | {"p", "summary", "dt", "iframe"}
_NO_PLACE = frozenset({"#document", "html", "head"})

Parse = Callable[[str, str | None], Page]


class Recovered(NamedTuple):
    source: int
    """The row of the script or frame."""
    origin: str
    fragment: Page
    repeated: list[int]
    """The fragment's rows whose text the markup has."""
    after: int | None
    """The row of the element that it follows, or `None` for the end of the content."""


def find_recoverable(page: Page, parse: Parse) -> tuple[list[Recovered], list[ReviewItem]]:
    """The texts, and a review item if the page has more than could be read."""
    finder = _Finder(page, parse)
    found = [*finder.in_frames(), *finder.in_json_ld()]
    found = found or list(finder.in_state())
    if not finder.unread:
        return found, []
    message = (
        f"The page has too many frames and JSON-LD texts. From this one on, {len(finder.unread):,}"
        " were not read, and any text that only they hold is missing."
    )
    return found, [ReviewItem("recovery-limit", message, page.locator(finder.unread[0]))]


def insert_recovered(edit: PageEdit, found: list[Recovered]) -> list[ReviewItem]:
    """Add the text to the page, and give one review item for each element that held some."""
    page, items = edit.source, dict[int, ReviewItem]()
    for source, origin, fragment, repeated, after in found:
        if after is None:
            holder = edit.import_body(fragment, repeated, "article", source)
            edit.element(_content_row(page)).append(holder)
        elif page.nodes.tags[after] in _CLOSED_BLOCKS:
            edit.element(after).addnext(edit.import_body(fragment, repeated, "div", source))
        else:
            edit.element(after).append(edit.import_body(fragment, repeated, "div", source))
        message = (
            f"Text that the markup lacks was recovered from {origin}, and visitors may not have"
            f" seen it. It begins: {_new_lines(fragment, repeated)[0][:_SENTENCE]}"
        )
        items.setdefault(source, ReviewItem("recovered-text", message, page.locator(source)))
    return list(items.values())


def _content_row(page: Page) -> int:
    inert = [range(span.node, page.nodes.stops[span.node]) for span in page.inert]
    for tag in ("main", "article", "body"):
        rows = page.rows(tag)
        if len(rows) == 1 and not any(rows[0] in span for span in inert):
            return rows[0]
    return page.rows("html")[0]


def _new_lines(fragment: Page, repeated: list[int]) -> list[str]:
    left_out = set(repeated)
    return [line.text for line in fragment.lines if line.text and line.block not in left_out]


def _sentences(line: str) -> list[str]:
    """Each with the space after it, so that they join up again."""
    starts = [start for start, _ in split_sentences(line)]
    return [line[start:end] for start, end in pairwise((0, *starts[1:], len(line)))]


def _probes(text: str) -> list[str]:
    """Short pieces from all over a text."""
    last = max(len(text) - _PROBE, 0)
    return [text[(at := last * step // (_PROBES - 1)) : at + _PROBE] for step in range(_PROBES)]


def _rewords(shown: str, text: str) -> bool:
    """Whether much of a text's spelling is in what is shown, in whatever order."""
    ours, theirs = letters(text[:_ARTICLE]), letters(shown[: 2 * _ARTICLE])
    size = 4 if ours.isascii() else 3
    pieces = [ours[at : at + size] for at in range(len(ours) - size + 1)]
    return sum(piece in theirs for piece in pieces) > _REWORDED * len(pieces)


class _Finder:
    """Most pages have nothing to recover, so a cheap test guards each dearer one."""

    def __init__(self, page: Page, parse: Parse) -> None:
        self._page, self._parse = page, parse
        self._taken: set[str] = set()
        self._tries = 0
        self.unread: list[int] = []
        """The row of each frame or text that the limit left unread."""

    def in_frames(self) -> Iterator[Recovered]:
        page = self._page
        for row in page.rows("iframe"):
            markup = page.attribute(row, "srcdoc") or ""
            if not markup or page.hidden_atoms[page.nodes.starts[row]] or not self._may_try(row):
                continue
            if found := self._recover(row, "a frame's srcdoc", markup, least=1):
                yield found._replace(after=row)

    def in_json_ld(self) -> Iterator[Recovered]:
        for entity in self._page.json_ld:
            if self._is_shell or not _JSON_LD_KEYS.isdisjoint(entity.facts):
                from smallprint.pipeline._embedded import json_ld_texts

                for text in json_ld_texts(entity, descriptions=self._is_shell):
                    read = self._answer if text.is_answer else self._body
                    if self._may_try(entity.row) and (found := read(entity.row, text)):
                        yield found

    def in_state(self) -> Iterator[Recovered]:
        """A framework's state holds much that is never shown, so it is read only in a bare page."""
        page = self._page
        if not page.rows("script") or self._has_sentences:
            return
        from smallprint.pipeline._embedded import state_text

        title = " ".join(node.text or node.raw_text for node in page.find("title", "h1")[:3])
        rows = (row for row in page.rows("script") if row not in page.json_ld_sources)
        sources = {row: page.node(row).raw_text for row in rows}
        if not self._is_shell:
            sources = {row: text for row, text in sources.items() if _ARTICLE_KEY.search(text)}
        if not (body := state_text(sources.values(), title)):
            return
        row, text = list(sources)[body[0]], body[1]
        if not self._is_shell:
            text = text._replace(parts=[p for p in text.parts if utf8_length(p) >= _ARTICLE])
        least = max(_LEAST_TEXT, self._sentences_size)
        if text.parts and (found := self._text_of(row, "a script's JSON", text, least)):
            yield found

    def _may_try(self, row: int) -> bool:
        """Each try searches the whole page, so a larger page is allowed fewer."""
        self._tries += 1
        is_affordable = self._tries <= _FEWEST_TRIES or (
            self._tries <= _MOST_TRIES and self._tries * len(self._all_letters) <= _MOST_SEARCHED
        )
        if not is_affordable:
            self.unread.append(row)
        return is_affordable

    def _answer(self, row: int, text: EmbeddedText) -> Recovered | None:
        """An answer goes under its question, if the page shows that with no answer of its own."""
        lines, question = self._page.lines, text.heading[: 3 * _PROBE]
        asked = (at for at, line in enumerate(lines) if question in line.text)
        # A table of contents shows the question too.
        shown = min(self._text.count(question), _MOST_SHOWINGS) if question else 0
        places = list(islice(asked, shown))
        if not places:
            if not self._is_shell:
                return None
            return self._text_of(row, "JSON-LD", text, _LEAST_SHORT_TEXT)
        following = " ".join(
            line.text for at in reversed(places) for line in lines[at + 1 : at + 1 + _ANSWER_LINES]
        )
        answer = _TAG.sub(" ", text.parts[0])
        if (
            answer[: 2 * _PROBE] in following
            or _rewords(following, answer)
            or not self._lacks(text)
        ):
            return None
        found = self._text_of(row, "JSON-LD", text._replace(heading=""), least=1)
        return found and found._replace(after=lines[places[-1]].block)

    def _body(self, row: int, text: EmbeddedText) -> Recovered | None:
        """Beside sentences of the page's own, a body counts if it continues or outweighs them."""
        if not self._lacks(text) or not (found := self._text_of(row, "JSON-LD", text, _LEAST_TEXT)):
            return None
        size = sum(map(utf8_length, _new_lines(found.fragment, found.repeated)))
        is_wanted = self._is_shell or found.after is not None or size > self._sentences_size
        return found if is_wanted else None

    def _text_of(self, row: int, origin: str, text: EmbeddedText, least: int) -> Recovered | None:
        """What the markup lacks of a text, placed after the last of it that the markup shows."""
        from smallprint.pipeline._embedded import is_markup

        paragraphs = {
            part: [_sentences(line) for line in part.splitlines()]
            for part in text.parts
            if not is_markup(part)
        }
        sentences = [s for part in paragraphs.values() for line in part for s in line]
        known = self._among_markup(sentences)
        pieces = []
        # A body that goes on from the page's own sentences would get its headline in the middle.
        has_heading = text.heading and (text.is_answer or not known)
        if has_heading and self._block_showing(text.heading) is None:
            tag = "h2" if text.is_answer or self._page.rows("h1") else "h1"
            pieces.append(f"<{tag}>{html.escape(text.heading)}</{tag}>")
        for part in text.parts:
            if part not in paragraphs:
                pieces.append(f"<div>{part}</div>")
            for line in paragraphs.get(part, ()):
                pieces.append(f"<p>{html.escape(''.join(s for s in line if s not in known))}</p>")
        if not (found := self._recover(row, origin, "".join(pieces), least)):
            return None
        shown = [sentence for sentence in sentences if sentence in known]
        shown += (found.fragment.node(block).text for block in found.repeated)
        return found._replace(after=self._block_showing(shown[-1]) if shown else None)

    def _recover(self, row: int, origin: str, markup: str, least: int) -> Recovered | None:
        # JSON can spell a NUL or half a surrogate pair, which no decoded page has.
        fragment = self._parse(markup.encode(errors="replace").decode().replace("\0", ""), None)
        # A line with no letter or digit, such as the play sign over a video's poster, is no text.
        nodes, lines = fragment.nodes, [line for line in fragment.lines if letters(line.text)]
        known = self._among_markup(line.text for line in lines) | self._taken
        if sum(utf8_length(line.text) for line in lines if line.text not in known) < least:
            return None
        self._taken.update(line.text for line in lines if utf8_length(line.text) >= _SENTENCE)
        repeated = [
            line.block
            for line in lines
            if line.text in known
            and (nodes.starts[line.block], nodes.ends[line.block]) == (line.start, line.end)
        ]
        return Recovered(row, origin, fragment, repeated, None)

    def _lacks(self, embedded: EmbeddedText) -> bool:
        """Whether much of a text is missing, and not merely spaced or punctuated otherwise."""
        text = " ".join(embedded.parts)
        text = html.unescape(_TAG.sub(" ", text)) if "<" in text else text
        if sum(" ".join(probe.split()) not in self._text for probe in _probes(text)) <= 2:
            return False
        return sum(probe not in self._all_letters for probe in _probes(letters(text))) > 2

    def _among_markup(self, texts: Iterable[str]) -> set[str]:
        """Those that the markup has, in linear time. A short text could be there by chance."""
        probes = {text: _probes(form) for text in texts if len(form := letters(text)) >= _PROBE}
        wanted = {probe for some in probes.values() for probe in some}
        page = self._all_letters if wanted else ""
        if len(wanted) <= _MOST_SEARCHES:
            found = {probe for probe in wanted if probe in page}
        else:
            found = wanted.intersection(page[at : at + _PROBE] for at in range(len(page)))
        return {text for text, some in probes.items() if sum(p in found for p in some) > 2}

    def _block_showing(self, text: str) -> int | None:
        wanted, page = letters(text)[-2 * _PROBE :], self._page
        for line, form in zip(page.lines, self._line_letters, strict=True) if wanted else ():
            if wanted in form and page.nodes.tags[line.block] not in _NO_PLACE:
                return line.block
        return None

    def _sentence_sizes(self) -> Iterator[int]:
        """Of the lines that are as long as a sentence."""
        texts = (line.text for line in self._page.lines if 3 * len(line.text) >= _SENTENCE)
        return (size for size in map(utf8_length, texts) if size >= _SENTENCE)

    @cached_property
    def _sentences_size(self) -> int:
        return sum(self._sentence_sizes())

    @cached_property
    def _has_sentences(self) -> bool:
        return any(size > _MOST_SENTENCES for size in accumulate(self._sentence_sizes()))

    @cached_property
    def _is_shell(self) -> bool:
        """Whether the page shows little but links."""
        if self._has_sentences:
            return False
        page = self._page
        spans = ((page.nodes.starts[row], page.nodes.ends[row]) for row in page.rows("a"))
        linked = sum(utf8_length(page.text(start, min(end, start + 20))) for start, end in spans)
        return utf8_length(self._text) - linked <= _MOST_SENTENCES

    @cached_property
    def _text(self) -> str:
        return " ".join([line.text for line in self._page.lines])

    @cached_property
    def _line_letters(self) -> list[str]:
        return [letters(line.text) for line in self._page.lines]

    @cached_property
    def _all_letters(self) -> str:
        """Text in a `template` or `noscript` is in the markup too, and so in the ledger already."""
        page = self._page
        inert = inert_texts(page.nodes, page.atoms, page.inert)
        others = (text for span, text in inert if span.reason not in (*SOURCE_CODE, "title"))
        return letters(" ".join([self._text, *others]))
