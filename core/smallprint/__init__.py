"""Turn a web page into clean content without losing the small print."""

from importlib import import_module
from typing import TYPE_CHECKING

from smallprint.accounting import (
    Decision,
    Decisions,
    Extent,
    Hold,
    Link,
    NoticeKind,
    Omission,
    Resolution,
    ReviewItem,
    Scope,
    Span,
    Verdict,
)
from smallprint.base import (
    ConfigError,
    InputError,
    LimitError,
    Limits,
    ModelLoader,
    PluginError,
    SmallprintError,
    __version__,
    clean_address,
    dump_json,
    hookimpl,
    lazy_pattern,
    write_atomically,
)
from smallprint.caveats import Caveat, Claim, PageText, SmallPrint, TextRange, Tie
from smallprint.config import Config
from smallprint.hooks import (
    ChunkingExit,
    ExclusionPolicy,
    Exit,
    ExitRegistry,
    LinkResolver,
    MarkupReader,
    Parser,
    Publisher,
    Registry,
    ScopeSelector,
    TieFinder,
    VerifiableExit,
)
from smallprint.metadata import (
    DeclaredOffer,
    DeclaredProduct,
    Metadata,
    declared_products,
    declares_work,
)
from smallprint.page import (
    BLOCKS,
    HEADINGS,
    PREFORMATTED,
    Appearance,
    AtomKind,
    Atoms,
    Base,
    Entity,
    Inert,
    Line,
    Mark,
    Node,
    Nodes,
    NoteLink,
    Page,
    SelectorError,
    Structure,
    collapse,
)
from smallprint.pipeline import Pipeline, extract, locate
from smallprint.result import (
    Chunk,
    ChunkOptions,
    Evidence,
    Locator,
    Notice,
    Offer,
    Result,
    provide_exits,
)
from smallprint.sources import Snapshot

if TYPE_CHECKING:
    from smallprint.changes import Change, Diff
    from smallprint.checking import (
        CheckReport,
        Finding,
        SentenceSources,
        SourcePassage,
        check_summary,
    )
    from smallprint.fetching import fetch
    from smallprint.locating import Location, Match, Qualifier
    from smallprint.result.audit import Audit
    from smallprint.result.candidates import ScopeCandidate
    from smallprint.result.pieces import Piece
    from smallprint.result.preview import Dependency, PieceOutcome, Preview, ScopePreview
else:

    def __getattr__(name: str) -> object:
        for module, names in _IMPORTED_LATE.items():
            if name in names:
                return getattr(import_module(f"smallprint.{module}"), name)
        raise AttributeError(f"module 'smallprint' has no attribute {name!r}")


# Few runs use these, and defining their classes would slow every start of the command.
_IMPORTED_LATE = {
    "changes": ("Change", "Diff"),
    "checking": ("CheckReport", "Finding", "SentenceSources", "SourcePassage", "check_summary"),
    "fetching": ("fetch",),
    "locating": ("Location", "Match", "Qualifier"),
    "result.audit": ("Audit",),
    "result.candidates": ("ScopeCandidate",),
    "result.pieces": ("Piece",),
    "result.preview": ("Dependency", "PieceOutcome", "Preview", "ScopePreview"),
}

provide_exits(lambda options: ExitRegistry(Registry(), options))

__all__ = [
    "BLOCKS",
    "HEADINGS",
    "PREFORMATTED",
    "Appearance",
    "AtomKind",
    "Atoms",
    "Audit",
    "Base",
    "Caveat",
    "Change",
    "CheckReport",
    "Chunk",
    "ChunkOptions",
    "ChunkingExit",
    "Claim",
    "Config",
    "ConfigError",
    "Decision",
    "Decisions",
    "DeclaredOffer",
    "DeclaredProduct",
    "Dependency",
    "Diff",
    "Entity",
    "Evidence",
    "ExclusionPolicy",
    "Exit",
    "Extent",
    "Finding",
    "Hold",
    "Inert",
    "InputError",
    "LimitError",
    "Limits",
    "Line",
    "Link",
    "LinkResolver",
    "Location",
    "Locator",
    "Mark",
    "MarkupReader",
    "Match",
    "Metadata",
    "ModelLoader",
    "Node",
    "Nodes",
    "NoteLink",
    "Notice",
    "NoticeKind",
    "Offer",
    "Omission",
    "Page",
    "PageText",
    "Parser",
    "Piece",
    "PieceOutcome",
    "Pipeline",
    "PluginError",
    "Preview",
    "Publisher",
    "Qualifier",
    "Resolution",
    "Result",
    "ReviewItem",
    "Scope",
    "ScopeCandidate",
    "ScopePreview",
    "ScopeSelector",
    "SelectorError",
    "SentenceSources",
    "SmallPrint",
    "SmallprintError",
    "Snapshot",
    "SourcePassage",
    "Span",
    "Structure",
    "TextRange",
    "Tie",
    "TieFinder",
    "Verdict",
    "VerifiableExit",
    "__version__",
    "check_summary",
    "clean_address",
    "collapse",
    "declared_products",
    "declares_work",
    "dump_json",
    "extract",
    "fetch",
    "hookimpl",
    "lazy_pattern",
    "locate",
    "write_atomically",
]
