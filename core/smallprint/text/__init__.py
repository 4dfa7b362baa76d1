"""Sentences, words, marks and sums of money, read one way by the core and every plugin.

Numbers and dates are in `smallprint.text.figures`, which few runs need.
"""

from smallprint.text._amounts import Amount, find_amounts, is_price, parse_amount
from smallprint.text._currencies import CURRENCY_SIGNS, currencies
from smallprint.text._marks import (
    MARK_SIGNS,
    RAISED_DIGITS,
    is_exponent,
    raise_digits,
    read_marks,
    split_marks,
    without_marks,
)
from smallprint.text._purpose import is_citation, is_offer
from smallprint.text._sentences import split_sentences
from smallprint.text._words import UNSPACED, is_unspaced, letters, normalize, utf8_length, words

__all__ = [
    "CURRENCY_SIGNS",
    "MARK_SIGNS",
    "RAISED_DIGITS",
    "UNSPACED",
    "Amount",
    "currencies",
    "find_amounts",
    "is_citation",
    "is_exponent",
    "is_offer",
    "is_price",
    "is_unspaced",
    "letters",
    "normalize",
    "parse_amount",
    "raise_digits",
    "read_marks",
    "split_marks",
    "split_sentences",
    "utf8_length",
    "without_marks",
    "words",
]
