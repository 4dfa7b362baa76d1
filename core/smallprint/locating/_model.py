"""What `locate` answers."""

from __future__ import annotations

from typing import Literal

import attrs

from smallprint.caveats import Caveat


@attrs.frozen
class Qualifier:
    """Words elsewhere in the page that bear on a quote."""

    kind: str
    """`footnote` or `caption`, or the kind of a notice."""
    text: str
    xpath: str
    hidden: bool = False


@attrs.frozen(kw_only=True)
class Match:
    """One place in the page."""

    text: str
    """The words as the page has them."""
    sentence: str
    fate: Literal["content", "notice", "omitted", "mixed"]
    """`mixed` when the words run across a boundary; `reason` is then that of the weakest part."""
    reason: str
    hidden: bool
    struck: bool
    """Whether any of the words is struck through, as an old price is."""
    xpath: str
    tail_of: str | None
    """The node that the words follow, when they stand loose in the element at `xpath`."""
    notes: tuple[Qualifier, ...]
    """The notes that the sentence refers to, and the caption and foot of its table or figure."""
    caveats: tuple[Caveat, ...] = ()
    """The caveats that are tied to these very words, each with only the claims that they touch."""
    context: str = ""
    """In the content, its headings, row, column or card, joined by ` › `."""
    start: int = attrs.field(repr=False)
    """The position in the page, comparable with that of a `Piece`."""


@attrs.frozen(kw_only=True)
class Location:
    """Where a quote stands. It is false when the quote is not in the snapshot."""

    quote: str
    matches: tuple[Match, ...]
    """Content first, then notices, then what was left out."""
    count: int
    """How many places there are, which may be more than `matches` lists."""
    whole_words: bool
    """False when the quote stands only inside longer words, as "can" does in "cannot"."""
    notices: tuple[Qualifier, ...]
    """The small print that is tied to no claim, and so may bear on the whole page."""
    nearest: Match | None = None
    """For an absent quote, the passage most like it."""
    shortened: bool = False
    """Whether the quote's `…` stands for words of the page. `Match.text` has them all."""

    @property
    def found(self) -> bool:
        return self.count > 0

    def __bool__(self) -> bool:
        return self.found

    def to_dict(self) -> dict[str, object]:
        """The form that `smallprint locate --json` prints."""
        fields = attrs.asdict(self, filter=lambda field, _: field.name != "start")
        return {"found": self.found, **fields}
