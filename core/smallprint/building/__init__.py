"""Builds the Document from settled fates. It knows HTML, ARIA and CSS, and no convention."""

from smallprint.building._content import build_content, build_excerpt
from smallprint.building._context import BuildContext
from smallprint.building._headline import with_headline
from smallprint.building._media import MediaReader
from smallprint.building._spacing import is_struck, separator, spell_prices, struck_mask
