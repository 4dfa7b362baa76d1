"""The MCP server. `tools` needs the SDK, so it is imported by itself."""

from smallprint.server._library import PAGE_BYTES, Library
from smallprint.server._root import Root
from smallprint.server._search import RESULTS, Index, SearchedChunk, chunks_of
