"""The words that say what a sentence is about."""

from __future__ import annotations

from smallprint import lazy_pattern

_LONGEST = 500  # characters; a longer sentence is read to here
_STEM = 6
_WORD = lazy_pattern(r"[^\W\d\u3400-\u9fff]{4,}")
_THREE_HAN = lazy_pattern(r"(?=([\u3400-\u9fff]{3}))")
_COMMON = frozenset(
    """about after all also and any are based been before being between both but can could does
    each for from has have however into its just keep like make many may might mind more most much
    must need not note only other our over please should some such than that the their them then
    there these they this those through very what when where which while will with would you
    your""".split()
)
_PROMISE = lazy_pattern(
    r"\b(?:offers?|provides?|allows?|includes?|can|free|best|easy|ideal|supports?|covers?|saves?"
    r"|helps?|lets|gives?|\d+)\b|可以|免费|提供|支持|有助|\d"
)


def is_promise(sentence: str) -> bool:
    return _PROMISE.search(sentence[:_LONGEST].lower()) is not None


def terms(words: str) -> set[str]:
    """The stems of a sentence's words, or each three Chinese characters in a row."""
    text = words[:_LONGEST].lower()
    found = _WORD.findall(text)
    stems = {word.removesuffix("s")[:_STEM] for word in found if word not in _COMMON}
    if not text.isascii():
        stems.update(_THREE_HAN.findall(text))
    return stems
