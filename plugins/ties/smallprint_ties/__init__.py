"""The built-in ways of tying a caveat to its claim."""

import smallprint
from smallprint_ties._by_mark import ByMark
from smallprint_ties._by_wording import ByWording


@smallprint.hookimpl
def smallprint_tie_finders() -> dict[str, type]:
    return {"marks": ByMark, "wording": ByWording}
