"""Turn a saved web page into clean content without losing the small print."""

from smallprint._candidates import ScopeCandidate
from smallprint._components import (
    Decision,
    Hold,
    Link,
    NoticeKind,
    Resolution,
    ReviewItem,
    Scope,
    Span,
)
from smallprint._config import Config
from smallprint._decisions import Decisions, Verdict
from smallprint._errors import ConfigError, InputError, LimitError, PluginError, SmallprintError
from smallprint._evidence import Evidence, Piece
from smallprint._files import write_atomically
from smallprint._hookspecs import hookimpl
from smallprint._json import dump_json
from smallprint._limits import Limits
from smallprint._pipeline import Pipeline, extract, locate
from smallprint._result import Notice, Omission, Result
from smallprint._version import __version__
from smallprint.locating import Location, Match, Qualifier
from smallprint.metadata import Metadata
from smallprint.page._page import Node, Page, SelectorError
from smallprint.page._prose import Line
from smallprint.page._rules import AtomKind
from smallprint.sources._snapshot import Snapshot

__all__ = [
    "AtomKind",
    "Config",
    "ConfigError",
    "Decision",
    "Decisions",
    "Evidence",
    "Hold",
    "InputError",
    "LimitError",
    "Limits",
    "Line",
    "Link",
    "Location",
    "Match",
    "Metadata",
    "Node",
    "Notice",
    "NoticeKind",
    "Omission",
    "Page",
    "Piece",
    "Pipeline",
    "PluginError",
    "Qualifier",
    "Resolution",
    "Result",
    "ReviewItem",
    "Scope",
    "ScopeCandidate",
    "SelectorError",
    "SmallprintError",
    "Snapshot",
    "Span",
    "Verdict",
    "__version__",
    "dump_json",
    "extract",
    "hookimpl",
    "locate",
    "write_atomically",
]
