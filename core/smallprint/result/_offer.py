"""What a page that sells one product asks for it."""

from __future__ import annotations

from decimal import Decimal
from typing import Literal

import attrs

from smallprint.caveats import Caveat
from smallprint.markup import Availability


@attrs.frozen(kw_only=True)
class Offer:
    """A value that the page leaves open is `None`."""

    name: str
    price: Decimal | None
    """What a buyer pays now for the default choice, or for the cheapest if there is no default."""
    old_price: Decimal | None
    """A former or recommended price that the page shows beside it."""
    currency: str | None
    """An ISO 4217 code."""
    availability: Availability | None
    xpath: str
    """Where the price stands or, if there is none, the availability."""
    origin: Literal["shown", "declared"]
    """Whether a reader of the page sees it, or only a program does."""
    caveats: tuple[Caveat, ...] = ()
    """Those that are tied to the price."""
