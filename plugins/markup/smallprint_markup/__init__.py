"""The built-in markup readers: every convention and guess about what a page's markup means."""

import smallprint
from smallprint_markup._callouts import Callouts
from smallprint_markup._choices import Choices
from smallprint_markup._code import Code
from smallprint_markup._dormant import DormantStates
from smallprint_markup._footnotes import Footnotes
from smallprint_markup._headline import HeadlineReader
from smallprint_markup._icons import Icons
from smallprint_markup._layout import Layout
from smallprint_markup._lists import Lists
from smallprint_markup._masks import EmailMasks
from smallprint_markup._math import Math
from smallprint_markup._numbers import Numbers
from smallprint_markup._pictures import Pictures
from smallprint_markup._platforms import Platforms
from smallprint_markup._ratings import Ratings
from smallprint_markup._table_headers import TableHeaders
from smallprint_markup._tooltips import Tooltips
from smallprint_markup.offer import OfferReader
from smallprint_markup.units import Units


@smallprint.hookimpl
def smallprint_markup_readers() -> dict[str, type]:
    return {
        "dormant-states": DormantStates,
        "offer": OfferReader,
        "units": Units,
        "table-headers": TableHeaders,
        "choices": Choices,
        "ratings": Ratings,
        "tooltips": Tooltips,
        "icons": Icons,
        "footnotes": Footnotes,
        "code": Code,
        "math": Math,
        "email-masks": EmailMasks,
        "lists": Lists,
        "platforms": Platforms,
        "callouts": Callouts,
        "pictures": Pictures,
        "numbers": Numbers,
        "layout": Layout,
        "headline": HeadlineReader,
    }
