"""What a run gives: content, notices, the ledger of omissions and the doubts."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from functools import cached_property
from importlib import import_module
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, Protocol, cast

import attrs

from smallprint.accounting import Decisions, Link, Omission, ReviewItem
from smallprint.base import InputError, SmallprintError
from smallprint.caveats import Caveat
from smallprint.config import Config
from smallprint.document import Document, ReadBack, block_text
from smallprint.metadata import Metadata
from smallprint.page import Base
from smallprint.result._evidence import Evidence
from smallprint.result._values import Chunk, ChunkOptions, Notice, Offer, SnapshotInfo

if TYPE_CHECKING:
    from smallprint.changes import Diff, Version
    from smallprint.checking import CheckReport
    from smallprint.locating import Location


class Exits(Protocol):
    """The exits and publishers that a result can be handed to. A higher floor provides them."""

    def render(self, result: Result, name: str) -> str: ...

    def chunks(self, result: Result, options: ChunkOptions) -> list[Chunk]: ...

    def verifiable(self) -> list[str]: ...

    def read_back(self, result: Result, name: str) -> ReadBack: ...

    def publish(
        self, result: Result, name: str, progress: Callable[[str], None], given: Mapping[str, Any]
    ) -> str: ...


class Live(NamedTuple):
    """What only the run that made a result can give. It is neither stored nor pickled."""

    evidence: Evidence | None
    exits: Exits


@attrs.frozen(kw_only=True, slots=False)
class Result:
    """A candidate for review. Each piece of the page's text is in exactly one of `document`,
    `notices` and `omitted`.
    """

    source: SnapshotInfo
    held: bool
    """True when there is no content to give. The first item of `review` says why."""
    partial: str | None = None
    """Why the content is only a part of the whole, if a `partial-content` item says that it is."""
    scope: str | None
    """The XPath of the scope's root, if one was selected."""
    metadata: Metadata
    document: Document = attrs.field(repr=False)
    notices: tuple[Notice, ...]
    caveats: tuple[Caveat, ...] = attrs.field(
        default=attrs.Factory(
            lambda self: tuple(notice.as_caveat() for notice in self.notices), takes_self=True
        ),
        repr=False,
    )
    """All the small print that reaches the reader. A result stored without it gives its notices."""
    offer: Offer | None = attrs.field(default=None, repr=False)
    """What the page's one product costs. `None` on any other page, and when unsure."""
    omitted: tuple[Omission, ...] = attrs.field(repr=False)
    review: tuple[ReviewItem, ...]
    links: tuple[Link, ...] = attrs.field(repr=False)
    base: Base = attrs.field(repr=False)
    decisions: Decisions | None = attrs.field(repr=False)
    """The reviewer's decisions that were applied."""
    config: Config = attrs.field(repr=False)
    versions: dict[str, str] = attrs.field(repr=False, hash=False)
    _live: Live | None = attrs.field(default=None, eq=False, repr=False)

    @property
    def status(self) -> Literal["needs_review"]:
        return "needs_review"

    @property
    def parser(self) -> str:
        """The parser whose tree the locators point into."""
        return self.config.parser

    @cached_property
    def text(self) -> str:
        """The main content as plain text, with no notices, labels or markup."""
        notes = (block for note in self.document.footnotes for block in note.blocks)
        return block_text((*self.document.blocks, *notes))

    @property
    def evidence(self) -> Evidence:
        """The page's raw text and each piece's fate. Only a result fresh from a run has it."""
        if self._live is None or self._live.evidence is None:
            raise SmallprintError(
                f"this result was {'detached from its page' if self._live else 'reloaded'} and has"
                " no raw evidence, which the audit and other views of the whole page need;"
                " extract the snapshot again"
            )
        return self._live.evidence

    def without_evidence(self) -> Result:
        """An equal result that lets the parsed page be freed, and still has this run's exits."""
        return attrs.evolve(self, live=self._live and self._live._replace(evidence=None))

    def render(self, exit: str = "markdown") -> str:
        """The result in the format of the exit with this name."""
        return exits_of(self).render(self, exit)

    def chunks(self, **options: Any) -> list[Chunk]:
        """The result in parts for an index. The options are the fields of `ChunkOptions`."""
        return exits_of(self).chunks(self, ChunkOptions(**options))

    def locate(self, quote: str) -> Location:
        """Where a quote stands in the page, its fate, and what qualifies it."""
        return self.evidence.locate(quote)

    def check(self, summary: str) -> CheckReport:
        """What a summary, plain or in Markdown, drops or gets wrong of this page."""
        from smallprint.checking import check_summary

        return check_summary([self], summary)

    def diff(self, new: Result, *, same_page: bool = False) -> Diff:
        """What changed from this snapshot of a page to a later one.

        Raises `InputError` if either is held, or if they look unrelated and `same_page` is false.
        """
        from smallprint.changes import compare

        if not isinstance(new, Result):
            raise TypeError(
                f"diff takes a Result, not {type(new).__name__}; extract the page first"
            )
        return compare(_version(self, "old"), _version(new, "new"), same_page=same_page)

    def publish(
        self, publisher: str, *, progress: Callable[[str], None] | None = None, **options: Any
    ) -> str:
        """Write the result somewhere, and say where. `options` override the configured ones."""
        return exits_of(self).publish(self, publisher, progress or (lambda step: None), options)

    def to_json(self) -> str:
        from smallprint.result.stored import dump_result

        return dump_result(self)

    @classmethod
    def from_json(cls, text: str | bytes) -> Result:
        """Load what the `json` exit wrote. Raises `InputError` if it is anything else."""
        from smallprint.result.stored import load_result

        result: Result = load_result(text, cls)
        return result

    def __getstate__(self) -> dict[str, Any]:
        return attrs.asdict(self, recurse=False) | {"_live": None}


def _on_first_read(name: str) -> property:
    def read(result: Result) -> Any:
        if callable(value := vars(result)[name]):
            value = vars(result)[name] = value()
        return value

    return property(read)


# A run gives these fields as functions, so that a caller who wants only the content does not pay.
for _name in ("metadata", "caveats", "offer", "omitted", "review"):
    setattr(Result, _name, _on_first_read(_name))


def _version(result: Result, name: str) -> Version:
    from smallprint.changes import Version

    if result.held:
        reason = result.review[0].message
        raise InputError(f"the {name} page is held for review, so nothing was compared: {reason}")
    names = (result.source.url, result.metadata.canonical_url, result.metadata.title)
    return Version(
        document=result.document,
        notices=result.notices,
        caveats=result.caveats,
        omitted=result.omitted,
        names=frozenset(filter(None, names)),
    )


def exits_of(result: Result) -> Exits:
    """A reloaded result needs only its exit: the plugins that made it may not be here."""
    if result._live:
        return result._live.exits
    # The registry lies on a higher floor, so it is looked up by name.
    return cast(Exits, import_module("smallprint.hooks").installed_exits(result.config.options))
