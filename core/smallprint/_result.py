"""What a run gives: content, notices, the ledger of omissions and the doubts."""

from __future__ import annotations

import gc
from collections.abc import Callable, Mapping
from functools import cached_property
from typing import Any, Literal

import attrs

from smallprint._components import Link, NoticeKind, ReviewItem
from smallprint._config import Config
from smallprint._decisions import Decisions
from smallprint._errors import SmallprintError
from smallprint._evidence import Evidence
from smallprint._outlets import Outlets
from smallprint._registry import Registry
from smallprint.document import Document, Inline, block_text
from smallprint.locating import Location
from smallprint.metadata import Metadata
from smallprint.page._base import Base


@attrs.frozen
class Notice:
    """Small print rescued from outside the content."""

    kind: NoticeKind
    text: str
    xpath: str
    inlines: tuple[Inline, ...] = attrs.field(repr=False)
    """The same words with their links and styles."""
    reason: str
    component: str
    tail_of: str | None = None


@attrs.frozen
class Omission:
    """An entry of the ledger."""

    text: str
    """For a picture, its alternative text. For a script or style, its size and not its source."""
    xpath: str
    """The smallest element that holds the text."""
    reason: str
    component: str
    tail_of: str | None = None
    """The node that the text followed, when it stood loose in that element."""


@attrs.frozen(kw_only=True)
class SnapshotInfo:
    """The snapshot that a result was made from."""

    sha256: str
    url: str | None
    encoding: str
    origin: dict[str, str | int] = attrs.field(factory=dict, hash=False)

    @property
    def fetch_verified(self) -> Literal[False]:
        """The URL is only declared."""
        return False


@attrs.frozen
class Live:
    """What only the run that made a result can give. It is neither stored nor pickled."""

    evidence: Evidence
    outlets: Outlets
    deferred: Mapping[str, Callable[[], object]]
    """How to work out each field of the result that waits until it is first read."""

    def __reduce__(self) -> tuple[Any, ...]:
        return type(None), ()


@attrs.frozen(kw_only=True, slots=False, getstate_setstate=True)
class Result:
    """A candidate for review. Each piece of the page's text is in exactly one of `document`,
    `notices` and `omitted`."""

    source: SnapshotInfo
    held: bool
    """True when there is no content to give. The first item of `review` says why."""
    scope: str | None
    """The XPath of the scope's root, if one was selected."""
    metadata: Metadata
    document: Document = attrs.field(repr=False)
    notices: tuple[Notice, ...]
    omitted: tuple[Omission, ...] = attrs.field(repr=False)
    review: tuple[ReviewItem, ...]
    links: tuple[Link, ...] = attrs.field(repr=False)
    base: Base = attrs.field(repr=False)
    decisions: Decisions | None = attrs.field(repr=False)
    """The reviewer's decisions that were applied."""
    config: Config = attrs.field(repr=False)
    versions: dict[str, str] = attrs.field(repr=False, hash=False)
    _live: Live | None = attrs.field(default=None, eq=False, repr=False)

    @classmethod
    def _deferring(
        cls,
        deferred: Mapping[str, Callable[[], object]],
        *,
        evidence: Evidence,
        outlets: Outlets,
        **fields: Any,
    ) -> Result:
        """A caller who wants only the content does not pay for the ledger or the metadata."""
        fields |= dict.fromkeys(deferred)
        result = cls(**fields, live=Live(evidence, outlets, deferred))
        for name in deferred:
            object.__delattr__(result, name)
        return result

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
        if self._live is None:
            raise SmallprintError(
                "this result was reloaded and has no raw evidence, which the audit and other"
                " views of the whole page need; extract the snapshot again"
            )
        return self._live.evidence

    def render(self, exit: str = "markdown") -> str:
        """The result in the format of the exit with this name."""
        # The pause of `Pipeline.run` goes on here, before any new object can set off a scan.
        collecting = gc.isenabled()
        gc.disable()
        try:
            return self._outlets().render(self, exit)
        finally:
            if collecting:
                gc.enable()

    def locate(self, quote: str) -> Location:
        """Where a quote stands in the page, its fate, and what qualifies it."""
        return self.evidence.locate(quote)

    def publish(
        self, publisher: str, *, progress: Callable[[str], None] | None = None, **options: Any
    ) -> str:
        """Write the result somewhere, and say where. `options` override the configured ones."""
        return self._outlets().publish(self, publisher, progress or (lambda step: None), options)

    def to_json(self) -> str:
        from smallprint._stored import dump_result  # builds converters that most runs never use

        return dump_result(self)

    @classmethod
    def from_json(cls, text: str | bytes) -> Result:
        """Load what the `json` exit wrote. Raises `InputError` if it is anything else."""
        from smallprint._stored import load_result

        return load_result(text)

    def _outlets(self) -> Outlets:
        """A reloaded result needs only its exit: the plugins that made it may not be here."""
        return self._live.outlets if self._live else Outlets(Registry(), self.config.options)


def _defer(name: str) -> None:
    field = cached_property(lambda result: result._live.deferred[name]())
    field.__set_name__(Result, name)
    setattr(Result, name, field)


for _name in ("metadata", "omitted", "review"):
    _defer(_name)
