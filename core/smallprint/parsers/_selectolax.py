"""The selectolax adapter."""

from __future__ import annotations

import attrs

from smallprint.base import Limits
from smallprint.page import Page


@attrs.frozen
class SelectolaxParser:
    """Lexbor, which builds the tree that the HTML standard prescribes, as a browser does."""

    @property
    def versions(self) -> dict[str, str]:
        import selectolax

        return {"selectolax": selectolax.__version__}

    def parse(self, text: str, url: str | None, limits: Limits) -> Page:
        # This module is imported at each start of the command, whichever parser is chosen.
        from smallprint.parsers._cost_estimate import risky_prefixes
        from smallprint.parsers._lexbor_tree import build_tree
        from smallprint.parsers._markup import check_markup

        check_markup(text, limits)
        for length in risky_prefixes(text, limits):
            build_tree(text[:length], limits)
        return Page([build_tree(text, limits)], url=url, limits=limits)
