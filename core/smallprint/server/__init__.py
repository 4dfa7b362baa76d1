"""The MCP server. Only `_tools` needs the SDK."""

from smallprint.server._library import PAGE_BYTES, Library

__all__ = ["PAGE_BYTES", "Library"]
