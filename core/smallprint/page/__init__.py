"""The flat, read-only view of a parsed page."""

from smallprint.page._appearance import UNSTYLED, Appearance
from smallprint.page._base import Base
from smallprint.page._characters import Characters, TextRange
from smallprint.page._claimed import with_claimed_base
from smallprint.page._edited import PageEdit
from smallprint.page._flat_tree import Nodes
from smallprint.page._machine_data import Entity, listed
from smallprint.page._notes import Mark, NoteLink, NoteSpan
from smallprint.page._page import Node, Page, SelectorError, attach_style_sheets
from smallprint.page._page_sheets import FindSheet, imported_sheets, linked_sheets
from smallprint.page._prose import Atoms, Inert, Line, inert_texts
from smallprint.page._rules import (
    BLOCKS,
    COMMENT,
    HEADINGS,
    LISTS,
    PREFORMATTED,
    SOURCE_CODE,
    AtomKind,
    collapse,
    embedded_kind,
    visible_text,
)
from smallprint.page.structure import Structure, TableRow
