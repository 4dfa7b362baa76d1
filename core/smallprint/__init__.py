"""Turn a saved web page into clean content without losing the small print."""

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
from smallprint._evidence import Piece
from smallprint._files import write_atomically
from smallprint._hookspecs import hookimpl
from smallprint._json import dump_json
from smallprint._limits import Limits
from smallprint._pipeline import Pipeline, extract
from smallprint._result import Notice, Omission, Result
from smallprint._version import __version__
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
    "Hold",
    "InputError",
    "LimitError",
    "Limits",
    "Line",
    "Link",
    "Metadata",
    "Node",
    "Notice",
    "NoticeKind",
    "Omission",
    "Page",
    "Piece",
    "Pipeline",
    "PluginError",
    "Resolution",
    "Result",
    "ReviewItem",
    "Scope",
    "SelectorError",
    "SmallprintError",
    "Snapshot",
    "Span",
    "Verdict",
    "__version__",
    "dump_json",
    "extract",
    "hookimpl",
    "write_atomically",
]
