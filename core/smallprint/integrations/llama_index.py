"""A LlamaIndex reader. Needs the `llama-index` extra."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import Any

from llama_index.core.readers.base import BaseReader
from llama_index.core.schema import Document

from smallprint.config import Config
from smallprint.integrations._documents import DocumentSource, Inputs

__all__ = ["SmallprintReader"]

# LlamaIndex puts metadata before the text, and refuses a document if that leaves too little room.
_SHOWN_TO_MODELS = ("title", "date")


class SmallprintReader(BaseReader):
    """Reads saved pages as chunks whose text ends with their caveats. Do not split them again.

    `options` are those of `Result.chunks`.
    """

    def __init__(
        self, *, config: Config | None = None, skip_failed: bool = False, **options: Any
    ) -> None:
        self._source = DocumentSource(config, skip_failed, options)

    def lazy_load_data(
        self, inputs: Inputs, extra_info: Mapping[str, Any] | None = None
    ) -> Iterator[Document]:
        """`inputs` are files, folders, archives or `Snapshot`s. `extra_info` joins the metadata."""
        for flat in self._source.documents(inputs):
            hidden = [key for key in flat.metadata if key not in _SHOWN_TO_MODELS]
            yield Document(
                id_=flat.id,
                text=flat.text,
                metadata={**flat.metadata, **(extra_info or {})},
                excluded_embed_metadata_keys=hidden,
                excluded_llm_metadata_keys=list(hidden),
            )
