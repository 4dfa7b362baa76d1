"""Answers that add words or a sign beside a text atom, and take nothing away."""

from smallprint.markup import Replace, Shown, Span

# The target is empty, so this reason never reaches the ledger.
_REASON = "remark"


def before(atom: int, shown: Shown) -> Replace:
    return Replace(Span(atom, atom), _REASON, shown, beside=atom)


def after(atom: int, shown: Shown) -> Replace:
    return Replace(Span(atom + 1, atom + 1), _REASON, shown, beside=atom)
