"""Which atoms are prose, and the lines that they form."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from smallprint.page._flat_tree import Nodes
from smallprint.page._flatten import FlatTree
from smallprint.page._rules import (
    ATOM_ELEMENTS,
    NEVER_PROSE,
    SOURCE_CODE,
    AtomKind,
    collapse,
    visible_text,
)

# A `noscript` this short that names JavaScript is the usual plea to switch it on.
_PLEA_LENGTH = 400
_MEDIA, _SHAPE, _INERT = AtomKind.MEDIA.value, AtomKind.SHAPE.value, AtomKind.INERT.value


class Atoms(NamedTuple):
    """One column per fact, one row per text node or media element, in document order."""

    texts: tuple[str, ...]
    """The raw text, whitespace untouched; empty for an element."""
    prose: tuple[str, ...]
    """The text as a reader meets it: empty when inert, and a newline for a `br`."""
    kinds: bytes
    """Each atom's `AtomKind`."""
    owners: tuple[int, ...]
    """The element that holds the text, or the media element itself."""
    tail_of: tuple[int, ...]
    """The node that the text follows, or -1 for an element's leading text."""


class Line(NamedTuple):
    """The atoms `start:end` between two block boundaries. A whole `pre` is one line."""

    start: int
    end: int
    block: int
    """The row of the nearest block element."""
    text: str
    """The prose with whitespace collapsed; empty when the line shows only media or a rule."""


class Inert(NamedTuple):
    """The atoms `start:end` of an element that is never prose."""

    start: int
    end: int
    node: int
    reason: str


class Prose(NamedTuple):
    atoms: Atoms
    lines: tuple[Line, ...]
    inert: tuple[Inert, ...]
    from_noscript: bool


def read_prose(table: FlatTree, overruns: Mapping[int, int]) -> Prose:
    inert = _find_inert(table, overruns)
    prose = _apply(table, inert, from_noscript=False)
    wordy = [span for span in inert if span.reason == "noscript" and not _is_plea(table, span)]
    if wordy:
        outside = _length(prose)
        # The raw size bounds the prose, which spares most pages a second reading.
        if sum(len(text) for s in wordy for text in table.texts[s.start : s.end]) > outside:
            opened = set(wordy)
            rest = [span for span in inert if span not in opened]
            with_noscript = _apply(table, rest, from_noscript=True)
            if _length(with_noscript) > 2 * outside:
                return with_noscript
    return prose


def inert_texts(nodes: Nodes, atoms: Atoms, inert: Sequence[Inert]) -> Iterator[tuple[Inert, str]]:
    """What the ledger says of each inert element: its text, or for source code its size."""
    reached = 0
    for span in inert:
        start, end, _, reason = span
        if reason in SOURCE_CODE:
            yield span, _size(atoms.texts[start])
        elif end > reached:
            words = (
                atoms.texts[atom]
                for atom in range(max(start, reached), end)
                if nodes.tags[atoms.owners[atom]] not in SOURCE_CODE
            )
            reached = end
            if text := collapse(" ".join(words)):
                yield span, text


def _size(source: str) -> str:
    size = len(source) if source.isascii() else len(source.encode())
    return f"({size} B)" if size < 1000 else f"({size / 1000:,.0f} kB)"


def _length(prose: Prose) -> int:
    return sum(len(line.text) for line in prose.lines)


def _is_plea(table: FlatTree, span: Inert) -> bool:
    if span.end - span.start > _PLEA_LENGTH:
        return False
    tags, owners = table.nodes.tags, table.owners
    atoms = range(span.start, span.end)
    text = " ".join(
        table.texts[a]
        for a in atoms
        if tags[owners[a]] not in NEVER_PROSE or owners[a] == span.node
    )
    text = " ".join(text.split()).lower()
    return not text or (len(text) < _PLEA_LENGTH and ("script" in text or "脚本" in text))


def _find_inert(table: FlatTree, overruns: Mapping[int, int]) -> list[Inert]:
    nodes, found, placeholders = table.nodes, [], set(table.placeholders)
    for tag, reason in NEVER_PROSE.items():
        for node in table.by_tag.get(tag, ()):
            has_atom = tag in ATOM_ELEMENTS or (tag == "object" and node in placeholders)
            start, end = nodes.starts[node] + has_atom, nodes.ends[node]
            if start == end or _is_shown(table, tag, node):
                continue
            if node in overruns:
                end = _true_end(table, start, end, overruns[node])
            found.append(Inert(start, end, node, reason))
    found.sort(key=lambda span: span.node)
    return found


def _is_shown(table: FlatTree, tag: str, node: int) -> bool:
    if tag == "template":
        return not {"shadowrootmode", "shadowmode"}.isdisjoint(table.attributes.names(node))
    return tag == "script" and (table.attributes.get(node, "type") or "").lower()[:8] == "math/tex"


def _true_end(table: FlatTree, start: int, end: int, own_characters: int) -> int:
    """Where an element really ended, given how much of the text inside it is its own."""
    for atom in range(start, end):
        if table.nodes.tags[table.owners[atom]] not in SOURCE_CODE:
            own_characters -= len(table.texts[atom])
            if own_characters < 0:
                return atom
    return end


def _apply(table: FlatTree, inert: list[Inert], from_noscript: bool) -> Prose:
    nodes, prose = table.nodes, list(table.texts)
    kinds = bytearray(len(prose))
    for tag, kind in ATOM_ELEMENTS.items():
        for node in table.by_tag.get(tag, ()):
            kinds[nodes.starts[node]] = kind
    for node in table.placeholders:
        kinds[nodes.starts[node]] = _MEDIA
    for node in table.by_tag.get("br", ()):
        prose[nodes.starts[node]] = "\n"

    reached = 0
    for start, end, _, reason in inert:
        if end <= reached:
            continue
        # A lazy page often has its only real picture in `noscript`.
        for atom in range(start, end):
            is_picture = kinds[atom] == _MEDIA and nodes.tags[table.owners[atom]] == "img"
            prose[atom], kinds[atom] = "", _MEDIA if is_picture and reason == "noscript" else _INERT
        reached = end

    for atom, text in enumerate(prose):
        if may_have_unseen(text):
            prose[atom] = visible_text(text)

    atoms = Atoms(table.texts, tuple(prose), bytes(kinds), table.owners, table.tail_of)
    return Prose(atoms, _read_lines(table, atoms), tuple(inert), from_noscript)


def may_have_unseen(text: str) -> bool:
    """False only if `visible_text` would change nothing. Compiled, it is far quicker to ask."""
    for sign in text:
        if sign < "\x7f":
            if sign < " " and sign not in "\t\n\f\r":
                return True
        elif (
            not "\xa0" <= sign < "\ufffe"
            or sign in "\u034f\u180e\u200b\u200c\u200d\u200e\u200f\ufeff"
            or "\u2060" <= sign <= "\u206f"
            or "\ufe00" <= sign <= "\ufe0f"
        ):
            return True
    return False


def _read_lines(table: FlatTree, atoms: Atoms) -> tuple[Line, ...]:
    prose, kinds, ends, blocks = atoms.prose, atoms.kinds, table.line_ends, table.line_blocks
    lines, start, new = [], 0, tuple.__new__  # three times as quick as calling `Line`
    for index in range(len(ends)):
        end, shows_media = ends[index], False
        first = last = -1
        for atom in range(start, end):
            if kinds[atom] == _MEDIA or kinds[atom] == _SHAPE:
                shows_media = True
            elif (text := prose[atom]) and not text.isspace():
                first, last = atom if first < 0 else first, atom
        if first >= 0:
            text = (prose[first] if first == last else "".join(prose[first : last + 1])).strip()
            if "  " in text or not text.isprintable():
                text = " ".join(text.split())
            lines.append(new(Line, (start, end, blocks[index], text)))
        elif shows_media:
            lines.append(new(Line, (start, end, blocks[index], "")))
        start = end
    return tuple(lines)
