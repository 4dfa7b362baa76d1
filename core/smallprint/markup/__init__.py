"""The values in which a markup reader says what some markup means."""

from smallprint.markup._answers import (
    Answer,
    Deferred,
    Doubt,
    Join,
    Move,
    Note,
    ReadAs,
    Replace,
    Requires,
    Shown,
    Unit,
)
from smallprint.markup._extents import Element, Extent, Span
from smallprint.markup._markup import Markup
from smallprint.markup._roles import (
    CalloutRole,
    CellRole,
    CodeRole,
    FormulaRole,
    ItemRole,
    LinkRole,
    MediaRole,
    PostRole,
    Role,
    TexRole,
    ThreadRole,
)

__all__ = [
    "Answer",
    "CalloutRole",
    "CellRole",
    "CodeRole",
    "Deferred",
    "Doubt",
    "Element",
    "Extent",
    "FormulaRole",
    "ItemRole",
    "Join",
    "LinkRole",
    "Markup",
    "MediaRole",
    "Move",
    "Note",
    "PostRole",
    "ReadAs",
    "Replace",
    "Requires",
    "Role",
    "Shown",
    "Span",
    "TexRole",
    "ThreadRole",
    "Unit",
]
