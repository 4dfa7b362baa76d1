"""The result, its evidence and its stored form."""

from smallprint.result._audit import Audit
from smallprint.result._candidates import ScopeCandidate
from smallprint.result._chunks import Chunk, ChunkOptions, Locator
from smallprint.result._evidence import Evidence
from smallprint.result._fields import Live, Notice, SnapshotInfo
from smallprint.result._pieces import Piece, read_pieces
from smallprint.result._preview import Dependency, Outcome, Preview, Previewer, ScopePreview
from smallprint.result._result import Result, exits_of, provide_exits

__all__ = [
    "Audit",
    "Chunk",
    "ChunkOptions",
    "Dependency",
    "Evidence",
    "Live",
    "Locator",
    "Notice",
    "Outcome",
    "Piece",
    "Preview",
    "Previewer",
    "Result",
    "ScopeCandidate",
    "ScopePreview",
    "SnapshotInfo",
    "exits_of",
    "provide_exits",
    "read_pieces",
]
