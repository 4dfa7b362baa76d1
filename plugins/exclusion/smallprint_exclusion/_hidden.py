"""Text that the page hides."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice
from typing import Literal

import attrs

from smallprint import Decision, Node, Page, Scope, Span, lazy_pattern
from smallprint_exclusion._copies import Copies
from smallprint_exclusion._messages import form_messages, is_message, is_waiting
from smallprint_exclusion._reading import in_scope, names, outermost

_DIALOG_ROLES = ("dialog", "alertdialog")
_DIALOG_NAME = lazy_pattern(r"(?<![a-z])(?:modal|dialog|pop-?up)(?![a-z])")
# A dialog with one of these waits for a script that has not run.
_UNBOUND = frozenset({"v-cloak", "x-cloak", "v-if", "v-show", ":aria-hidden"})
_LONGEST_BUTTON = 24  # characters
# No style sheet is likely to size these by their tag alone.
_UNSIZED_TAGS = frozenset({"span", "div", "b", "i", "em", "strong", "u"})


@attrs.frozen
class Hidden:
    """Keeps hidden text and flags it, or sets it aside. `aria-hidden` hides nothing from view."""

    action: Literal["flag", "set-aside"] = "flag"
    non_prose: Literal["set-aside", "keep"] = "set-aside"
    """What becomes of closed dialogs, dormant states, hidden copies and text of size zero."""

    def decide(self, page: Page, scope: Scope) -> Iterator[Decision]:
        hidden = [n for n in page.hidden if scope.overlaps(n) and n.text and not _is_formula(n)]
        decisions = list(_non_prose(page, scope, hidden)) if self.non_prose == "set-aside" else []
        yield from decisions
        removed = {decision.node for decision in decisions}
        for node in hidden:
            if node.index in removed:
                continue
            if self.action == "set-aside":
                yield Decision.set_aside(node, "hidden")
            elif node.start <= scope.root.start and scope.root.end <= node.end:
                yield Decision.flag(node, "hidden", "The content is hidden as a whole.")
            else:
                yield Decision.flag(node, "hidden", "Hidden text was kept. No script was run.")


def _is_formula(node: Node) -> bool:
    """Pages hide MathML behind a drawing of it, so the reader does see it."""
    return [child.tag for child in node.children[:2]] == ["math"]


def _non_prose(page: Page, scope: Scope, hidden: list[Node]) -> Iterator[Decision]:
    """Hidden text that is no part of what the page says."""
    size, copies = sum([len(line.text) for line in scope.lines]), Copies(page, scope)

    def is_the_content(*parts: Node | Span) -> bool:
        """What holds most of the scope's text stays, whatever it is called."""
        return 2 * sum(len(page.text(part.start, part.end)) for part in parts) > size

    closed = _closed_dialogs(page, scope, [*hidden, *copies.aria_hidden])
    dialogs = dict.fromkeys(node for node in closed if not is_the_content(node))
    yield from (Decision.set_aside(node, "closed-dialog") for node in dialogs)
    yield from (Decision.set_aside(state, "dormant-state") for state in page.markup.dormant)
    yield from form_messages(page, scope)
    shows_code: dict[int, bool] = {}
    for node in hidden:
        if node in dialogs:
            continue
        if is_message(node) and not is_the_content(node):
            yield Decision.set_aside(node, "form-message")
        elif _is_button(node):
            yield Decision.set_aside(node, "control")
        elif copies.repeats_visible_text(node):
            yield Decision.set_aside(node, "hidden-copy")
        elif _is_in_visible_code(node, shows_code):
            yield Decision.set_aside(node, "hidden")
            yield Decision.flag(node, "hidden", "Hidden text in a code block was left out.")
        elif is_waiting(node) and not is_the_content(node):
            yield Decision.set_aside(node, "dormant-state")
    yield from (Decision.set_aside(node, "hidden-copy") for node in copies.find(list(dialogs)))
    for node in outermost(page.zero_size(scope.root)):
        spans = list(filter(scope.overlaps, _unsized_text(node)))
        if spans and not is_the_content(*spans):
            yield from (Decision.set_aside(span, "zero-size") for span in spans)
            yield Decision.flag(
                node, "zero-size", "Text of size zero, which no reader sees, was left out."
            )


def _closed_dialogs(page: Page, scope: Scope, unseen: list[Node]) -> Iterator[Node]:
    closed = [
        node
        for node in unseen
        if node.tag == "dialog"
        or node.get("role") in _DIALOG_ROLES
        or _DIALOG_NAME.search(names(node))
    ]
    modal = in_scope(page, scope, "aria-modal", ("true",))
    for node in (*in_scope(page, scope, "role", _DIALOG_ROLES), *modal):
        # Bootstrap's `modal` is hidden by a style sheet until it gains `show` or `in`.
        unopened = "modal" in node.classes and {"show", "in"}.isdisjoint(node.classes)
        is_unbound = not _UNBOUND.isdisjoint(page.attribute_names(node.index))
        if unopened or is_unbound or page.hidden_atoms[node.start]:
            closed.append(node)
    return outermost(closed)


def _is_button(node: Node) -> bool:
    """A hidden button with a figure may name a variant or its price."""
    is_label = len(text := node.text) <= _LONGEST_BUTTON and not any(map(str.isdigit, text))
    return is_label and any(up.tag == "button" for up in (node, *islice(node.ancestors(), 2)))


def _is_in_visible_code(node: Node, known: dict[int, bool]) -> bool:
    """Code has no place for a mark, and a browser would not copy its hidden part either."""
    page = node.page
    start, end, block, _ = page.lines[page.line_index(node.start)]
    if page.nodes.tags[block] == "pre" and start not in known:
        prose, masked = page.atoms.prose, page.hidden_atoms
        known[start] = any(not masked[atom] and prose[atom].strip() for atom in range(start, end))
    return known.get(start, False)


def _unsized_text(node: Node) -> Iterator[Span]:
    """The text inside to which nothing gives a size again, not even a class that we cannot read."""
    page = node.page
    nodes, unsized = page.nodes, {node.index}
    unstyled_page = not page.rows("style") and not page.rows("link")
    for row in range(node.index + 1, nodes.stops[node.index]):
        zero = page.appearance(row).zero_size
        plain = (unstyled_page and nodes.tags[row] != "font") or nodes.tags[row] in _UNSIZED_TAGS
        inherits = zero is None and (page.has_all_styles or (plain and not nodes.classes[row]))
        if zero or (inherits and nodes.parents[row] in unsized):
            unsized.add(row)
    for atom in range(node.start, node.end):
        if page.atoms.owners[atom] in unsized and any(map(str.isalnum, page.atoms.prose[atom])):
            yield Span(atom, atom + 1)
