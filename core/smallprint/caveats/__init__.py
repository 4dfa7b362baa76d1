"""Which claim each piece of small print qualifies."""

from smallprint.caveats._model import Caveat, Claim, SmallPrint, Tie, TieKind
from smallprint.caveats._text import PageText
from smallprint.caveats._ties import Placed, Ties
from smallprint.page import TextRange
