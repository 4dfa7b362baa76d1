"""The hooks, and what each kind of component must do.

A hook only offers components by name. Configuration chooses and orders them, so installing a
package changes no result. A component is a frozen attrs class whose fields are its options.
"""

from collections.abc import Callable, Iterable, Mapping
from typing import Protocol

from smallprint.accounting import Decision, Hold, Link, Resolution, Scope
from smallprint.base import Limits, hookspec
from smallprint.caveats import PageText, Tie
from smallprint.document import ReadBack
from smallprint.markup import Answer, Deferred
from smallprint.page import Page
from smallprint.result import Chunk, ChunkOptions, Result


class Parser(Protocol):
    def parse(self, text: str, url: str | None, limits: Limits) -> Page: ...


class MarkupReader(Protocol):
    def read(self, page: Page) -> Iterable[Answer | Deferred]: ...


class ScopeSelector(Protocol):
    def select(self, page: Page) -> Scope | Hold | None: ...


class ExclusionPolicy(Protocol):
    def decide(self, page: Page, scope: Scope) -> Iterable[Decision | Hold]: ...


class TieFinder(Protocol):
    def find_ties(self, page: Page, text: PageText) -> Iterable[Tie]: ...


class LinkResolver(Protocol):
    def resolve(self, page: Page, link: Link) -> Resolution | None: ...


class Exit(Protocol):
    def render(self, result: Result) -> str: ...


class VerifiableExit(Exit, Protocol):
    def read_back(self, result: Result, output: str) -> ReadBack: ...


class ChunkingExit(Exit, Protocol):
    def split(self, result: Result, options: ChunkOptions) -> Iterable[Chunk]: ...


class Publisher(Protocol):
    def publish(self, result: Result, progress: Callable[[str], None]) -> str: ...


class Hooks(Protocol):
    @hookspec
    def smallprint_parsers(self) -> Mapping[str, type[Parser]]:
        """Offer parsers. One is chosen by name, and a result's locators belong to it."""

    @hookspec
    def smallprint_markup_readers(self) -> Mapping[str, type[MarkupReader]]:
        """Offer readers that say what some markup means, such as a widget's or an editor's.

        All the chosen ones run before any selector, and none sees another's answer. The earlier
        reader wins a conflict. Selectors and policies find the answers at `page.markup`.
        """

    @hookspec
    def smallprint_scope_selectors(self) -> Mapping[str, type[ScopeSelector]]:
        """Offer selectors of the main content.

        The chosen ones are asked in order. `None` passes to the next; the first `Scope` or `Hold`
        wins. If all pass, the page is held.
        """

    @hookspec
    def smallprint_exclusion_policies(self) -> Mapping[str, type[ExclusionPolicy]]:
        """Offer policies that keep, set aside or flag parts of the page.

        All the chosen ones run, and none sees another's answer. A reviewer's decision beats a
        keep, which beats a set-aside, which beats the scope. The first `Hold` stops the page.
        """

    @hookspec
    def smallprint_tie_finders(self) -> Mapping[str, type[TieFinder]]:
        """Offer ways of tying a caveat to the claim that it qualifies. All the chosen ones run.

        With the class attribute `tie = "mark"`, a finder reports what the page states, and is asked
        once, before the Document is built. Any other infers by wording and changes no fate. It is
        asked about the notices, if there are any, and about the content when `caveats` is read.
        """

    @hookspec
    def smallprint_link_resolvers(self) -> Mapping[str, type[LinkResolver]]:
        """Offer resolvers, asked in order for each link. The first answer but `None` wins."""

    @hookspec
    def smallprint_exits(self) -> Mapping[str, type[Exit]]:
        """Offer output formats, chosen by name. An exit does no I/O.

        A class attribute `suffix`, such as `".md"`, names its files in a batch. Its options are
        also flags of `smallprint --to NAME`. With a `read_back`, `smallprint verify` checks it.
        With a `split`, it can make `Result.chunks`: the first such among the configured `exits`
        does, or else the built-in one.
        """

    @hookspec
    def smallprint_publishers(self) -> Mapping[str, type[Publisher]]:
        """Offer publishers, chosen by name.

        One writes a result somewhere, reports each step to `progress` and returns where it went.
        Its options are also the flags of `smallprint publish NAME`. If one called `images` is true,
        that command saves a URL with the content's pictures. If it has a method `check`, that is
        called before the page is fetched or read, to refuse a wrong destination early.
        """
