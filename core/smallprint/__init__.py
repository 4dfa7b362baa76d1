"""Turn a saved web page into clean content without losing the small print."""

from smallprint._components import (
    Decision,
    Hold,
    Link,
    NoticeKind,
    Resolution,
    ReviewItem,
    Scope,
    Span,
)
from smallprint._errors import ConfigError, InputError, LimitError, PluginError, SmallprintError
from smallprint._hookspecs import hookimpl
from smallprint._limits import Limits
from smallprint._version import __version__
from smallprint.page._page import Node, Page, SelectorError
from smallprint.page._prose import Line
from smallprint.page._rules import AtomKind
