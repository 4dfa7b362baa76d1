"""Gives each part of a result its identity, its notes and its caveats."""

import json
import re
import uuid
from collections.abc import Iterator, Mapping, Sequence

import attrs

from smallprint import Caveat, Chunk, ChunkOptions, Claim, LimitError, Locator, Result, dump_json
from smallprint.document import (
    HIDDEN_MARK,
    Label,
    Paragraph,
    PassageFinder,
    Style,
    Text,
    block_text,
    has_hidden_text,
    is_chinese,
    mark_hidden,
    read_passages,
)
from smallprint.text import utf8_length
from smallprint_exits._addresses import AddressOptions
from smallprint_exits._chunks._chunker import Chunker, Part, references
from smallprint_exits._chunks._splitter import Blocks, Budget
from smallprint_exits.markdown import MarkdownWriter

SCHEMA_VERSION = 1
_NAMESPACE = uuid.UUID("6f1c2a7e-53b4-4d0a-9c86-0e7d41b9a3f5")
_PAGE_WIDE_KINDS = ("disclosure", "correction")
_ENGLISH = {"heading": "Small print:", "mark": " (About: {})", "wording": " (Probably about: {})"}
_CHINESE = {"heading": "附注与声明：", "mark": "（针对：{}）", "wording": "（推测针对：{}）"}
_MOST_CLAIMS = 3
_SHORTEST_CLAIM = 20  # bytes; below this, as a cell is, it needs its context
# A space must follow, since `[hidden](x)` would be a link.
_MARK = re.compile(f"({re.escape(HIDDEN_MARK)})(?= )")
_STRUCK = re.compile("~~([^~]+)~~")


class _Repeats:
    """What every chunk repeats can make the output grow with the square of the page."""

    def __init__(self, result: Result) -> None:
        self._limit, self._total = result.config.limits.repeated_characters, 0

    def add(self, characters: int, remedy: str = "ask for larger chunks") -> None:
        self._total += characters
        if self._total > self._limit:
            raise LimitError(
                f"the page's chunks would repeat over {self._limit:,} characters of its notes and"
                f" small print (limits.repeated_characters); {remedy}"
            )


def assemble(
    result: Result, options: ChunkOptions, size: int, heading_level: int, min_bytes: int
) -> Iterator[Chunk]:
    addresses = bool(options.link_addresses)
    whole = AddressOptions(link_addresses=addresses, images=addresses).reading(result)
    sizes = Budget(size, options.count_tokens or utf8_length), heading_level, min_bytes
    content = list(Chunker(whole.blocks, whole.footnotes, *sizes).parts())
    notices = Chunker(whole.notices, (), *sizes).parts() if options.notices else ()
    closing = whole.blocks[-1:] if result.partial else ()
    notes = {note.number: note for note in whole.footnotes}
    note_sizes = {note.number: len(block_text(note.blocks)) for note in whole.footnotes}
    repeats = _Repeats(result)
    placed = _place_caveats(result.caveats, content, repeats)
    for index, part in enumerate((*content, *notices)):
        is_content = index < len(content)
        numbers, caveats = (references(part.blocks), placed[index]) if is_content else ([], [])
        repeats.add(sum(note_sizes[number] for number in numbers))
        identity = json.dumps([result.source.sha256, result.source.url, index, part.text])
        places = (Locator(b.xpath, getattr(b, "tail_of", None)) for b in part.blocks if b.xpath)
        yield Chunk(
            id=str(uuid.uuid5(_NAMESPACE, identity)),
            text=part.text,
            headings=tuple(title.text for title in part.titles),
            locators=tuple(dict.fromkeys(places)),
            footnotes=tuple(notes[number] for number in numbers),
            caveats=tuple(caveats),
            text_with_caveats=_self_contained(part, caveats, closing),
        )


def _place_caveats(
    caveats: Sequence[Caveat], parts: Sequence[Part], repeats: _Repeats
) -> list[list[Caveat]]:
    """For each part, its own caveats and then those that go with every part."""
    tied: list[list[Caveat]] = [[] for _ in parts]
    page_wide: dict[str, Caveat] = {}
    has_claims = any(caveat.claims for caveat in caveats)
    shown = [read_passages(_shown(part)) for part in parts] if has_claims else []
    owners = [index for index, passages in enumerate(shown) for _ in passages]
    finder = PassageFinder([passage for passages in shown for passage in passages])
    for caveat in caveats:
        claims: dict[int, list[Claim]] = {}
        for claim in dict.fromkeys(caveat.claims):
            indexes = {owners[found] for found in finder.find(claim.text, claim.xpath)}
            repeats.add(len(indexes) * (len(claim.text) + len(claim.context) + len(claim.xpath)))
            for index in indexes:
                claims.setdefault(index, []).append(claim)
        repeats.add(len(claims) * _length(caveat))
        for index, own in claims.items():
            tied[index].append(attrs.evolve(caveat, claims=tuple(own)))
        if not claims and caveat.kind in _PAGE_WIDE_KINDS:
            page_wide.setdefault(caveat.text, attrs.evolve(caveat, claims=()))
    repeats.add(len(parts) * sum(map(_length, page_wide.values())))
    return [[*own, *page_wide.values()] for own in tied]


def _shown(part: Part) -> Blocks:
    """A claim in a heading is made by every chunk under it."""
    titles = (Paragraph((Text(title.text),), title.heading.xpath) for title in part.titles)
    return (*titles, *part.blocks, *part.notes)


def _length(caveat: Caveat) -> int:
    return len(caveat.text) + len(caveat.xpath)


def _self_contained(part: Part, caveats: Sequence[Caveat], closing: Blocks) -> str:
    """The part as a model should see it, with the headings and the caveats that its text lacks.

    `closing` is what every chunk must say: the line that ends a partial content.
    """
    shown, write = set(map(id, part.blocks)), MarkdownWriter().blocks
    above = (
        attrs.evolve(title.heading, inlines=_runs(title.text))
        for title in part.titles
        if title.text.strip() and id(title.heading) not in shown
    )
    text = " ".join(block_text((*part.blocks, *part.notes)).split()) if caveats else ""
    words = _CHINESE if is_chinese(text) else _ENGLISH
    lines = [_line(caveat, words) for caveat in caveats if caveat.text not in text]
    small_print = (Paragraph(_runs(line)) for line in lines and [words["heading"], *lines])
    below = (*small_print, *(block for block in closing if block not in part.blocks))
    return "\n\n".join(filter(None, (write(above), part.text, write(below))))


def _line(caveat: Caveat, words: Mapping[str, str]) -> str:
    line = f"{caveat.mark} {caveat.text}" if caveat.mark else caveat.text
    line = mark_hidden(line, caveat.hidden)
    for tie in ("mark", "wording"):
        names = list(dict.fromkeys(_name(claim) for claim in caveat.claims if claim.tie == tie))
        if names:
            more = ["…"] if len(names) > _MOST_CLAIMS else []
            line += words[tie].format("; ".join(names[:_MOST_CLAIMS] + more))
    return line


def _name(claim: Claim) -> str:
    place = claim.context.split(" › ")[-2:] if len(claim.text.encode()) < _SHORTEST_CLAIM else []
    return ", ".join(filter(None, (*place, mark_hidden(f"“{claim.text}”", claim.hidden))))


def _runs(text: str) -> tuple[Text | Label, ...]:
    """Plain text spells struck words `~~so~~`. Escaped, an old price would read as the price."""
    pieces = enumerate(_STRUCK.split(" ".join(text.split())))
    return tuple(
        Label(part) if part == HIDDEN_MARK else Text(part, Style(struck=index % 2 == 1))
        for index, piece in pieces
        for part in _MARK.split(piece)
        if part
    )


def json_lines(result: Result, chunks: Sequence[Chunk], *, with_notices: bool) -> str:
    notices = [
        {"kind": n.kind, "text": n.text, "xpath": n.xpath, "hidden": n.hidden}
        for n in result.notices
    ]
    page = {
        **({"notices": notices} if with_notices else {}),
        "title": result.metadata.title,
        "date": result.metadata.date,
        "url": result.source.url,
        "sha256": result.source.sha256,
        "parser": result.parser,
        "status": result.status,
        "held": result.held,
        "partial": result.partial,
    }
    _Repeats(result).add(
        (len(chunks) - 1) * len(dump_json(page, indent=None)),
        "leave the notices out with --no-notices, or ask for larger chunks",
    )
    records = (
        {
            "schema_version": SCHEMA_VERSION,
            "id": chunk.id,
            "index": index,
            "count": len(chunks),
            "text": chunk.text,
            "headings": chunk.headings,
            "locators": [locator._asdict() for locator in chunk.locators],
            "footnotes": [
                {
                    "number": note.number,
                    "text": block_text(note.blocks),
                    "xpath": note.xpath,
                    "hidden": has_hidden_text(note.blocks),
                }
                for note in chunk.footnotes
            ],
            "caveats": [attrs.asdict(caveat) for caveat in chunk.caveats],
            **page,
        }
        for index, chunk in enumerate(chunks)
    )
    return "".join(dump_json(record, indent=None) for record in records)
