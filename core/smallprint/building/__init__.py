"""Builds the Document once fates are settled. Every question about markup is answered here."""

from smallprint.building._content import build_content, build_excerpt
from smallprint.building._context import BuildContext
from smallprint.building._headline import with_headline
from smallprint.building._spacing import separator
from smallprint.building._struck import is_struck, struck_mask

__all__ = [
    "BuildContext",
    "build_content",
    "build_excerpt",
    "is_struck",
    "separator",
    "struck_mask",
    "with_headline",
]
