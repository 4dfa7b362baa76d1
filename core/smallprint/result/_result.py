"""What a run gives: content, notices, the ledger of omissions and the doubts."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any, ClassVar

import attrs

from smallprint.accounting import Omission, ReviewItem
from smallprint.base import InputError, SmallprintError
from smallprint.caveats import Caveat
from smallprint.metadata import Metadata
from smallprint.result._chunks import Chunk, ChunkOptions
from smallprint.result._evidence import Evidence
from smallprint.result._fields import Exits, ResultFields
from smallprint.result._offer import Offer

if TYPE_CHECKING:
    from smallprint.changes import Diff, Version
    from smallprint.checking import CheckReport
    from smallprint.locating import Location

ExitsFactory = Callable[[Mapping[str, Mapping[str, Any]]], Exits]


def _on_first_read(name: str) -> Any:
    """A field that may be given as a function, which is called once."""

    def read(result: Result) -> Any:
        values = vars(result)
        if callable(value := values[name]):
            value = values[name] = value()
        return value

    return property(read)


class Result(ResultFields):
    """A candidate for review. Each piece of the page's text is in exactly one of `document`,
    `notices` and `omitted`.

    A run gives `metadata`, `caveats`, `offer`, `omitted` and `review` as functions, so that a
    caller who wants only the content does not pay for them.
    """

    _installed_exits: ClassVar[ExitsFactory]

    metadata: Metadata = _on_first_read("metadata")
    caveats: tuple[Caveat, ...] = _on_first_read("caveats")
    offer: Offer | None = _on_first_read("offer")
    omitted: tuple[Omission, ...] = _on_first_read("omitted")
    review: tuple[ReviewItem, ...] = _on_first_read("review")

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
        return attrs.evolve(self, live=self._live and attrs.evolve(self._live, evidence=None))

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

        return load_result(text, cls)

    def __getstate__(self) -> dict[str, Any]:
        return attrs.asdict(self, recurse=False) | {"_live": None}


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
    return result._live.exits if result._live else Result._installed_exits(result.config.options)


def provide_exits(factory: ExitsFactory) -> None:
    """Say how a result that no run made finds the installed exits."""
    Result._installed_exits = factory
