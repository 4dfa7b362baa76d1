"""The `obsidian` exit and publisher."""

import os
from collections.abc import Callable
from pathlib import Path
from typing import ClassVar

import attrs

from smallprint import ConfigError, Result, SmallprintError
from smallprint_exits._addresses import AddressOptions


@attrs.frozen
class ObsidianExit(AddressOptions):
    """Obsidian's Markdown, with front matter and callouts."""

    suffix: ClassVar[str] = ".md"

    def render(self, result: Result) -> str:
        from smallprint_exits.obsidian._writer import note

        return note(result, self.reading(result), {})


@attrs.frozen(kw_only=True)
class ObsidianPublisher(AddressOptions):
    """Write a note, and the pictures that the snapshot holds, into an Obsidian vault."""

    vault: str | None = attrs.field(default=None, metadata={"help": "the vault's folder"})
    folder: str = attrs.field(
        default="", metadata={"help": "the note's folder, from the top of the vault"}
    )
    attachments: str = attrs.field(
        default="attachments", metadata={"help": "the images' folder, from the top of the vault"}
    )
    name: str | None = attrs.field(
        default=None, metadata={"help": "the note's name, instead of the page's title"}
    )

    def check(self) -> Path:
        """The vault's folder, which must exist."""
        if not self.vault:
            raise ConfigError("say where the note goes with --vault DIR")
        vault = Path(os.path.expanduser(self.vault)).resolve()  # noqa: PTH111 (Path's can raise)
        if not vault.is_dir():
            raise ConfigError(f"the vault {self.vault} is not an existing folder")
        return vault

    def publish(self, result: Result, progress: Callable[[str], None]) -> str:
        from smallprint_exits.obsidian._vault import Vault

        try:
            vault = Vault(self.check(), self.folder, self.attachments, progress)
            return str(vault.publish(result, self.reading(result), self.name))
        except OSError as error:
            raise SmallprintError(f"cannot write in {self.vault}: {error}") from None
