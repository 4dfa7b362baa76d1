"""The built-in ways of tying a caveat to its claim."""

from smallprint_exclusion.ties._by_mark import ByMark
from smallprint_exclusion.ties._by_wording import ByWording

__all__ = ["ByMark", "ByWording"]
