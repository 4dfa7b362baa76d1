"""lxml parses control characters, but refuses to store them."""

from smallprint.base import lazy_pattern

_NOT_XML = lazy_pattern("[\x00-\x08\x0b\x0e-\x1f\ufffe\uffff]")


def storable(text: str) -> str:
    """The text without them. Only a form feed shows, as a space."""
    return _NOT_XML.sub("", text.replace("\f", " "))
