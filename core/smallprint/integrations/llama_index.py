"""A LlamaIndex reader. Needs the `llama-index` extra."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from typing import Any
from uuid import UUID, uuid5

from llama_index.core.readers.base import BaseReader
from llama_index.core.schema import (
    BaseNode,
    Document,
    MetadataMode,
    NodeRelationship,
    RelatedNodeInfo,
    TransformComponent,
)
from pydantic import Field

from smallprint.config import Config
from smallprint.integrations._documents import DocumentSource, Inputs

__all__ = ["SmallprintChunks", "SmallprintReader"]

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
        self, inputs: Inputs, extra_info: Mapping[str, Any] | None = None, fs: Any = None
    ) -> Iterator[Document]:
        """`inputs` are files, folders, archives or `Snapshot`s. `extra_info` joins the metadata.

        With `fs`, an fsspec file system, the paths are its own.
        """
        # `SimpleDirectoryReader` asks for one file at a time, so copies cannot be left out.
        file = (extra_info or {}).get("file_path")
        for flat in self._source.documents(inputs, fs):
            hidden = [key for key in flat.metadata if key not in _SHOWN_TO_MODELS]
            page = RelatedNodeInfo(node_id=str(flat.metadata["page_id"]))
            yield Document(
                id_=str(uuid5(UUID(flat.id), ascii(file))) if file else flat.id,
                relationships={NodeRelationship.SOURCE: page},
                text=flat.text,
                metadata={**flat.metadata, **(extra_info or {})},
                excluded_embed_metadata_keys=hidden,
                excluded_llm_metadata_keys=list(hidden),
            )

    def load_pages(self, inputs: Inputs) -> list[Document]:
        """One document for each page, which is what an `IngestionPipeline` can keep up to date."""
        pages: dict[str, list[Document]] = {}
        for chunk in self.lazy_load_data(inputs):
            pages.setdefault(chunk.metadata["page_id"], []).append(chunk)
        return [
            _Page(id_=page_id, text="\n\n".join(map(_embedded, chunks)), chunks=chunks)
            for page_id, chunks in pages.items()
        ]


def _embedded(chunk: Document) -> str:
    """It has no hash of the snapshot, so a page that is only saved again has not changed."""
    return str(chunk.get_content(MetadataMode.EMBED))


class _Page(Document):
    chunks: list[Document] = Field(exclude=True)


class SmallprintChunks(TransformComponent):
    """Turns each document of `SmallprintReader.load_pages` into its chunks."""

    def __call__(self, nodes: Sequence[BaseNode], **_: Any) -> list[BaseNode]:
        return [chunk for node in nodes for chunk in getattr(node, "chunks", [node])]
