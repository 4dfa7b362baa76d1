"""Builds the content and each notice."""

from __future__ import annotations

from collections.abc import Sequence

from smallprint.accounting import Fate, ReviewItem, Run
from smallprint.building._context import BuildContext
from smallprint.building._counters import item_marker
from smallprint.building._notes import Notes
from smallprint.building._posts import Thread
from smallprint.building._walker import Walker
from smallprint.document import (
    Block,
    Document,
    Heading,
    Inline,
    Label,
    ListBlock,
    Paragraph,
    Rule,
    Style,
    Text,
    fold,
)
from smallprint.page import AtomKind

_BOLD = Style(bold=True)


def build_content(context: BuildContext, root: int, runs: list[Run]) -> Document:
    for element, code, message in context.meanings.doubts:
        context.review.append(ReviewItem(code, message, context.page.locator(element.index)))
    thread, notes, (titles, moved) = Thread(context), Notes(context), _titles(context)
    runs = thread.take(runs)
    mark_hidden = _partly_visible(context, runs)
    walker = Walker(context, notes.take(runs), mark_hidden=mark_hidden)
    walker.rearrange(notes, thread, titles, moved)
    blocks = walker.walk(root)
    unmarked, footnotes = notes.finish(
        lambda runs, outer: Walker(context, runs, mark_hidden=mark_hidden).walk_inside(outer)
    )
    # A title is left over if its element was read whole, as code is.
    blocks += (*titles.values(), *unmarked, *thread.unshown())
    # A rule at an edge parted the content from something that is gone.
    worded = [index for index, block in enumerate(blocks) if not isinstance(block, Rule)]
    return Document(blocks[worded[0] : worded[-1] + 1] if worded else (), footnotes)


def _titles(context: BuildContext) -> tuple[dict[int, Block], set[int]]:
    """The title to put before each element, and the rows whose words those titles show."""
    fates, kinds = context.fates.of, context.page.atoms.kinds
    titles: dict[int, Block] = {}
    moved: set[int] = set()
    for element, before, level in context.meanings.moves:
        words = " ".join(" ".join(context.kept_texts(element.start, element.end)).split())
        atoms = range(element.start, element.end)
        has_picture = any(fates[atom] and kinds[atom] == AtomKind.MEDIA for atom in atoms)
        is_free = element.index not in moved and before.index not in titles
        if words and is_free and not has_picture and context.kept_prose(before.index).strip():
            xpath = context.page.locator(element.index)
            unit = context.page.locator(before.index)
            titles[before.index] = (
                Heading(level, (Text(words),), xpath, unit=unit)
                if level
                else Paragraph((Text(words, _BOLD),), xpath, unit=unit)
            )
            moved.add(element.index)
    return titles, moved


def build_excerpt(context: BuildContext, runs: Sequence[Run]) -> tuple[Inline, ...]:
    """A notice's inlines."""
    context.fate = Fate.NOTICE
    root = context.page.enclosing(runs[0].start, runs[-1].end)
    blocks = Walker(context, runs, mark_hidden=True).walk(root)
    marker = None
    # Alone, a list's item needs no bullet.
    if len(blocks) == 1 and isinstance(only := blocks[0], ListBlock) and len(only.items) == 1:
        item, blocks = only.items[0], only.items[0].blocks
        marker = None if item.number is None else f"{item.number}. "
    if marker is None and blocks and not isinstance(blocks[0], ListBlock):
        marker = _item_marker(context, runs[0].start)
    inlines = fold(blocks)
    return (
        inlines if marker is None or inlines[:1] == (Label(marker),) else (Label(marker), *inlines)
    )


def _item_marker(context: BuildContext, atom: int) -> str | None:
    """The marker of the item that starts with this atom, by which the content may refer to it."""
    nodes, atoms = context.page.nodes, context.page.atoms
    owner = atoms.owners[atom]
    for row in (owner, *context.ancestors(owner, 6)):
        if atom - nodes.starts[row] > 8 or "".join(atoms.prose[nodes.starts[row] : atom]).strip():
            break
        if nodes.tags[row] == "li" and context.tags[ordered := nodes.parents[row]] == "ol":
            number = context.numbers_of(ordered).get(row)
            return item_marker(context, row, ordered, number) or f"{number}. "
    return None


def _partly_visible(context: BuildContext, runs: Sequence[Run]) -> bool:
    """A content hidden as a whole is flagged by its policy, and not marked."""
    hidden, prose = context.page.hidden_atoms, context.page.atoms.prose
    atoms = (atom for run in runs for atom in range(run.start, run.end))
    return any(not hidden[atom] and prose[atom].strip() for atom in atoms)
