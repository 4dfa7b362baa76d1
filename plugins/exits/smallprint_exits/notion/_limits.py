"""The limits of Notion's API: https://developers.notion.com/reference/request-limits"""

import json
from typing import Any

from smallprint import lazy_pattern

Json = dict[str, Any]

TEXT_UNITS = 2_000
EQUATION_UNITS = 1_000
URL_UNITS = 2_000
ARRAY_ITEMS = 100
REQUEST_BLOCKS = 1_000
# The limit is "500 KB", with no word on how it is counted.
REQUEST_BYTES = 450_000
# Any one block, or a table with its first row, has to fit in a request.
BLOCK_BYTES = 400_000

_WEB_ADDRESS = lazy_pattern(r"https?://[^\s/]\S*")


def units(text: str) -> int:
    """Length as Notion counts it, in UTF-16 units."""
    return len(text.encode("utf-16-le", "surrogatepass")) // 2


def size(value: object) -> int:
    """Bytes as an item of an array, in the bulkiest usual spelling of JSON."""
    return len(json.dumps(value)) + len(", ")


def accepts_address(url: str) -> bool:
    return units(url) <= URL_UNITS and _WEB_ADDRESS.fullmatch(url) is not None
