"""The texts that the small-print model learns from: model-written lines, and real pages."""

from __future__ import annotations

import gzip
import hashlib
import json
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple
from zlib import crc32

from benchmarks import corpus
from benchmarks.small_print import UNREAD_FOLDS
from smallprint import Page, Pipeline, Scope, Snapshot
from smallprint_exclusion._phrases import CERTAIN, NOISE, SURE
from smallprint_exclusion.small_print._evidence import (
    LONGEST_READ,
    Signs,
    Surroundings,
    is_unfinished,
    phrases_in,
)
from smallprint_exclusion.small_print._model import sentences_of
from smallprint_exclusion.small_print._passages import PagePassages
from smallprint_scope.learned import LearnedScope

_HERE = Path(__file__).parent
_SECTION = re.compile(r"\[([a-z]+)\]")
_KINDS = {"offer": "limitation", "furniture": None, "prose": None, "foreign": None}
_UNSURE = "unsure"
# Its wording is that of small print, so only its place can teach that it is not the page's own.
_FOREIGN = "foreign"
_OTHER_SETS = ("news", "recipes", "shops")
# In characters: a sentence that teaches alone, and a paragraph that is labelled as a whole.
_SHORTEST_SENTENCE = 80
_LONGEST_WHOLE = 300
# In bytes, a sentence of a written line that teaches alone as well.
_SHORTEST_WRITTEN = 40
# A short sentence with one of these only claims a copyright, even where small print follows it.
_COPYRIGHT = re.compile(r"(?i)©|copyright \d|all rights reserved")
_LONGEST_COPYRIGHT = 90

Lines = Sequence[Mapping[str, str]]


class Place(NamedTuple):
    """Where a passage stands outside the content."""

    site: str
    signs: Signs


class Example(NamedTuple):
    text: str
    kind: str | None
    """None for what is not small print."""
    fold: int | None = None
    """None for a written line."""
    is_certain: bool = True
    """False for a text that has no kind only because nobody labelled it."""
    is_labelled: bool = False
    """Whether `labels.txt` names it."""
    place: Place | None = None
    """If given, it teaches the weights of the signs, and not the wording."""


class _LabelledPage(NamedTuple):
    page: Page
    small_print: Lines | None
    """None if the corpus has no labels for it."""
    content: str = ""
    is_unread: bool = False


def digest(text: str) -> str:
    """What `labels.txt` names a text by, since the pages' words are not ours to publish."""
    return hashlib.sha256(corpus.squeeze(text[:200])[:40].encode()).hexdigest()[:12]


def _sections(path: Path) -> Iterator[tuple[str, str]]:
    section = ""
    for line in path.read_text("utf-8").splitlines():
        if heading := _SECTION.fullmatch(line):
            section = heading[1]
        elif section and line:
            yield section, " ".join(line.split())


def written_examples() -> Iterator[Example]:
    for path in sorted(_HERE.glob("lines/*.txt")):
        for section, line in _sections(path):
            parts = sentences_of(line)
            long = [part for part in parts if parts[1:] and len(part.encode()) > _SHORTEST_WRITTEN]
            yield from (Example(text, _KINDS.get(section, section)) for text in (line, *long))


def corpus_examples(folder: Path) -> Iterator[Example]:
    """Each distinct passage of the pages, or its sentences if it is long, and each in its place."""
    labels = {one: name for name, line in _sections(_HERE / "labels.txt") for one in line.split()}
    found: dict[str, Example] = {}
    placed: dict[tuple[str, str], Example] = {}
    for page in _pages(folder):
        for example in _PageLabels(page, labels).examples():
            if example.place:
                placed.setdefault((example.place.site, example.text), example)
            elif example.kind or example.text not in found:
                found[example.text] = example
    yield from map(_without_copyright, _by_phrase(found.values()))
    yield from placed.values()


def _without_copyright(example: Example) -> Example:
    if not example.kind or not _COPYRIGHT.search(example.text):
        return example
    kept = [
        part
        for part in sentences_of(example.text)
        if len(part) >= _LONGEST_COPYRIGHT or not _COPYRIGHT.search(part) or phrases_in(part)
    ]
    return example._replace(text=" ".join(kept) or example.text)


def _by_phrase(examples: Iterable[Example]) -> Iterator[Example]:
    """An unmistakable phrase stands in for a label, and a text with a sure one is in doubt."""
    for example in examples:
        matches = [] if example.kind or example.is_labelled else phrases_in(example.text)
        if not matches or matches[0].weight < SURE or any(m.kind == NOISE for m in matches):
            yield example
        elif matches[0].weight == CERTAIN and not example.is_certain:
            yield Example(example.text, matches[0].kind, example.fold)


def _is_in_unread_third(name: str) -> bool:
    return crc32(name.encode()) % 3 == 0


def _pages(folder: Path) -> Iterator[_LabelledPage]:
    parse, labels = Pipeline().parse, corpus.small_print(folder)
    tested = {
        json.loads(line)["page"]
        for file in (folder / "facts.jsonl", folder / "summaries.jsonl")
        for line in (file.read_bytes().splitlines() if file.exists() else ())
    }
    unread = set(filter(_is_in_unread_third, tested))
    for sample in (*corpus.pages(folder), *corpus.clips(folder)):
        page = parse(Snapshot.from_bytes(sample.marked, sample.url))
        lines, name = labels.get((sample.corpus, sample.id)), f"{sample.corpus}/{sample.id}"
        yield _LabelledPage(page, lines, sample.content, name in unread)
    for name in (corpus.SNIPPETS, *_OTHER_SETS):
        for snapshot, lines in listed_pages(folder, name):
            yield _LabelledPage(parse(snapshot), lines)


def listed_pages(folder: Path, name: str) -> Iterator[tuple[Snapshot, Lines | None]]:
    """The pages of an optional set, with their small print if it is labelled.

    A fixed third of the news, recipes and shops is kept for measuring. Recipes are named by host.
    """
    index = folder / name / "labels.jsonl"
    for record in map(json.loads, index.read_bytes().splitlines() if index.exists() else ()):
        if name == corpus.SNIPPETS or not _is_in_unread_third(record["file"]):
            raw = gzip.decompress((index.parent / "html" / f"{record['file']}.gz").read_bytes())
            host = f"https://{record['file'].removesuffix('.html')}/" if name == "recipes" else None
            yield Snapshot.from_bytes(raw, record.get("url", host)), record.get("small_print")


class _PageLabels:
    """Labels a page's passages by `labels.txt` first, and then by the corpus's own lines."""

    def __init__(self, source: _LabelledPage, labels: Mapping[str, str]) -> None:
        page, lines = source.page, source.small_print
        self._page, self._labels, self._fold = page, labels, corpus.fold(page.url)
        self._required = [
            (corpus.squeeze(line["text"]), line["kind"])
            for line in lines or ()
            if line["kind"] != "neutral"
        ]
        neutral = "".join(line["text"] for line in lines or ())
        self._unjudged = None if lines is None else corpus.squeeze(source.content + neutral)
        self._is_unread = source.is_unread or self._fold in UNREAD_FOLDS

    def examples(self) -> Iterator[Example]:
        scope = LearnedScope().select(self._page)
        if not isinstance(scope, Scope):
            return
        passages = PagePassages(self._page, scope)
        around, site = Surroundings(self._page, passages), corpus.site(self._page.url)
        for passage in passages.content:
            yield from self._wording(passage.text, is_whole=len(passage.text) <= _LONGEST_WHOLE)
        for passage in passages.outside:
            text = passage.text
            if not passage.linked:
                yield from self._wording(text, is_whole=True)
            section = self._labels.get(digest(text)) or self._corpus_kind(text)
            if section != _UNSURE and (section or self._was_read(text)) and not is_unfinished(text):
                place = Place(site, around.outside(passage))
                yield Example(
                    text, section and _KINDS.get(section, section), self._fold, place=place
                )

    def _wording(self, text: str, *, is_whole: bool) -> Iterator[Example]:
        if len(text) < (10 if text.isascii() else 5):
            return
        parts = [part[:LONGEST_READ] for part in sentences_of(text)]
        labelled = [(part, self._labels.get(digest(part))) for part in parts]
        if is_whole and (section := self._labels.get(digest(text))):
            long = (pair for pair in labelled if len(pair[0]) >= _SHORTEST_SENTENCE and parts[1:])
            labelled = [(text[:LONGEST_READ], section), *((s, own or section) for s, own in long)]
        elif kind := self._corpus_kind(text):
            yield Example(text[:LONGEST_READ], kind, self._fold)
            long = [part for part in parts if len(part) >= _SHORTEST_SENTENCE]
            yield from (Example(part, kind, self._fold) for part in long if len(parts) > 1)
            return
        for part, section in labelled:
            if section and section not in (_UNSURE, _FOREIGN):
                yield Example(part, _KINDS.get(section, section), self._fold, is_labelled=True)
        if not any(section for _, section in labelled) and digest(text) not in self._labels:
            was_read = self._was_read(text)
            for part in [text] if len(text) <= _LONGEST_WHOLE else parts:
                yield Example(part, None, self._fold, was_read)

    def _corpus_kind(self, text: str) -> str | None:
        letters = corpus.squeeze(text) if self._required else ""
        # A few words of a labelled line, such as a site's name, are not that line.
        for line, kind in self._required:
            if 2 * len(letters) > len(line) and corpus.kept(text, line):
                return kind
        return None

    def _was_read(self, text: str) -> bool:
        """Whether someone would have labelled the text if it were small print."""
        if not self._is_unread:
            return True
        return self._unjudged is not None and not corpus.kept(text, self._unjudged)
