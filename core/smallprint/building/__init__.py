"""Builds the Document once fates are settled. Every question about markup is answered here."""

from smallprint.building._context import BuildContext
from smallprint.building._struck import struck_mask
from smallprint.building._walker import build_content, build_excerpt

__all__ = ["BuildContext", "build_content", "build_excerpt", "struck_mask"]
