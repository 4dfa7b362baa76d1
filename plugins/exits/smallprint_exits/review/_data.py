"""A result as the values that the page's script shows. Pieces are named by their index."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Any

import attrs

from smallprint import Piece, PieceOutcome, Result, ScopePreview, Span, lazy_pattern
from smallprint.text import find_amounts, utf8_length
from smallprint_exits.review._index import PieceIndex, Range
from smallprint_exits.review._suggestions import checked_reply

Data = dict[str, Any]

_MOST_CELLS = 6  # that can stand side by side
_LONGEST_ADDRESS = 300
# In bytes of UTF-8, so that each means about as many words in Chinese as in English.
_SHORT_LINE = 24
_LONG_PASSAGE = 240
_UNUSED_FIELDS = frozenset({"start", "end", "table_row", "by_markup"})
# A letter stands for each piece that is left out: `m` for a menu's link, a picture or code, and
# `s`, `p` or `l` for prose that is short, middling or long. A fold has three minor pieces or more.
_FOLD = lazy_pattern("[ms]{3,}")


def page_data(result: Result, reply: str | None) -> Data:
    evidence = result.evidence
    preview, index = evidence.preview, PieceIndex(evidence)
    outcomes: dict[PieceOutcome, int] = {}
    letters = list(map(_letter, index.pieces))
    previews = [_scope_preview(scope, index, letters, outcomes) for scope in preview.scopes]
    folded = {at for each in previews for fold in each["folds"] for at in range(*fold)}
    return {
        "title": result.metadata.title,
        "url": result.source.url,
        "pageLanguage": result.metadata.language,
        "sha256": result.source.sha256,
        "parser": result.parser,
        "held": result.held,
        "pieces": [
            _piece(piece, fixed=at in preview.unshowable, folded=at in folded)
            for at, piece in enumerate(index.pieces)
        ],
        "previews": previews,
        "outcomes": [outcome._asdict() for outcome in outcomes],
        "tableRows": list(_table_rows(index.pieces)),
        "scopes": [
            attrs.asdict(scope) | {"range": index.covered(Span(scope.start, scope.end))}
            for scope in evidence.scopes
        ],
        "doubts": [
            {"code": item.code, "message": item.message, "range": index.located(item.xpath)}
            for item in result.review
        ],
        "caveats": list(_caveats(result, index)),
        "reply": None if reply is None else checked_reply(reply, result, index),
        "earlier": _earlier(result, index),
    }


def _piece(piece: Piece, *, fixed: bool, folded: bool) -> Data:
    data = {key: value for key, value in vars(piece).items() if value if key not in _UNUSED_FIELDS}
    data["text"] = piece.text
    if fixed:
        data["fixed"] = True
    # A fold says how many prices it hides.
    if folded and not piece.inert and any(find_amounts(piece.text)):
        data["price"] = True
    if piece.addresses:
        data["addresses"] = [
            address[:_LONGEST_ADDRESS] + "…" * (len(address) > _LONGEST_ADDRESS)
            for address in piece.addresses
        ]
    return data


def _letter(piece: Piece) -> str:
    if piece.navigation or piece.media:
        return "m"
    size = utf8_length(piece.text)
    return "s" if size <= _SHORT_LINE else "p" if size < _LONG_PASSAGE else "l"


def _scope_preview(
    scope: ScopePreview, index: PieceIndex, letters: list[str], table: dict[PieceOutcome, int]
) -> Data:
    """Outcomes repeat, so each is written once and named by its place in `table`."""
    left_out = "".join(
        " " if fate != "omitted" or reason == "confirmed-xpath" else "m" if by_markup else letter
        for letter, (fate, reason, _, _, by_markup) in zip(letters, scope.outcomes, strict=True)
    )
    return {
        "xpath": scope.xpath,
        "root": index.covered(scope.root),
        "holds": [attrs.asdict(hold) for hold in scope.holds],
        "outcomes": [table.setdefault(outcome, len(table)) for outcome in scope.outcomes],
        "dependencies": [
            {
                "piece": each.piece,
                "on": list(filter(None, map(index.covered, each.on))),
                "onNotices": each.on_notices,
                "outcome": table.setdefault(each.outcome, len(table)),
            }
            for each in scope.dependencies
        ],
        "folds": [m.span() for m in _FOLD.finditer(left_out) if 2 * m[0].count("s") <= len(m[0])],
        # Long prose that a component left out is where a mistake would cost most.
        "passages": [] if scope.holds else [match.start() for match in re.finditer("l", left_out)],
    }


def _table_rows(pieces: Sequence[Piece]) -> Iterator[Range]:
    """Runs of a row's cells that are few and short enough to stand side by side."""
    start = 0
    for row, group in groupby(pieces, lambda piece: piece.table_row):
        sizes = [utf8_length(piece.text) for piece in group]
        if row and 1 < len(sizes) <= _MOST_CELLS and max(sizes) < _LONG_PASSAGE:
            yield start, start + len(sizes)
        start += len(sizes)


def _caveats(result: Result, index: PieceIndex) -> Iterator[Data]:
    """Those that are tied to a claim, in this result or in the preview."""
    found: dict[tuple[Range, str], dict[tuple[Range, str], Data]] = {}
    for placed in (*result.evidence.placed_caveats, *result.evidence.preview.caveats):
        for claim, span in zip(placed.caveat.claims, placed.claim_spans, strict=True):
            if (note := index.covered(placed.span)) and (where := index.covered(span)):
                # Alone, a cell such as "£8" says too little.
                nearest = " › ".join(claim.context.split(" › ")[-2:])
                context = nearest if len(claim.text) < _SHORT_LINE else ""
                shown = {"text": claim.text, "context": context, "tie": claim.tie, "range": where}
                claims = found.setdefault((note, placed.caveat.text), {})
                claims.setdefault((where, claim.text), shown)
    for (note, text), claims in sorted(found.items()):
        yield {"text": text, "range": note, "claims": list(claims.values())}


def _earlier(result: Result, index: PieceIndex) -> Data | None:
    """The decisions that made this result, for the next file to carry forward."""
    if (decisions := result.decisions) is None:
        return None
    verdicts = []
    for verdict in decisions.decisions:
        span = result.evidence.extent(verdict)
        saved = attrs.asdict(verdict, filter=lambda _, value: value is not None)
        saved["reviewer"] = verdict.reviewer or decisions.reviewer
        verdicts.append((span.end - span.start if span else 0, index.covered(span), saved))
    # The narrower decision wins, so it comes last.
    verdicts.sort(key=lambda entry: -entry[0])
    return {
        "reviewer": decisions.reviewer,
        "scope": decisions.scope or None,
        "decisions": [{"range": pieces, "saved": saved} for _, pieces, saved in verdicts],
    }
