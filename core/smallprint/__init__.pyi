"""The public names. Each is imported when it is first used."""

# ruff: noqa: I001 (it would give each name a statement of its own)

from .accounting import (
    Decision as Decision,
    Decisions as Decisions,
    Extent as Extent,
    Hold as Hold,
    Link as Link,
    NoticeKind as NoticeKind,
    Omission as Omission,
    Resolution as Resolution,
    ReviewItem as ReviewItem,
    Scope as Scope,
    Span as Span,
    Verdict as Verdict,
)
from .base import (
    ConfigError as ConfigError,
    InputError as InputError,
    LimitError as LimitError,
    Limits as Limits,
    ModelLoader as ModelLoader,
    PluginError as PluginError,
    SmallprintError as SmallprintError,
    __version__ as __version__,
    clean_address as clean_address,
    dump_json as dump_json,
    hookimpl as hookimpl,
    lazy_pattern as lazy_pattern,
    write_atomically as write_atomically,
)
from .caveats import (
    Caveat as Caveat,
    Claim as Claim,
    PageText as PageText,
    SmallPrint as SmallPrint,
    TextRange as TextRange,
    Tie as Tie,
)
from .changes import Change as Change, Diff as Diff
from .checking import (
    CheckReport as CheckReport,
    Finding as Finding,
    SentenceSources as SentenceSources,
    SourcePassage as SourcePassage,
    check_summary as check_summary,
)
from .config import Config as Config
from .fetching import fetch as fetch
from .hooks import (
    ChunkingExit as ChunkingExit,
    ExclusionPolicy as ExclusionPolicy,
    Exit as Exit,
    LinkResolver as LinkResolver,
    MarkupReader as MarkupReader,
    Parser as Parser,
    Publisher as Publisher,
    ScopeSelector as ScopeSelector,
    TieFinder as TieFinder,
    VerifiableExit as VerifiableExit,
)
from .locating import Location as Location, Match as Match, Qualifier as Qualifier
from .metadata import (
    DeclaredOffer as DeclaredOffer,
    DeclaredProduct as DeclaredProduct,
    Metadata as Metadata,
    declared_products as declared_products,
    declares_work as declares_work,
)
from .page import (
    BLOCKS as BLOCKS,
    HEADINGS as HEADINGS,
    PREFORMATTED as PREFORMATTED,
    Appearance as Appearance,
    AtomKind as AtomKind,
    Atoms as Atoms,
    Base as Base,
    Entity as Entity,
    Inert as Inert,
    Line as Line,
    Mark as Mark,
    Node as Node,
    Nodes as Nodes,
    NoteLink as NoteLink,
    Page as Page,
    SelectorError as SelectorError,
    Structure as Structure,
    collapse as collapse,
)
from .pipeline import Pipeline as Pipeline, extract as extract, locate as locate
from .result import (
    Chunk as Chunk,
    ChunkOptions as ChunkOptions,
    Evidence as Evidence,
    Locator as Locator,
    Notice as Notice,
    Offer as Offer,
    Result as Result,
)
from .result.audit import Audit as Audit
from .result.candidates import ScopeCandidate as ScopeCandidate
from .result.pieces import Piece as Piece
from .result.preview import (
    Dependency as Dependency,
    PieceOutcome as PieceOutcome,
    Preview as Preview,
    ScopePreview as ScopePreview,
)
from .sources import Snapshot as Snapshot
