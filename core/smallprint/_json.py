"""JSON as every exit writes it."""

import json
import re

# JSON escapes the C0 controls itself. These could still steer a terminal or break UTF-8.
_UNSAFE = re.compile("[\x7f-\x9f\u2028\u2029\ud800-\udfff]")


def dump_json(value: object, *, indent: int | None = 2) -> str:
    """JSON with readable non-ASCII text and no raw control characters, ending in a newline."""
    text = json.dumps(value, ensure_ascii=False, indent=indent, default=str)
    return _UNSAFE.sub(lambda match: f"\\u{ord(match[0]):04x}", text) + "\n"
