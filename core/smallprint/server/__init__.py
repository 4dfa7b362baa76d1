"""The MCP server. `tools` needs the SDK, so it is imported by itself."""

from smallprint.server._library import PAGE_BYTES, Library
