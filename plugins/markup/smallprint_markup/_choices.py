"""Which of several choices the page has made, since its prices hold only for that one."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

import attrs

from smallprint import Page, Span, Structure, lazy_pattern
from smallprint.document import Label
from smallprint.markup import Answer, Deferred, ReadAs, Replace, Requires
from smallprint.text import find_amounts
from smallprint_markup._remarks import after

_STATES = ("aria-pressed", "aria-checked", "aria-selected", "data-state")
_ON = ("true", "active", "checked", "on")
_CHOSEN_CLASS = lazy_pattern(r"(?:^|\s|--|is-)(?:active|selected)(?!\S)")
# A switch names a short and a long period, or a price with tax and without.
_TAX = r"\w*\.? (?:vat|tax|gst)"
_ONE_SIDE = lazy_pattern(
    rf"month(?!s)|monat(?!e)|mensu|mensil|maand(?!en)|[按包每]月|月[付度额]|inc{_TAX}"
)
_OTHER_SIDE = lazy_pattern(rf"annu|year|jähr|anual|jaar|[按包每]年|年[付度额]|ex{_TAX}")
_TABS = lazy_pattern(r"(?i)(?<![a-z])tab(?!le)")
_RATE = lazy_pattern(r"(?i)month|/ ?(?:mo|yr|[月年])|year|monat|jahr|mois|mensu|每[月年]")
_QUANTITY = lazy_pattern(r"(?i)qty|quantity|menge|anzahl|数量")
_NUMBER = lazy_pattern(r"[0-9]{1,12}(?:\.[0-9]{1,4})?")
_NUMERIC = ("range", "number")
_WRAPPERS = 3  # ancestors of a control's parent, one of which holds the whole switch
_MENU_WRAPPERS = 5  # ancestors of a menu, one of which may name it
_LARGEST_CHOICE = 40  # atoms, in a label or a whole switch
_LONGEST_SWITCH = 120  # characters, with a remark such as "Save 20%"
_ATOMS_TO_PRICE = 200
_LINES_TO_PRICE = 12  # from a switch to the first price that it changes
_SELECTED = Label("(selected)")


@attrs.frozen
class Choices:
    """Marks the chosen billing period, radio button, option or priced extra as `(selected)`."""

    def read(self, page: Page) -> Iterator[Answer | Deferred]:
        tree = Structure(page)
        fields = [row for row in page.rows("input") if _is_button(page, row)]
        controls = {*fields, *page.rows_by_class("active", "selected", where=_CHOSEN_CLASS.search)}
        controls.update(
            x for k in _STATES for x in page.rows_with(k) if page.attribute(x, k) in _ON
        )
        controls.update(page.rows_with("aria-checked"))  # A lever that is off tells something too.
        switches: dict[int, list[int]] = {}
        holders = {x: _switch_around(tree, x) for x in {tree.parents[row] for row in controls}}
        for row in sorted(controls):
            if holder := holders[tree.parents[row]]:
                switches.setdefault(holder, []).append(row)
        for holder, rows in switches.items():
            yield from _read_switch(tree, holder, rows)
        sliders = (row for row in page.rows("input") if page.attribute(row, "type") in _NUMERIC)
        for row in (*page.rows("select"), *sliders):
            yield from _read_setting(tree, row)
        for row in page.rows("select"):
            if _is_quantity(tree, row):
                yield Replace(page.node(row), "control", says="")
        on = {row for row in fields if _is_on(page, row)}.union(page.rows_with("selected"))
        yield Deferred(sorted(on.difference(*switches.values())), partial(_read_field, tree))


def label_row(page: Page, field: int) -> int:
    """A radio button's label follows it or holds it."""
    tags, parent = page.nodes.tags, page.nodes.parents[field]
    is_before = tags[parent] != "label" and tags[field + 1 : field + 2] == ("label",)
    return field + 1 if is_before else parent


def _is_button(page: Page, field: int) -> bool:
    return page.attribute(field, "type") in ("radio", "checkbox")


def _is_quantity(tree: Structure, menu: int) -> bool:
    """Whether it only asks how many to buy. Options with a price or a unit are variants."""
    page, names = tree.page, [tree.classes[row] for row in tree.ancestors(menu, _MENU_WRAPPERS)]
    names += [page.attribute(menu, name) or "" for name in ("name", "id", "class", "aria-label")]
    if not _QUANTITY.search(" ".join(names)):
        return False
    return all(
        option.text.rstrip("+ ").isdigit() for option in page.node(menu).descendants("option")
    )


def _is_on(page: Page, row: int) -> bool:
    if page.nodes.tags[row] == "input":
        return page.attribute(row, "checked") is not None
    is_declared = any(page.attribute(row, name) in _ON for name in _STATES)
    return is_declared or _CHOSEN_CLASS.search(page.nodes.classes[row]) is not None


def _switch_around(tree: Structure, parent: int) -> int:
    """The smallest element from a control's parent up that names both sides of a switch, or 0."""
    found = 0
    for row in reversed((parent, *tree.ancestors(parent, _WRAPPERS))):
        if tree.atom_count(row) <= _LARGEST_CHOICE:
            if not (
                _OTHER_SIDE.search(text := tree.raw_prose(row).lower()) and _ONE_SIDE.search(text)
            ):
                break
            found = row
    text = tree.page.node(found).text if found else ""
    return found if len(text) <= _LONGEST_SWITCH and not any(find_amounts(text)) else 0


def _read_switch(tree: Structure, holder: int, controls: list[int]) -> Iterator[Answer]:
    """The prices below a switch keep it, or a yearly plan's rate would pass for the monthly one."""
    page, atoms = tree.page, range(tree.starts[holder], tree.ends[holder])
    below = page.lines[page.line_index(atoms.stop) :][:_LINES_TO_PRICE]
    price = next((line for line in below if any(find_amounts(line.text))), None)
    others = [atom for atom in atoms if _OTHER_SIDE.search(tree.prose[atom].lower())]
    ones = [x for x in atoms if x not in others and _ONE_SIDE.search(tree.prose[x].lower())]
    if not (price and ones and others):
        return
    first, second = sorted((ones[0], others[0]))
    chosen, thrown = set[int](), set[int]()
    for row in controls:
        is_radio = page.attribute(row, "type") == "radio"
        label = label_row(page, row) if is_radio else row
        named = [atom for atom in (first, second) if tree.starts[label] <= atom < tree.ends[label]]
        is_lever = (
            page.attribute(row, "type") == "checkbox" or page.attribute(row, "role") == "switch"
        )
        if len(named) == 1 and _is_on(page, row):
            chosen.update(named)
        elif is_lever and first < tree.starts[row] <= second:
            thrown.add(second if _is_on(page, row) else first)
    if len(found := chosen or thrown) == 1:
        yield Requires(price, page.node(holder), "choice")
        yield after(found.pop(), _SELECTED)


def _read_setting(tree: Structure, row: int) -> Iterator[Answer]:
    """A monthly price below a number, such as of users or of months, holds for that number."""
    page, start, is_menu = tree.page, tree.starts[row], tree.tags[row] == "select"
    if is_menu and not tree.raw_prose(row).lstrip()[:1].isdigit():
        return
    below = page.lines_in(tree.ends[row], tree.ends[row] + _ATOMS_TO_PRICE)[:_LINES_TO_PRICE]
    rates = (x for x in below if _RATE.search(x.text))
    # A rate of zero waits for a script.
    price = next((x for x in rates if any(y.value for y in find_amounts(x.text))), None)
    label = max(tree.worded(max(start - _LARGEST_CHOICE, 0), start), default=None)
    if not price or label is None or tree.tags[tree.owners[label]] != "label":
        return
    if _QUANTITY.search(f"{page.attribute(row, 'name')} {tree.prose[label]}"):
        return
    yield Requires(price, Span(label, label + 1), "choice")
    if is_menu:
        options = list(page.node(row).descendants("option"))
        marked = [option for option in options if option.get("selected") is not None]
        for option in (option for option in (marked or options)[:1] if option.text):
            yield Requires(price, option, "choice")
            yield from () if marked else [after(option.end - 1, _SELECTED)]
    elif _NUMBER.fullmatch(value := page.attribute(row, "value") or ""):
        yield after(label, Label(f"(set to {value})"))


def _read_field(tree: Structure, row: int) -> Iterator[Answer]:
    """A ticked box matters only if it costs something. Radio buttons that open tabs do not."""
    page, kind = tree.page, tree.page.attribute(row, "type")
    label = label_row(page, row) if kind else row
    atoms = range(tree.starts[label], tree.ends[label])
    if tree.tags[label] not in ("label", "option") or len(atoms) > _LARGEST_CHOICE:
        return
    worded = [atom for atom in atoms if tree.prose[atom].strip() and not page.hidden_atoms[atom]]
    names = f"{page.attribute(row, 'name')} {tree.classes[row]} {tree.classes[tree.parents[row]]}"
    if not worded or _TABS.search(names) or page.attribute(row, "value") == "":
        return
    line = page.lines[page.line_index(worded[0])]
    if kind != "checkbox" or any(find_amounts(page.node(label).text)):
        yield after(max(atom for atom in worded if atom < line.end), _SELECTED)
    # In one line, nothing would show where one choice ends and the next begins.
    if kind == "radio" and line.block < label and tree.tags[line.block] != "li":
        labels = [x for x in tree.children(tree.parents[label]) if tree.tags[x] == "label"]
        yield from (ReadAs(page.node(x), "li") for x in labels if len(labels) > 1)
