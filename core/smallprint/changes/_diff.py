"""The way in, which keeps the comparison's workings out of every other run."""

from __future__ import annotations

from typing import Any

import attrs

from smallprint.changes._model import Change, Version


@attrs.frozen
class Diff:
    changes: tuple[Change, ...]
    """Caveats first, then changed figures, then the rest; each in the page's order."""

    def caveats_only(self) -> Diff:
        return Diff(tuple(change for change in self.changes if change.place == "caveat"))

    def to_dict(self) -> dict[str, Any]:
        return {"version": 1, "changes": [change.to_dict() for change in self.changes]}

    def to_html(self, old: str = "old", new: str = "new", *, language: str | None = None) -> str:
        """One page that runs and loads nothing. `old` and `new` name the snapshots in it."""
        from smallprint.changes._html import write_page

        return write_page(self.changes, old, new, language)


def compare(old: Version, new: Version, *, same_page: bool) -> Diff:
    """Raises `InputError` if the two are unrelated pages."""
    from smallprint.changes._changes import find_changes

    return Diff(find_changes(old, new, same_page=same_page or bool(old.names & new.names)))
