"""The texts that the small-print model learns from: model-written lines, and real pages."""

from __future__ import annotations

import gzip
import hashlib
import json
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from benchmarks import corpus
from benchmarks.small_print import UNREAD_FOLDS
from smallprint import Page, Pipeline, Scope, Snapshot
from smallprint_exclusion._phrases import CERTAIN, NOISE
from smallprint_exclusion.small_print._passages import PagePassages
from smallprint_exclusion.small_print._scoring import WORDING
from smallprint_exclusion.small_print._sentences import sentences

_HERE = Path(__file__).parent
_SECTION = re.compile(r"\[([a-z]+)\]")
_KINDS = {"offer": "limitation", "furniture": None, "prose": None}
_UNSURE = "unsure"
_SHORTEST_SENTENCE, _LONGEST_WHOLE, _LONGEST = 80, 300, 1200  # characters

Lines = Sequence[Mapping[str, str]]


class Example(NamedTuple):
    text: str
    kind: str | None
    """None for what is not small print."""
    fold: int | None = None
    """None for a written line."""
    is_certain: bool = True
    """False for a text that has no kind only because nobody labelled it."""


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
            yield Example(line, _KINDS.get(section, section))


def corpus_examples(folder: Path) -> Iterator[Example]:
    """Each distinct passage of the pages, or its sentences if it is long."""
    labels = {line: section for section, line in _sections(_HERE / "labels.txt")}
    found: dict[str, Example] = {}
    for page, lines, content in _pages(folder):
        everything = PagePassages(page, Scope(page.root, ())).outside
        tags = page.nodes.tags
        texts = (one.text for one in everything if not one.linked and tags[one.block] != "pre")
        for example in _label(texts, corpus.fold(page.url), lines, content, labels):
            if example.kind or example.text not in found:
                found[example.text] = example
    yield from (example for example in found.values() if example.is_certain)
    yield from _by_phrase([example for example in found.values() if not example.is_certain])


def _by_phrase(unlabelled: Sequence[Example]) -> Iterator[Example]:
    """An unmistakable phrase stands in for a label."""
    texts = [example.text for example in unlabelled]
    for example, matches in zip(unlabelled, WORDING.find(texts), strict=True):
        if matches and matches[0].weight == CERTAIN and all(m.kind != NOISE for m in matches):
            yield Example(example.text, matches[0].kind, example.fold)
        else:
            yield example


def _pages(folder: Path) -> Iterator[tuple[Page, Lines | None, str | None]]:
    """Each page, with its labelled small print and its reference text if it has them."""
    parse, labels = Pipeline().parse, corpus.small_print(folder)
    for sample in corpus.pages(folder):
        page = parse(Snapshot.from_bytes(sample.marked, sample.url))
        yield page, labels.get((sample.corpus, sample.id)), sample.content
    for snapshot, lines in snippet_pages(folder):
        yield parse(snapshot), lines, None


def snippet_pages(folder: Path) -> Iterator[tuple[Snapshot, Lines | None]]:
    """The pages of the optional `snippets` folder, with their small print if it is labelled."""
    index = folder / "snippets" / "labels.jsonl"
    for record in map(json.loads, index.read_bytes().splitlines() if index.exists() else ()):
        raw = gzip.decompress((index.parent / "html" / f"{record['file']}.gz").read_bytes())
        yield Snapshot.from_bytes(raw, record.get("url")), record.get("small_print")


def _label(
    texts: Iterable[str],
    fold: int,
    lines: Lines | None,
    content: str | None,
    labels: Mapping[str, str],
) -> Iterator[Example]:
    required = [
        (corpus.squeeze(line["text"]), line["kind"])
        for line in lines or ()
        if line["kind"] != "neutral"
    ]
    neutral = "".join(line["text"] for line in lines or ())
    unread = None if lines is None or content is None else corpus.squeeze(content + neutral)
    for text in texts:
        if len(text) < (10 if text.isascii() else 5):
            continue
        letters = corpus.squeeze(text) if required else ""
        # A few words of a labelled line, such as a site's name, are not that line.
        kinds = (
            k for line, k in required if 2 * len(letters) > len(line) and corpus.kept(text, line)
        )
        if kind := next(kinds, None):
            yield Example(text[:_LONGEST], kind, fold)
            if len(parts := sentences(text)) > 1:
                long = (part for part in parts if len(part) >= _SHORTEST_SENTENCE)
                yield from (Example(part[:_LONGEST], kind, fold) for part in long)
            continue
        parts = [part[:_LONGEST] for part in sentences(text)]
        sections = [labels.get(digest(part)) for part in parts]
        if len(text) <= _LONGEST_WHOLE and (sections[0] or not any(sections)):
            parts, sections = [text], sections[:1]
        if any(sections):
            for part, section in zip(parts, sections, strict=True):
                if section and section != _UNSURE:
                    yield Example(part, _KINDS.get(section, section), fold)
        elif labels.get(digest(text)) is None:
            was_read = fold not in UNREAD_FOLDS or (
                unread is not None and not corpus.kept(text, unread)
            )
            yield from (Example(part, None, fold, was_read) for part in parts)
