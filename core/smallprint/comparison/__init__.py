"""Compares what two parsers make of a page. It compares text, since their locators differ."""

from smallprint.comparison._compare import Comparison, compare
from smallprint.comparison._difference import Difference, Excerpt
