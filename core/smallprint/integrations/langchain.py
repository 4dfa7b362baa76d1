"""A LangChain document loader. Needs the `langchain` extra."""

from collections.abc import Iterator
from itertools import tee
from typing import Any

from langchain_core.document_loaders import BaseLoader
from langchain_core.documents import Document

from smallprint.config import Config
from smallprint.integrations._documents import DocumentSource, Inputs

__all__ = ["SmallprintLoader"]


class SmallprintLoader(BaseLoader):
    """Loads saved pages as chunks whose text ends with their caveats. Do not split them again.

    `inputs` are files, folders, archives or `Snapshot`s, and `options` those of `Result.chunks`.
    """

    def __init__(
        self,
        inputs: Inputs,
        *,
        config: Config | None = None,
        skip_failed: bool = False,
        **options: Any,
    ) -> None:
        self._inputs, self._source = inputs, DocumentSource(config, skip_failed, options)

    def lazy_load(self) -> Iterator[Document]:
        inputs = self._inputs
        if isinstance(inputs, Iterator):
            # A generator can be read only once, so what it gives is kept for the next load.
            self._inputs, inputs = tee(inputs)
        for flat in self._source.documents(inputs):
            yield Document(id=flat.id, page_content=flat.text, metadata=flat.metadata)
