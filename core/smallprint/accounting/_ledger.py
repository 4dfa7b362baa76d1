"""The ledger: everything that is neither content nor notice, with a locator and a reason."""

from collections.abc import Callable
from operator import itemgetter

import attrs

from smallprint.accounting._fates import CORE, Fate, Fates
from smallprint.base import lazy_pattern
from smallprint.page import Page, inert_texts

_START, _ENTRY = itemgetter(0), itemgetter(1)
_TWO_DIGITS = lazy_pattern(r"\d\d")
_Speller = Callable[[Page, int, int], str | None]


@attrs.frozen
class Omission:
    """An entry of the ledger."""

    text: str
    """For a picture, its alternative text. For a script or style, its size and not its source."""
    xpath: str
    """The smallest element that holds the text."""
    reason: str
    component: str
    tail_of: str | None = None
    """The node that the text followed, when it stood loose in that element."""
    hidden: bool = False
    """Whether the page hides any of these words from its readers."""


def write_ledger(fates: Fates, spell_prices: _Speller) -> tuple[Omission, ...]:
    """`spell_prices` gives the text of some atoms if a price in them reads unlike its markup."""
    page = fates.page
    entries = [
        (span.start, Omission(text, page.locator(span.node), span.reason, CORE))
        for span, text in inert_texts(page.nodes, page.atoms, page.inert)
    ]
    entries += [
        (atom, Omission(text, page.locator(row), "invisible-characters", CORE, hidden=True))
        for atom, row, text in page.invisible
    ]
    entries += _omitted_prose(page, fates, spell_prices)
    entries.sort(key=_START)
    return tuple(map(_ENTRY, entries))


def _omitted_prose(page: Page, fates: Fates, spell_prices: _Speller) -> list[tuple[int, Omission]]:
    """An element that was set aside whole is one entry. Anything else is one entry a line."""
    entries, lines, causes, origin = [], page.lines, fates.causes, page.origin
    elements: dict[int, tuple[int, list[str]]] = {}
    hidden_elements: set[int] = set()
    is_hidden = page.hidden_atoms
    for run in fates.runs([Fate.OMITTED]):
        start, end, _, cause, index = run
        line_start, line_end, _, line_text = lines[index]
        is_whole_line = line_text and start == line_start and end == line_end
        if (text := line_text if is_whole_line else fates.text(run)) is None:
            continue
        if end - start > 1 and _TWO_DIGITS.search(text):
            text = spell_prices(page, start, end) or text
        reason, component, node, _, _ = causes[cause]
        hidden = 1 in is_hidden[start:end] and page.has_hidden_text(start, end)
        if node is None:
            xpath, tail_of = origin(start, end)
            entries.append((start, Omission(text, xpath, reason, component, tail_of, hidden)))
        else:
            elements.setdefault(cause, (start, []))[1].append(text)
            if hidden:
                hidden_elements.add(cause)
    for cause, (start, texts) in elements.items():
        reason, component, node, _, _ = causes[cause]
        text = "\n".join(filter(None, texts))
        xpath, hidden = page.locator(node or 0), cause in hidden_elements
        entries.append((start, Omission(text, xpath, reason, component, hidden=hidden)))
    return entries
