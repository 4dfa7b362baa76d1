"""The `obsidian` exit and publisher."""

from __future__ import annotations

from typing import ClassVar

import attrs

from smallprint import Result
from smallprint_exits._addresses import AddressOptions
from smallprint_exits.obsidian._publisher import ObsidianPublisher

__all__ = ["ObsidianExit", "ObsidianPublisher"]


@attrs.frozen
class ObsidianExit(AddressOptions):
    """Obsidian's Markdown, with front matter and callouts."""

    suffix: ClassVar[str] = ".md"

    def render(self, result: Result) -> str:
        from smallprint_exits.obsidian._note import note

        return note(result, self.reading(result), {})
