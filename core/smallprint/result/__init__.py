"""The result, its evidence and its stored form."""

from smallprint.result._audit import Audit
from smallprint.result._candidates import ScopeCandidate
from smallprint.result._evidence import Evidence, Piece
from smallprint.result._fields import Live, Notice, SnapshotInfo
from smallprint.result._result import Result, exits_of, provide_exits

__all__ = [
    "Audit",
    "Evidence",
    "Live",
    "Notice",
    "Piece",
    "Result",
    "ScopeCandidate",
    "SnapshotInfo",
    "exits_of",
    "provide_exits",
]
