"""The built-in parsers. They load through the `smallprint` entry-point group like any plugin."""

from smallprint.base import hookimpl
from smallprint.parsers._lxml import LxmlParser
from smallprint.parsers._selectolax import SelectolaxParser
from smallprint.parsers._slots import fill_slots, shadow_roots
from smallprint.parsers._streamed import place_parts, streamed_parts
from smallprint.parsers._unclosed import Unclosed, find_unclosed


@hookimpl
def smallprint_parsers() -> dict[str, type]:
    return {"lxml": LxmlParser, "selectolax": SelectolaxParser}
