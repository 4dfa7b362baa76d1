"""Reads a corpus folder, scores text against its labels and splits it into folds by host.

The folder holds either or both benchmarks as they are published. The rest is optional.

    wcxb/dev/ground-truth/ID.json    wcxb/dev/html/ID.html.gz
    magic-html/KIND/base.json        magic-html/KIND/htmls/ID.html
    snippets/labels.jsonl            snippets/html/FILE.gz
    clips/SET/NAME.expected          clips/SET/NAME.html.gz
    shops/labels.jsonl               shops/html/FILE.gz     (and so for recipes and news)
    small-print.jsonl
"""

from __future__ import annotations

import gzip
import hashlib
import html
import json
import re
import unicodedata
from codecs import BOM_UTF8
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import urlsplit

import attrs

from smallprint import Snapshot

WCXB, MAGIC_HTML, SNIPPETS, CLIPS = "wcxb", "magic-html", "snippets", "clips"
SHOPS, RECIPES, NEWS = "shops", "recipes", "news"
WRITTEN = "written"
"""Pages of our own, which are in no folder."""
FOLDS = 5

_KANA_HAN_HANGUL = "\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"
_RUNS = re.compile(r"\w+")
_RUNS_AND_CHARACTERS = re.compile(rf"[^\W{_KANA_HAN_HANGUL}]+|[{_KANA_HAN_HANGUL}]")
_NOT_WORDS = re.compile(r"<[a-zA-Z/!][^>]*>|!\[[^]]*\]\([^)]*\)|\]\([^)]*\)")
_WINDOW, _STRIDE, _ENOUGH = 16, 8, 0.8


@attrs.frozen
class Sample:
    """A saved page and its labels."""

    corpus: str
    id: str
    url: str | None
    kind: str
    raw: bytes = attrs.field(repr=False)
    """UTF-8, whatever the page declares."""
    content: str = attrs.field(repr=False)
    title: str | None = None
    author: str | None = None
    date: str | None = None
    wanted: tuple[str, ...] = ()
    """For a page with no reference text, some passages that belong to its content."""
    unwanted: tuple[str, ...] = ()

    @property
    def name(self) -> str:
        return f"{self.corpus}/{self.id}"

    @property
    def marked(self) -> bytes:
        """The page behind a byte-order mark, which overrules its stale charset declaration."""
        return BOM_UTF8 + self.raw.removeprefix(BOM_UTF8)

    @property
    def html(self) -> str:
        return self.raw.decode("utf-8-sig", "replace")


class Score(NamedTuple):
    precision: float
    recall: float
    f1: float


def pages(folder: Path) -> Iterator[Sample]:
    """Every page in the folder, in a fixed order."""
    if not (folder / WCXB).is_dir() and not (folder / MAGIC_HTML).is_dir():
        raise SystemExit(f"{folder} is not a corpus: it has no {WCXB} or {MAGIC_HTML} folder")
    split = folder / WCXB / "dev"
    for labels in sorted(split.glob("ground-truth/*.json")):
        yield _read_wcxb(labels, split / "html" / f"{labels.stem}.html.gz")
    for index in sorted(folder.glob(f"{MAGIC_HTML}/*/base.json")):
        for name, entry in json.loads(index.read_bytes()).items():
            raw = (index.parent / "htmls" / f"{name}.html").read_bytes()
            yield Sample(MAGIC_HTML, name, entry["url"], index.parent.name, raw, entry["content"])


def _read_wcxb(labels: Path, page: Path) -> Sample:
    record = json.loads(labels.read_bytes())
    kind = (record.get("_internal") or {}).get("page_type") or "article"
    if isinstance(kind, dict):
        kind = kind.get("primary", "article")
    truth = record["ground_truth"]
    return Sample(
        WCXB,
        labels.stem,
        record.get("url"),
        {"category": "collection"}.get(kind, kind),
        gzip.decompress(page.read_bytes()),
        truth.get("main_content") or "",
        truth.get("title"),
        truth.get("author"),
        truth.get("publish_date"),
    )


def snippet_pages(folder: Path) -> Iterator[Sample]:
    """The pages that are labelled with a few wanted and unwanted passages. Their kind is empty."""
    for labels, raw in _labelled(folder / SNIPPETS):
        wanted, unwanted = (
            tuple(" ".join(text.split()) for text in labels[key]) for key in ("with", "without")
        )
        url = labels.get("url")
        yield Sample(SNIPPETS, labels["file"], url, "", raw, "", wanted=wanted, unwanted=unwanted)


def shops(folder: Path) -> Iterator[Sample]:
    """Product pages, which have no reference text."""
    for labels, raw in _labelled(folder / SHOPS):
        yield Sample(SHOPS, labels["file"], labels["url"], "product", raw, "")


def recipes(folder: Path) -> Iterator[Sample]:
    """Their reference text is only the ingredients and the steps."""
    for labels, raw in _labelled(folder / RECIPES):
        content = "\n".join(labels["ingredients"] + labels["steps"])
        yield Sample(
            RECIPES, labels["file"], recipe_address(labels["file"]), "article", raw, content
        )


def recipe_address(file: str) -> str:
    """The set has no addresses, but names each file for its host."""
    return f"https://{file.removesuffix('.html')}/"


def news(folder: Path) -> Iterator[Sample]:
    """Their reference text lacks captions, tables and embedded quotations."""
    for labels, raw in _labelled(folder / NEWS):
        content = "\n".join(labels["paragraphs"])
        yield Sample(NEWS, labels["file"], labels["url"], "article", raw, content, labels["title"])


def _labelled(folder: Path) -> Iterator[tuple[dict[str, Any], bytes]]:
    index = folder / "labels.jsonl"
    for labels in map(json.loads, index.read_bytes().splitlines()) if index.exists() else ():
        yield labels, _as_utf8(folder / "html" / f"{labels['file']}.gz")


def everything(folder: Path) -> Iterator[Sample]:
    """The pages of all the sets."""
    for read in (pages, snippet_pages, clips, shops, recipes, news):
        yield from read(folder)


def clips(folder: Path) -> Iterator[Sample]:
    """Other extractors' test pages, with the text of the HTML or Markdown that they expect."""
    for expected in sorted(folder.glob(f"{CLIPS}/*/*.expected")):
        name, raw = expected.stem, _as_utf8(expected.with_suffix(".html.gz"))
        content = html.unescape(_NOT_WORDS.sub(" ", expected.read_text("utf-8")))
        yield Sample(CLIPS, f"{expected.parent.name}/{name}", clip_address(name), "", raw, content)


def clip_address(name: str) -> str:
    """The set has no addresses, but the names of one site's pages begin with the same word."""
    return f"https://{words(name.rpartition('/')[2].removeprefix('general--'))[0]}.example/"


def _as_utf8(file: Path) -> bytes:
    return Snapshot.from_bytes(gzip.decompress(file.read_bytes())).decode()[1].encode()


def small_print(folder: Path) -> dict[tuple[str, str], list[dict[str, str]]]:
    """The labelled lines, each a `text` and a `kind`, by corpus and id. A page may have none."""
    labels = folder / "small-print.jsonl"
    records = map(json.loads, labels.read_bytes().splitlines()) if labels.exists() else ()
    return {(record["corpus"], record["id"]): record["lines"] for record in records}


def site(url: str | None) -> str:
    """The host without its subdomains, which tend to share one template."""
    labels = (urlsplit(url or "").hostname or "").split(".")
    under_country = len(labels) > 2 and len(labels[-1]) == 2 and len(labels[-2]) <= 3
    return ".".join(labels[-3 if under_country else -2 :])


def fold(url: str | None, count: int = FOLDS) -> int:
    """The fold of an address. All the pages of a site are in the same one."""
    return int.from_bytes(hashlib.sha256(site(url).encode()).digest()[:8]) % count


def words(text: str, *, split_cjk: bool = True) -> list[str]:
    """The words in lower case. With `split_cjk`, each Han, kana or Hangul character is one."""
    return (_RUNS_AND_CHARACTERS if split_cjk else _RUNS).findall(text.lower())


def f1(predicted: str, reference: str, *, split_cjk: bool) -> Score:
    """Compare two texts as bags of words. Two empty texts agree."""
    found, wanted = (Counter(words(text, split_cjk=split_cjk)) for text in (predicted, reference))
    common = (found & wanted).total()
    if not common:
        return Score(*[float(not found and not wanted)] * 3)
    sizes = found.total(), wanted.total()
    return Score(common / sizes[0], common / sizes[1], 2 * common / sum(sizes))


def content_score(predicted: str, sample: Sample) -> Score:
    """Score main text as the sample's benchmark does: only magic-html splits CJK text."""
    return f1(predicted, sample.content, split_cjk=sample.corpus == MAGIC_HTML)


def squeeze(text: str) -> str:
    """The word characters alone, normalised and in lower case."""
    return "".join(words(unicodedata.normalize("NFKC", text)))


def kept(line: str, squeezed_output: str) -> bool:
    """Whether the output has four fifths of the line's overlapping windows."""
    letters = squeeze(line)
    starts = range(0, max(len(letters) - _WINDOW + 1, 1), _STRIDE)
    present = sum(letters[start : start + _WINDOW] in squeezed_output for start in starts)
    return present >= _ENOUGH * len(starts)


def same_field(field: str, found: object, expected: object) -> bool:
    """Whether two dates name the same day, or two titles or authors share most of their words."""
    ours, theirs = str(found or ""), str(expected)
    if field == "date":
        return ours[:10] == theirs[:10]
    return f1(ours, theirs, split_cjk=True).f1 >= _ENOUGH
