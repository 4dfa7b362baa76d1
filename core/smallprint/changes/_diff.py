"""The result of a comparison. The workings are imported only when two snapshots are compared."""

from __future__ import annotations

from typing import Any

import attrs

from smallprint.changes._model import Change, Version


@attrs.frozen
class Diff:
    changes: tuple[Change, ...]
    """Caveats first, then changed figures, then the rest; each in the page's order."""
    outside: tuple[Change, ...] = ()
    """What differs outside the content and its small print, and is not among `changes`."""
    filtered: int = 0
    """How many changes of the content `caveats_only` took out."""

    def caveats_only(self) -> Diff:
        caveats = tuple(change for change in self.changes if change.place == "caveat")
        return Diff(caveats, self.outside, self.filtered + len(self.changes) - len(caveats))

    def with_outside(self) -> Diff:
        """The same, with the changes outside the content listed after the others."""
        return Diff(self.changes + self.outside, (), self.filtered)

    @property
    def summary(self) -> str:
        """Counts the changes, also those that are not listed."""
        shown, caveats = len(self.changes), len(self.caveats_only().changes)
        text = f"{f'{shown:,}' if shown else 'No'} change{'' if shown == 1 else 's'}"
        if self.filtered:
            text += f" in caveats, and {self.filtered:,} elsewhere"
        elif shown:
            text += f", {caveats:,} in caveats"
        elif self.outside:
            text += " in the content"
        if count := len(self.outside):
            text += f". {count:,} outside the content {'is' if count == 1 else 'are'} not shown"
        return text + "."

    def to_dict(self) -> dict[str, Any]:
        changes = [change.to_dict() for change in self.changes]
        unlisted = {"filtered_count": self.filtered, "outside_count": len(self.outside)}
        return {"version": 1, "changes": changes, **unlisted}

    def to_html(self, old: str = "old", new: str = "new", *, language: str | None = None) -> str:
        """One page that runs and loads nothing. `old` and `new` name the snapshots in it."""
        from smallprint.changes._html import write_page

        return write_page(self.changes, self.summary, (old, new), language)


def compare(old: Version, new: Version, *, same_page: bool) -> Diff:
    """Raises `InputError` if the two are unrelated pages."""
    from smallprint.changes._changes import find_changes

    found = find_changes(old, new, same_page=same_page or bool(old.names & new.names))
    inside = tuple(change for change in found if change.place != "outside")
    return Diff(inside, tuple(change for change in found if change.place == "outside"))
