"""Builds the content and each notice: what is read before the walk, and what after it."""

from __future__ import annotations

from collections.abc import Sequence

from smallprint.accounting import Fate, Run
from smallprint.building._cards import read_cards
from smallprint.building._context import BuildContext
from smallprint.building._frames import item_numbers
from smallprint.building._icons import read_icons
from smallprint.building._notes import Notes
from smallprint.building._pairs import complete_pairs
from smallprint.building._posts import Thread
from smallprint.building._tables import complete_tables
from smallprint.building._tabs import read_tabs
from smallprint.building._walker import Walker
from smallprint.document import (
    Document,
    Inline,
    Label,
    ListBlock,
    Rule,
    fold,
)

_INSIDE_A_TABLE = frozenset({"thead", "tbody", "tfoot", "tr"})
# Each reads one kind of widget before the walk, and leaves what it finds in the context.
_WIDGETS = (read_tabs, read_cards, complete_pairs, read_icons)


def build_content(context: BuildContext, root: int) -> Document:
    nodes = context.page.nodes
    while context.tags[root] in _INSIDE_A_TABLE:
        root = nodes.parents[root]
    thread, notes = Thread(context, root), Notes(context)
    complete_tables(context, root)
    for read in _WIDGETS:
        read(context, root)
    runs = thread.take(context.fates.runs([Fate.CONTENT]))
    mark_hidden = _partly_visible(context, runs)
    walker = Walker(context, notes.take(runs), notes, thread, mark_hidden=mark_hidden)
    blocks = walker.walk(root)
    unmarked, footnotes = notes.finish(
        lambda runs, outer: Walker(context, runs, mark_hidden=mark_hidden).walk_inside(outer)
    )
    # A title is left over if its element was read whole, as code is.
    blocks += (*context.titles.values(), *unmarked, *thread.unshown())
    # A rule at an edge parted the content from something that is gone.
    worded = [index for index, block in enumerate(blocks) if not isinstance(block, Rule)]
    return Document(blocks[worded[0] : worded[-1] + 1] if worded else (), footnotes)


def build_excerpt(context: BuildContext, runs: Sequence[Run]) -> tuple[Inline, ...]:
    """A notice's inlines."""
    context.fate = Fate.NOTICE
    root = context.page.enclosing(runs[0].start, runs[-1].end)
    blocks = Walker(context, runs, mark_hidden=True).walk(root)
    number = None
    # Alone, a list's item needs no bullet.
    if len(blocks) == 1 and isinstance(only := blocks[0], ListBlock) and len(only.items) == 1:
        item, blocks = only.items[0], only.items[0].blocks
        number = item.number
    if number is None and blocks and not isinstance(blocks[0], ListBlock):
        number = _item_number(context, runs[0].start)
    return fold(blocks) if number is None else (Label(f"{number}. "), *fold(blocks))


def _item_number(context: BuildContext, atom: int) -> int | None:
    """The number of the item that starts with this atom, by which the content may refer to it."""
    nodes, atoms = context.page.nodes, context.page.atoms
    owner = atoms.owners[atom]
    for row in (owner, *context.ancestors(owner, 6)):
        if atom - nodes.starts[row] > 8 or "".join(atoms.prose[nodes.starts[row] : atom]).strip():
            break
        if nodes.tags[row] == "li" and nodes.tags[ordered := nodes.parents[row]] == "ol":
            if ordered not in context.item_numbers:
                context.item_numbers[ordered] = item_numbers(context, ordered)
            return context.item_numbers[ordered][row]
    return None


def _partly_visible(context: BuildContext, runs: Sequence[Run]) -> bool:
    """A content hidden as a whole is flagged by its policy, and not marked."""
    hidden, prose = context.page.hidden_atoms, context.page.atoms.prose
    atoms = (atom for run in runs for atom in range(run.start, run.end))
    return any(not hidden[atom] and prose[atom].strip() for atom in atoms)
