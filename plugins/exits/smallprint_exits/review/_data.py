"""A result as the values that the page's script shows. Pieces are named by their index."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Any

import attrs

from smallprint import Piece, PieceOutcome, Result, ScopePreview, Span
from smallprint.text import find_amounts, utf8_length
from smallprint_exits.prompt.reply import Reply
from smallprint_exits.review._index import PieceIndex, Range
from smallprint_exits.review._suggestions import SuggestionChecker

Data = dict[str, Any]

_SHORTEST_FOLD, _MOST_CELLS = 3, 6
# In bytes of UTF-8, so that each means about as many words in Chinese as in English.
_SHORT_LINE, _LONG_PASSAGE, _LONGEST_ADDRESS = 24, 240, 300
_SHOWN_FIELDS = sorted(attrs.fields_dict(Piece).keys() - {"start", "end", "table_row", "by_markup"})


def page_data(result: Result, reply: Reply | None) -> Data:
    evidence = result.evidence
    preview, index = evidence.preview, PieceIndex(evidence)
    checker = SuggestionChecker(result, index)
    outcomes: dict[PieceOutcome, int] = {}
    previews = [_scope_preview(scope, index, outcomes) for scope in preview.scopes]
    return {
        "title": result.metadata.title,
        "url": result.source.url,
        "pageLanguage": result.metadata.language,
        "sha256": result.source.sha256,
        "parser": result.parser,
        "held": result.held,
        "pieces": [
            _piece(piece, fixed=at in preview.unshowable) for at, piece in enumerate(index.pieces)
        ],
        "previews": previews,
        "outcomes": [attrs.asdict(outcome) for outcome in outcomes],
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
        "reply": reply
        and {"suggestions": list(map(checker.check, reply.suggestions)), "unread": reply.unread},
        "earlier": _earlier(result, index),
    }


def _piece(piece: Piece, *, fixed: bool) -> Data:
    data = {name: value for name in _SHOWN_FIELDS if (value := getattr(piece, name))}
    data["text"] = piece.text
    data["fixed"] = fixed
    data["price"] = not piece.inert and any(find_amounts(piece.text))
    data["addresses"] = [_shortened(address) for address in piece.addresses]
    return {key: value for key, value in data.items() if value or key == "text"}


def _shortened(address: str) -> str:
    return address if len(address) <= _LONGEST_ADDRESS else address[:_LONGEST_ADDRESS] + "…"


def _scope_preview(scope: ScopePreview, index: PieceIndex, table: dict[PieceOutcome, int]) -> Data:
    """Outcomes repeat, so each is written once and named by its place in `table`."""
    pairs = list(zip(index.pieces, scope.outcomes, strict=True))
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
        "folds": list(_folds(pairs)),
        "passages": [at for at, pair in enumerate(pairs) if _is_long_passage(*pair)],
    }


def _folds(pairs: Sequence[tuple[Piece, PieceOutcome]]) -> Iterator[Range]:
    """Runs of left-out links and code, with the short labels that stand among them."""
    start = 0
    for foldable, group in groupby(pairs, lambda pair: _is_foldable(*pair)):
        run = list(group)
        plain = sum(_is_prose(*pair) for pair in run)
        if foldable and len(run) >= _SHORTEST_FOLD and 2 * plain <= len(run):
            yield start, start + len(run)
        start += len(run)


def _is_prose(piece: Piece, outcome: PieceOutcome) -> bool:
    return not (outcome.by_markup or piece.navigation or piece.media)


def _is_foldable(piece: Piece, outcome: PieceOutcome) -> bool:
    minor = not _is_prose(piece, outcome) or utf8_length(piece.text) <= _SHORT_LINE
    return minor and outcome.fate == "omitted" and outcome.reason != "confirmed-xpath"


def _is_long_passage(piece: Piece, outcome: PieceOutcome) -> bool:
    """Prose that a component left out, where a mistake would cost most."""
    proposed = outcome.fate == "omitted" and outcome.reason not in ("held", "confirmed-xpath")
    return proposed and _is_prose(piece, outcome) and utf8_length(piece.text) >= _LONG_PASSAGE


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
