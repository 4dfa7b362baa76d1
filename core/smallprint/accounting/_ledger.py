"""The ledger: everything that is neither content nor notice, with a locator and a reason."""

from __future__ import annotations

from collections.abc import Iterator
from operator import itemgetter

import attrs

from smallprint.accounting._fates import CORE, Fate, Fates
from smallprint.page import Page, inert_texts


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


def write_ledger(fates: Fates) -> tuple[Omission, ...]:
    page = fates.page
    entries = [
        (start, Omission(text, page.locator(node), reason, CORE))
        for (start, _, node, reason), text in inert_texts(page.nodes, page.atoms, page.inert)
    ]
    entries += _omitted_prose(page, fates)
    entries.sort(key=itemgetter(0))
    return tuple(entry for _, entry in entries)


def _omitted_prose(page: Page, fates: Fates) -> Iterator[tuple[int, Omission]]:
    """An element that was set aside whole is one entry. Anything else is one entry a line."""
    elements: dict[int, tuple[int, list[str]]] = {}
    for run in fates.runs([Fate.OMITTED]):
        if (text := fates.text(run)) is None:
            continue
        reason, component, node, _ = fates.causes[run.cause]
        if node is None:
            xpath, tail_of = page.origin(run.start, run.end)
            yield run.start, Omission(text, xpath, reason, component, tail_of)
        else:
            elements.setdefault(run.cause, (run.start, []))[1].append(text)
    for cause, (start, texts) in elements.items():
        reason, component, node, _ = fates.causes[cause]
        text = "\n".join(filter(None, texts))
        yield start, Omission(text, page.locator(node or 0), reason, component)
