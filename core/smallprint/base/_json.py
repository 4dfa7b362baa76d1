"""JSON as every exit writes it."""

import json
from itertools import islice

from smallprint.base._patterns import lazy_pattern

# JSON escapes the C0 controls itself. These could still steer a terminal or break UTF-8.
_UNSAFE = lazy_pattern("[\x7f-\x9f\u2028\u2029\ud800-\udfff]")


def dump_json(value: object, *, indent: int | None = 2) -> str:
    """JSON with readable non-ASCII text and no raw control characters, ending in a newline."""
    encoder = json.JSONEncoder(ensure_ascii=False, indent=indent, default=str)
    if indent is None:
        text = encoder.encode(value)
    else:
        # `encode` would keep every token as a string of its own, at several times the memory.
        tokens = encoder.iterencode(value)
        text = "".join(iter(lambda: "".join(islice(tokens, 10_000)), ""))
    return _UNSAFE.sub(lambda match: f"\\u{ord(match[0]):04x}", text) + "\n"
