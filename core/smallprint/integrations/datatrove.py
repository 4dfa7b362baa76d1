"""A datatrove extractor. Needs the `datatrove` extra."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import Any

from datatrove.pipeline.extractors.base import BaseExtractor
from datatrove.utils.logging import logger

from smallprint.base import InputError, LimitError
from smallprint.config import Config
from smallprint.pipeline import Pipeline
from smallprint.sources import Snapshot

__all__ = ["SmallprintExtractor"]


class SmallprintExtractor(BaseExtractor):
    """Replaces each document's HTML with its content and notices.

    `to` names an exit, by default the configuration's first. A page that is held or refused gives
    no text, which datatrove counts as dropped.
    """

    name = "⛏ smallprint"

    def __init__(
        self, to: str | None = None, *, config: Config | None = None, timeout: float = 10
    ) -> None:
        super().__init__(timeout)
        self.config = config or Config.load()
        self.to = to or self.config.exits[0]
        self._pipeline.exit(self.to)  # a wrong name fails here, and not once for every page

    def run(self, data: Iterable[Any], rank: int = 0, world_size: int = 1) -> Iterator[Any]:
        yield from super().run(map(_with_url, data), rank, world_size)

    def extract(self, text: str, url: str | None = None) -> str:
        if not text:  # datatrove starts each worker with an empty text
            return ""
        try:
            result = self._pipeline.run(Snapshot.from_bytes(text, url, limits=self.config.limits))
            return "" if result.held else result.render(self.to)
        except (InputError, LimitError) as error:
            # Raised, it would end the worker, and datatrove would wait out the timeout.
            logger.warning("smallprint refused a page: {}", error)
            return ""

    @cached_property
    def _pipeline(self) -> Pipeline:
        return Pipeline(self.config)

    def __getstate__(self) -> dict[str, Any]:
        """A pipeline does not pickle, so each process builds its own."""
        return {name: value for name, value in vars(self).items() if name != "_pipeline"}


def _with_url(document: Any) -> Any:
    """datatrove passes only the text to `extract`, but takes a tuple for its arguments."""
    if isinstance(url := document.metadata.get("url"), str):
        document.text = document.text, url
    return document
