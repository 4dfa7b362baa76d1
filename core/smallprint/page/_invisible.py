"""Characters that no reader sees, in which a page can spell a message for a language model."""

from __future__ import annotations

from smallprint.base import lazy_pattern

_TAGS = "\U000e0000-\U000e007f"
_SELECTORS = "\ufe00-\ufe0f"
_HAN_SELECTORS = "\U000e0100-\U000e01ef"
_ZERO_WIDTH = "\u034f\u180e\u200b-\u200f\u2060-\u2064\u206a-\u206f\ufeff"
_INVISIBLE = f"{_TAGS}{_SELECTORS}{_HAN_SELECTORS}{_ZERO_WIDTH}"
# The Unicode tags that make the only three flags that are spelt with them.
_FLAGS = tuple(
    "".join(chr(0xE0000 + ord(letter)) for letter in f"{region}\x7f")
    for region in ("gbeng", "gbsct", "gbwls")
)
_BLACK_FLAG = "\U0001f3f4"
_FIRST_HAN = "\u2e80"
# Spelling, direction and emoji need one or two such characters in a row, and rarely three.
_LONGEST_HONEST_RUN = 3
# A search for one character is several times as quick as one for a run.
_ONE = lazy_pattern(f"[{_INVISIBLE}]")
_RUN = lazy_pattern(f"[{_INVISIBLE}]+")
_TAG = lazy_pattern(f"[{_TAGS}]")
_SELECTOR = lazy_pattern(f"[{_SELECTORS}{_HAN_SELECTORS}]")
_TAGS_AS_ASCII = {0xE0000 + code: code for code in range(0x20, 0x7F)}


def has_invisible(text: str) -> bool:
    return not text.isascii() and _ONE.search(text) is not None


def split_invisible(text: str) -> tuple[str, str]:
    """The text without the invisible characters that carry a message, and those characters."""
    kept, removed, reached = [], [], 0
    for run in _RUN.finditer(text):
        start, end = run.span()
        start += _needed(text[max(start - 1, 0) : start], run[0])
        kept.append(text[reached:start])
        removed.append(text[start:end])
        reached = end
    return "".join(kept) + text[reached:], "".join(removed)


def describe_invisible(characters: str) -> str:
    """How many there are, and what those that are Unicode tags spell."""
    spelt = "".join(chr(_TAGS_AS_ASCII[c]) for c in map(ord, characters) if c in _TAGS_AS_ASCII)
    count = f"{len(characters):,} invisible character{'s' * (len(characters) > 1)}"
    return f"({count}) {' '.join(spelt.split())}".rstrip()


def _needed(base: str, run: str) -> int:
    """How many of a run of invisible characters the character before them needs."""
    if base == _BLACK_FLAG and run.startswith(_FLAGS):
        return len(_FLAGS[0])
    selectors = _SELECTOR.findall(run)
    # A selector picks a form of a symbol or of a Han character, never of a Latin letter.
    is_misplaced = any(
        base < _FIRST_HAN if selector > "\uffff" else base.isascii() and base.isalpha()
        for selector in set(selectors)
    )
    # One character that is repeated is padding, and says nothing.
    is_code = len(set(run)) > 1 and (len(run) > _LONGEST_HONEST_RUN or len(set(selectors)) > 1)
    if is_misplaced or is_code or _TAG.search(run):
        return int(run[0] == "\ufe0f" and not base.isascii())
    return len(run)
